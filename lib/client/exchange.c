#include "client/exchange.h"

#include "base/self.h"
#include "base/text.h"
#include "client/status.h"

#include <fcntl.h>
#include <openssl/x509.h>
#include <string.h>
#include <sys/param.h>

enum {
    CONNECT_TIMEOUT_S = 10,
    KEEPALIVE_IDLE_S = 30,
    KEEPALIVE_INTERVAL_S = 5,
    UPLOAD_BUFFER_SIZE = 16 << 10,
    HEADERS_LIMIT = 256 << 10, /* libcurl keeps them all, and before 8.3 had no limit */
    REPLY_LIMIT = 64 << 20,
    FOREIGN_REPLY_LIMIT = 1 << 20, /* from anything but the API server itself */
};

static int status_of(const struct cor_exchange *exchange)
{
    long status = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static size_t receive_header(const char *line, size_t size, size_t count, void *arg)
{
    (void)line;
    struct cor_exchange *exchange = arg;
    exchange->is_answered = true;
    exchange->on_received(exchange);
    if ((exchange->header_bytes += size * count) > HEADERS_LIMIT)
        exchange->abort_reason = "its headers are larger than 256 KiB";
    return exchange->abort_reason ? 0 : size * count;
}

/* The API server ends its JSON with a newline, but a kubelet whose reply it passes on need not. */
static bool can_end_with(const struct cor_request *request, char last)
{
    return last == '\n' || (request->is_proxied && last == '}');
}

static size_t receive_body(const char *data, size_t size, size_t count, void *arg)
{
    struct cor_exchange *exchange = arg;
    const struct cor_request *request = &exchange->request;
    size_t len = size * count;
    exchange->looks_complete = len > 0 && can_end_with(request, data[len - 1]);
    exchange->on_received(exchange);

    if (request->on_data && status_of(exchange) / 100 == 2) {
        if (len > 0 && !request->on_data(request->arg, data, len))
            exchange->abort_reason = "its content is unusable";
    } else if (request->is_proxied || request->external) {
        if (!cor_buf_add_within(&exchange->reply, data, len, FOREIGN_REPLY_LIMIT))
            exchange->abort_reason = "it is larger than 1 MiB";
    } else if (!cor_buf_add_within(&exchange->reply, data, len, REPLY_LIMIT)) {
        exchange->abort_reason = "it is larger than 64 MiB";
    }
    return exchange->abort_reason ? 0 : len;
}

static size_t send_body(char *out, size_t size, size_t count, void *arg)
{
    struct cor_exchange *exchange = arg;
    if (exchange->request.may_send && !exchange->request.may_send(exchange->request.arg))
        return CURL_READFUNC_ABORT;

    size_t left = exchange->request.body_len - exchange->body_sent;
    size_t len = MIN(left, size * count);
    if (len > 0)
        memcpy(out, exchange->request.body + exchange->body_sent, len);
    exchange->body_sent += len;
    return len;
}

/*
 * When a reused connection closes without an answer, libcurl sends the request again by itself,
 * although the server may have acted on it. A body that cannot be rewound stops that.
 */
static int refuse_to_rewind(void *arg, curl_off_t offset, int origin)
{
    (void)arg, (void)offset, (void)origin;
    return CURL_SEEKFUNC_FAIL;
}

static int close_on_exec(void *arg, curl_socket_t socket, curlsocktype purpose)
{
    (void)arg, (void)purpose;
    return fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

static void set_callbacks(CURL *easy, struct cor_exchange *exchange)
{
    curl_easy_setopt(easy, CURLOPT_PRIVATE, exchange);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, exchange->detail);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, receive_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_READFUNCTION, send_body);
    curl_easy_setopt(easy, CURLOPT_READDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_SEEKFUNCTION, refuse_to_rewind);
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, close_on_exec);
}

static void set_network_options(CURL *easy)
{
    cor_auto_free char *agent = cor_format("%s/%s", cor_self_name(), cor_self_version());
    curl_easy_setopt(easy, CURLOPT_USERAGENT, agent);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER_SIZE);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_IDLE_S);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_INTERVAL_S);

    /*
     * libcurl resolves a name in a thread. Without this, ending the request would wait for that
     * thread, for as long as the resolver takes. With it, the thread is left to end by itself.
     */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);

    /* Without this, requests that start together each open a connection. */
    curl_easy_setopt(easy, CURLOPT_PIPEWAIT, 1L);
}

static void set_pem(CURL *easy, CURLoption option, const struct cor_buf *pem)
{
    struct curl_blob blob = {.data = pem->data, .len = pem->len, .flags = CURL_BLOB_NOCOPY};
    curl_easy_setopt(easy, option, pem->len > 0 ? &blob : NULL);
}

static void set_server_tls(CURL *easy, const struct cor_certificates *certificates,
                           bool is_insecure)
{
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    set_pem(easy, CURLOPT_CAINFO_BLOB, &certificates->authority);
    set_pem(easy, CURLOPT_SSLCERT_BLOB, &certificates->certificate);
    set_pem(easy, CURLOPT_SSLKEY_BLOB, &certificates->key);

    /*
     * The system's authorities would otherwise be trusted beside the configured one. NULL does not
     * turn them off: from libcurl 8.21 it means the default. So we name a path that holds none.
     */
    if (certificates->authority.len > 0 || is_insecure) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, "/dev/null");
        curl_easy_setopt(easy, CURLOPT_CAPATH, "/dev/null");
    }
    if (is_insecure) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    }
}

/*
 * Like kubectl, we use the cluster's TLS settings for an https proxy. We also trust the system's
 * authorities for it.
 */
static void set_proxy_tls(CURL *easy, const struct cor_certificates *certificates, bool is_insecure)
{
    curl_easy_setopt(easy, CURLOPT_PROXY_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    set_pem(easy, CURLOPT_PROXY_CAINFO_BLOB, &certificates->authority);
    set_pem(easy, CURLOPT_PROXY_SSLCERT_BLOB, &certificates->certificate);
    set_pem(easy, CURLOPT_PROXY_SSLKEY_BLOB, &certificates->key);
    if (certificates->authority.len > 0)
        curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, X509_get_default_cert_dir());
    if (is_insecure) {
        curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_PROXY_SSL_VERIFYHOST, 0L);
    }
}

void cor_exchange_init(struct cor_exchange *exchange, const struct cor_endpoint *endpoint,
                       void (*on_received)(struct cor_exchange *exchange))
{
    CURL *easy = curl_easy_init();
    *exchange =
        (struct cor_exchange){.endpoint = endpoint, .easy = easy, .on_received = on_received};
    set_callbacks(easy, exchange);
    set_network_options(easy);

    /* Both proxy options are always set, or libcurl would obey the environment by its own rules. */
    curl_easy_setopt(easy, CURLOPT_PROXY, endpoint->proxy.url ?: "");
    curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    curl_easy_setopt(easy, CURLOPT_SOCKS5_AUTH, CURLAUTH_BASIC);
    curl_easy_setopt(easy, CURLOPT_CONNECT_TO, endpoint->connect_to);

    /* A proxy's answer must not pass for the server's. */
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
}

void cor_exchange_reset(struct cor_exchange *exchange)
{
    curl_easy_setopt(exchange->easy, CURLOPT_HTTPHEADER, NULL);
    curl_slist_free_all(cor_take(&exchange->headers));
    cor_buf_release(&exchange->reply);
    exchange->body_sent = 0;
    exchange->header_bytes = 0;
    exchange->is_answered = false;
    exchange->looks_complete = false;
    exchange->abort_reason = NULL;
}

void cor_exchange_release(struct cor_exchange *exchange)
{
    cor_exchange_reset(exchange);
    curl_easy_cleanup(exchange->easy);
}

/* An empty value keeps libcurl from sending a header of its own by that name. */
static void add_header(struct cor_exchange *exchange, const char *name, const char *value)
{
    cor_auto_free char *line = cor_format("%s: %s", name, value);
    exchange->headers = curl_slist_append(exchange->headers, line);
}

static void set_method(struct cor_exchange *exchange, const struct cor_request *request)
{
    curl_easy_setopt(exchange->easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (cor_str_equal(request->method, "GET")) {
        curl_easy_setopt(exchange->easy, CURLOPT_HTTPGET, 1L);
        return;
    }
    curl_easy_setopt(exchange->easy, CURLOPT_POST, 1L);
    curl_easy_setopt(exchange->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_len);
    add_header(exchange, "Content-Type", request->content_type ?: "application/json");
    add_header(exchange, "Expect", "");
}

void cor_exchange_prepare(struct cor_exchange *exchange, const char *authorization,
                          const struct cor_certificates *certificates)
{
    const struct cor_endpoint *endpoint = exchange->endpoint;
    const struct cor_request *request = &exchange->request;
    set_server_tls(exchange->easy, certificates, endpoint->is_insecure);
    if (endpoint->proxy.url)
        set_proxy_tls(exchange->easy, certificates, endpoint->is_insecure);

    cor_auto_free char *url = cor_format("%s%s", endpoint->request_url, request->target);
    curl_easy_setopt(exchange->easy, CURLOPT_URL, url);
    set_method(exchange, request);

    /* Only lists are large enough to be worth inflating. */
    curl_easy_setopt(exchange->easy, CURLOPT_ACCEPT_ENCODING,
                     cor_request_is_list(request) && endpoint->wants_gzip ? "gzip" : NULL);

    add_header(exchange, "Accept", request->accept ?: "application/json");
    if (request->if_none_match)
        add_header(exchange, "If-None-Match", request->if_none_match);
    cor_each (line, endpoint->headers)
        exchange->headers = curl_slist_append(exchange->headers, cor_as_str(line));
    if (authorization)
        exchange->headers = curl_slist_append(exchange->headers, authorization);
    curl_easy_setopt(exchange->easy, CURLOPT_HTTPHEADER, exchange->headers);
}

static const char *system_error(const struct cor_exchange *exchange)
{
    long number = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_OS_ERRNO, &number);
    return number ? strerror((int)number) : "the connection failed";
}

/* The server, and the proxy if there is one, as a message names them. */
static char *route_new(const struct cor_endpoint *endpoint)
{
    if (!endpoint->proxy.name)
        return cor_format("'%s'", endpoint->url);
    return cor_format("'%s' through the proxy '%s'", endpoint->url, endpoint->proxy.name);
}

/*
 * libcurl's own message for a failed connection includes how long it took. It would differ each
 * time, and callers that log a failure only when it changes would log them all.
 */
static bool explain_failure(const struct cor_exchange *exchange, CURLcode result,
                            struct cor_error *err)
{
    const enum cor_code code = COR_E_UNAVAILABLE;
    cor_auto_free char *route = route_new(exchange->endpoint);
    const char *detail = *exchange->detail ? exchange->detail : curl_easy_strerror(result);
    if (exchange->abort_reason)
        return cor_fail(err, code, "gave up on a reply of %s: %s", route, exchange->abort_reason);

    long tunnel_status = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    if (tunnel_status >= 300)
        return cor_fail(err, code, "cannot reach %s: the proxy answered %ld", route, tunnel_status);

    switch (result) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return cor_fail(err, code, "cannot reach %s: the host name does not resolve", route);
    case CURLE_COULDNT_RESOLVE_PROXY:
        return cor_fail(err, code, "cannot reach %s: the proxy's name does not resolve", route);
    case CURLE_COULDNT_CONNECT:
        return cor_fail(err, code, "cannot reach %s: %s", route, system_error(exchange));
    case CURLE_PROXY:
        return cor_fail(err, code, "cannot reach %s: %s", route, detail);
    case CURLE_OPERATION_TIMEDOUT:
        return cor_fail(err, code, "timed out waiting for %s", route);
    case CURLE_PEER_FAILED_VERIFICATION:
        return cor_fail(err, code, "cannot trust %s: %s", route, detail);
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
        return cor_fail(err, code, "cannot set up TLS with %s: %s", route, detail);
    case CURLE_SEND_FAIL_REWIND:
        return cor_fail(err, code, "lost the connection to %s before the reply", route);
    default:
        return cor_fail(err, code, "the exchange with %s broke off: %s", route, detail);
    }
}

static uint64_t retry_after_ms(CURL *easy)
{
    curl_off_t seconds = 0;
    curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &seconds);
    return seconds > 0 && seconds <= UINT32_MAX ? (uint64_t)seconds * 1000 : 0;
}

/* The value of the response's header `name` at `index` among those so named, or NULL. */
static const char *header_of(const struct cor_exchange *exchange, const char *name, size_t index)
{
    struct curl_header *header = NULL;
    if (exchange->is_answered)
        curl_easy_header(exchange->easy, name, index, CURLH_HEADER, -1, &header);
    return header ? header->value : NULL;
}

/* The texts of the Warning headers, or NULL if there are none. */
static json_t *warnings_new(const struct cor_exchange *exchange)
{
    json_t *warnings = NULL;
    const char *header;
    for (size_t i = 0; (header = header_of(exchange, "Warning", i)); i++) {
        cor_auto_free char *text = cor_warning_text_new(header);
        if (!text)
            continue;
        warnings = warnings ?: cor_array_new();
        cor_push(warnings, cor_str_new(text));
    }
    return warnings;
}

static bool is_http1(const struct cor_exchange *exchange)
{
    long version = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_HTTP_VERSION, &version);
    return version == CURL_HTTP_VERSION_1_0 || version == CURL_HTTP_VERSION_1_1;
}

void cor_exchange_conclude(const struct cor_exchange *exchange, CURLcode result,
                           struct cor_response *response)
{
    *response = (struct cor_response){
        .status = exchange->is_answered ? status_of(exchange) : 0,
        .body = cor_buf_str(&exchange->reply),
        .body_len = exchange->reply.len,
        .retry_after_ms = exchange->is_answered ? retry_after_ms(exchange->easy) : 0,
        .etag = header_of(exchange, "ETag", 0),
        .has_audit_id = header_of(exchange, "Audit-Id", 0) != NULL,
        .warnings = warnings_new(exchange),
        .limits_silence = exchange->is_answered && is_http1(exchange),
    };
    if (result != CURLE_OK || exchange->abort_reason)
        explain_failure(exchange, result, &response->error);
}
