/*
 * A call to the outside, made of users' text. An input is a mapping of `url`, `path`, `query` and
 * `headers`. The text must stay text: libcurl's own reading of the URL is the reference. Nothing is
 * sent.
 */
#include "external/request.h"
#include "support/target.h"

#include "base/text.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

/* "" if the URL lacks that part. Owned. */
static char *part_new(const char *url, CURLUPart which)
{
    CURLU *parsed = curl_url();
    require(curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK, "'%s' is malformed", url);
    char *part = NULL;
    curl_url_get(parsed, which, &part, 0);
    char *copy = cor_str_copy(part ?: "");
    curl_free(part);
    curl_url_cleanup(parsed);
    return copy;
}

/* Cuts off what follows the last of the `separators`, and requires that it decodes to `want`. */
static void take_last(char *text, const char *separators, const char *want)
{
    char *start = text + strlen(text);
    while (start > text && !strchr(separators, start[-1]))
        start--;
    char *got = curl_easy_unescape(NULL, start, 0, NULL);
    require(cor_str_equal(got, want), "'%s' arrives as '%s'", want, got);
    curl_free(got);
    start[start > text ? -1 : 0] = '\0';
}

static void check_url(const struct cor_http_request *given, const char *url)
{
    cor_auto_free char *host = part_new(url, CURLUPART_HOST);
    cor_auto_free char *given_host = part_new(given->url, CURLUPART_HOST);
    require(cor_str_equal(host, given_host), "it goes to '%s', not '%s'", host, given_host);

    cor_auto_free char *path = part_new(url, CURLUPART_PATH);
    for (size_t i = given->path.len; i-- > 0;)
        take_last(path, "/", given->path.items[i]);

    cor_auto_free char *query = part_new(url, CURLUPART_QUERY);
    json_auto_t *names = cor_sorted_keys_new(given->query);
    for (size_t i = cor_len(names); i-- > 0;) {
        const char *name = cor_as_str(cor_at(names, i));
        take_last(query, "=", cor_get_str(given->query, name));
        take_last(query, "&", name);
    }
}

static void check_header(const char *line)
{
    require(line && !strpbrk(line, "\r\n"), "a header has more than one line");
}

static void check(struct cor_span input)
{
    json_auto_t *call = strict_json_new(input);
    struct cor_http_request given = {
        .url = cor_get_str(call, "url"),
        .query = cor_get(call, "query"),
        .headers = cor_get(call, "headers"),
    };
    cor_each (segment, cor_get_array(call, "path"))
        given = cor_http_join_path(given, COR_SEGMENTS(cor_as_str(segment)));

    struct cor_error err;
    cor_auto(cor_external_request) request =
        cor_external_request_new("GET", &given, "application/json", &err);
    if (!request) {
        require_refusal(&err);
        return;
    }
    check_url(&given, request->endpoint.request_url);
    check_header(request->accept);
    check_header(request->content_type);
    cor_each (line, request->endpoint.headers)
        check_header(cor_as_str(line));

    cor_auto_free char *password = part_new(request->endpoint.url, CURLUPART_PASSWORD);
    cor_auto_free char *query = part_new(request->endpoint.url, CURLUPART_QUERY);
    require(!*password && !*query, "messages would show '%s'", request->endpoint.url);
}

static void add_seeds(json_t *seeds)
{
    const char *const *calls = COR_STRINGS(
        "{\"url\":\"http://127.0.0.1/api/\",\"path\":[\"lamps\",\"a/../b?c#d%2f\"]}",
        "{\"url\":\"https://me:word@[::1]:8443/x?k=v\",\"query\":{\"a&b\":\"c=d e\",\"\":\"\"}}",
        "{\"url\":\"http://localhost\",\"headers\":{\"Accept\":\"a/b\",\"X-A\":\" \",\"B\":\"c\"}}",
        "{\"url\":\"http://localhost\",\"headers\":{\"X-A\":\"b\\r\\nX-C: d\"}}",
        "{\"url\":\"http://localhost\",\"path\":[\"..\"]}");
    for (; *calls; calls++)
        cor_push(seeds, json_loads(*calls, 0, NULL));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 90};
