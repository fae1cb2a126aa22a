/*
 * The proxy has no buffers. It peeks at the bytes on one side, and removes only those that the
 * other side has taken. So a side that is slow holds the sender back, as on a direct connection.
 */
#include "server/tls_proxy.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

enum {
    RECORD_BYTES = 16 << 10,       /* the most that one record of TLS holds */
    SEND_BUFFER_BYTES = 128 << 10, /* room for a last reply; Linux starts with a third of it */
};

struct side {
    uv_poll_t poll;
    int socket;
    int awaited; /* UV_READABLE and UV_WRITABLE, for what is stuck on this side */
};

struct cor_tls_proxy {
    SSL *session;
    struct side client;
    struct side server; /* our end of the plain socket */
    bool is_input_over;
    bool is_output_over;
    void (*on_input)(void *arg);
    void *arg;
};

/* After a call of OpenSSL that moved no bytes. False if it is no use to try again. */
static bool await_client(struct cor_tls_proxy *proxy, int result)
{
    int cause = SSL_get_error(proxy->session, result);
    if (cause != SSL_ERROR_WANT_READ && cause != SSL_ERROR_WANT_WRITE)
        return false;
    proxy->client.awaited |= cause == SSL_ERROR_WANT_READ ? UV_READABLE : UV_WRITABLE;
    return true;
}

/* The same after send() or recv(). */
static bool await_server(struct cor_tls_proxy *proxy, ssize_t result, int event)
{
    if (result == 0 || errno != EAGAIN)
        return false;
    proxy->server.awaited |= event;
    return true;
}

/*
 * Copies until a read or a write would block. False once nothing more can come. OpenSSL does the
 * handshake within the first calls of SSL_peek().
 */
static bool send_to_server(struct cor_tls_proxy *proxy)
{
    char bytes[RECORD_BYTES];
    ERR_clear_error(); /* SSL_get_error() would take another connection's error for ours */
    for (;;) {
        int len = SSL_peek(proxy->session, bytes, sizeof bytes);
        if (len <= 0)
            return await_client(proxy, len);
        ssize_t sent = send(proxy->server.socket, bytes, (size_t)len, MSG_NOSIGNAL);
        if (sent <= 0)
            return await_server(proxy, sent, UV_WRITABLE);
        SSL_read(proxy->session, bytes, (int)sent);
    }
}

/* Likewise, in the other direction. */
static bool send_to_client(struct cor_tls_proxy *proxy)
{
    char bytes[RECORD_BYTES];
    ERR_clear_error();
    for (;;) {
        ssize_t len = recv(proxy->server.socket, bytes, sizeof bytes, MSG_PEEK);
        if (len <= 0)
            return await_server(proxy, len, UV_READABLE);
        int sent = SSL_write(proxy->session, bytes, (int)len);
        if (sent <= 0)
            return await_client(proxy, sent);
        recv(proxy->server.socket, bytes, (size_t)sent, 0);
    }
}

static void pass_output(struct cor_tls_proxy *proxy)
{
    if (proxy->is_output_over || send_to_client(proxy))
        return;
    proxy->is_output_over = true;
    shutdown(proxy->server.socket, SHUT_RD);
}

/* An error of either socket shows in the next read or write. */
static void on_poll(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    struct cor_tls_proxy *proxy = poll->data;
    proxy->client.awaited = proxy->server.awaited = 0;

    proxy->is_input_over = proxy->is_input_over || !send_to_server(proxy);
    proxy->on_input(proxy->arg);
    if (uv_is_closing((uv_handle_t *)poll))
        return;
    /* Only after on_input: libmicrohttpd overlooks an end that comes with the last bytes. */
    if (proxy->is_input_over)
        shutdown(proxy->server.socket, SHUT_WR);
    pass_output(proxy);

    uv_poll_start(&proxy->client.poll, proxy->client.awaited, on_poll);
    uv_poll_start(&proxy->server.poll, proxy->server.awaited, on_poll);
}

static void side_init(struct side *side, struct cor_tls_proxy *proxy, struct cor_loop *loop,
                      int socket)
{
    *side = (struct side){.poll.data = proxy, .socket = socket};
    uv_poll_init_socket(cor_loop_uv(loop), &side->poll, socket);
    uv_poll_start(&side->poll, UV_READABLE, on_poll);
}

struct cor_tls_proxy *cor_tls_proxy_new(int *socket, const struct cor_tls_proxy_options *options)
{
    int plain[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, plain) != 0)
        return NULL;
    setsockopt(*socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
    setsockopt(*socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    struct cor_tls_proxy *proxy = cor_alloc(sizeof *proxy);
    proxy->on_input = options->on_input;
    proxy->arg = options->arg;
    proxy->session = cor_tls_session_new(options->cert, *socket);
    SSL_set_mode(proxy->session, SSL_MODE_ENABLE_PARTIAL_WRITE |
                                     SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                                     SSL_MODE_RELEASE_BUFFERS);
    /* Otherwise a stream of records without data could keep one read from ever returning. */
    SSL_clear_mode(proxy->session, SSL_MODE_AUTO_RETRY);

    side_init(&proxy->client, proxy, options->loop, *socket);
    side_init(&proxy->server, proxy, options->loop, plain[0]);
    *socket = plain[1];
    return proxy;
}

static void on_closed(uv_handle_t *poll)
{
    struct cor_tls_proxy *proxy = cor_take(&poll->data);
    if (!proxy->client.poll.data && !proxy->server.poll.data)
        free(proxy);
}

static void side_close(struct side *side)
{
    uv_close((uv_handle_t *)&side->poll, on_closed);
    close(side->socket);
}

void cor_tls_proxy_free(struct cor_tls_proxy *proxy)
{
    if (!proxy)
        return;
    pass_output(proxy);
    if (SSL_is_init_finished(proxy->session))
        SSL_shutdown(proxy->session);
    SSL_free(proxy->session);
    side_close(&proxy->client);
    side_close(&proxy->server);
}
