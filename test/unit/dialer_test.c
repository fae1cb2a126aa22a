/* What a call to the outside puts on the wire, to a socket on loopback that never answers. */
#include "support/test.h"

#include "client/client.h"
#include "external/dialer.h"
#include "external/request.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_leading;

static bool leads(void *arg)
{
    (void)arg;
    return is_leading;
}

static size_t tls_allocations;

static void *count_allocation(size_t size, const char *file, int line)
{
    (void)file, (void)line;
    tls_allocations++;
    return malloc(size);
}

static void *reallocate(void *memory, size_t size, const char *file, int line)
{
    (void)file, (void)line;
    return realloc(memory, size);
}

static void release(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    free(memory);
}

static int listener;
static struct cor_loop *loop;
static struct cor_dialer *dialer;
static struct cor_client *client;
static int unfinished;

static void set_up(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(listener, 64) == 0);
    setenv("NO_PROXY", "*", true);
    ck_assert(CRYPTO_set_mem_functions(count_allocation, reallocate, release));
    curl_global_init(CURL_GLOBAL_DEFAULT);
    loop = cor_loop_new();
    dialer = cor_dialer_new(loop);
    client = cor_external_client_new(loop, cor_dialer_transport(dialer));
    is_leading = true;
    cor_client_guard_writes(client, leads, NULL);
}

static void tear_down(void)
{
    cor_client_free(client);
    cor_dialer_free(dialer);
    cor_loop_free(loop);
    curl_global_cleanup();
    close(listener);
}

static struct cor_external_request *request_new(const char *method, const char *before_host,
                                                const json_t *headers)
{
    struct sockaddr_in address = {0};
    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    cor_auto_free char *url = cor_format("%s127.0.0.1:%d/on", before_host, ntohs(address.sin_port));
    struct cor_http_request given = {url, .headers = headers, .timeout_ms = 1000};
    return cor_external_request_new(method, &given, "text/plain", &(struct cor_error){0});
}

static void on_done(void *arg, const struct cor_response *response)
{
    (void)arg, (void)response;
    if (--unfinished == 0)
        cor_loop_stop(loop);
}

static void start_write(const struct cor_external_request *external)
{
    struct cor_request request = cor_external_request_for_client(external);
    request.is_write = true;
    request.on_done = on_done;
    unfinished++;
    cor_client_send(client, &request);
}

/* Runs the one call to its end, and gives the bytes that it sent. */
static char *wire_new(void)
{
    cor_loop_run(loop);
    char *wire = cor_alloc(4096);
    int connection = accept(listener, NULL, NULL);
    ck_assert_int_ge(recv(connection, wire, 4095, MSG_WAITALL), 0);
    close(connection);
    return wire;
}

static const char *const methods[] = {"GET", "POST", "DELETE"};

START_TEST(a_write_without_a_body_is_not_sent_once_the_lease_has_gone)
{
    cor_auto(cor_external_request) request = request_new(methods[_i], "http://", NULL);
    start_write(request);
    is_leading = false; /* while the connection is being made */
    cor_auto_free char *wire = wire_new();
    ck_assert_str_eq(wire, "");
    ck_assert(!cor_client_has_unanswered_writes(client));
}

START_TEST(headers_arrive_as_they_were_given)
{
    json_auto_t *headers = json_of("{'A':'b: c','Empty':'','Blank':' ','accept':'text/csv'}");
    cor_auto(cor_external_request) request = request_new("POST", "http://me:hunter2@", headers);
    start_write(request);
    cor_auto_free char *wire = wire_new();
    assert_contains(wire, "\r\nAuthorization: Basic bWU6aHVudGVyMg==\r\n");
    assert_contains(wire, "POST /on HTTP/1.1\r\n");
    assert_contains(wire, "\r\nAccept: text/csv\r\nA: b: c\r\nBlank:\r\nEmpty:\r\n");
    ck_assert(cor_client_has_unanswered_writes(client));
}

static size_t allocations_of_tls_calls(int count)
{
    cor_auto(cor_external_request) request = request_new("GET", "https://", NULL);
    tls_allocations = 0;
    for (int i = 0; i < count; i++)
        start_write(request);
    cor_loop_run(loop);
    return tls_allocations;
}

START_TEST(the_systems_authorities_are_parsed_only_once)
{
    size_t first = allocations_of_tls_calls(1);
    size_t next_ten = allocations_of_tls_calls(10);
    ck_assert_uint_lt(next_ten, first);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_systems_authorities_are_parsed_only_once);
    add_table_test(tests, a_write_without_a_body_is_not_sent_once_the_lease_has_gone, methods);
    tcase_add_test(tests, headers_arrive_as_they_were_given);
}
