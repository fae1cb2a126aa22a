/* The proxy on a real loop, between an OpenSSL client and the plain socket. */
#include "support/test.h"

#include "server/tls_proxy.h"
#include "webhook/certs.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LONG_BYTES = 2 << 20, /* far more than the sockets hold */
    PIECE_BYTES = 10000,
};

static struct cor_loop *loop;
static struct cor_tls_proxy *proxy;
static SSL *client;
static int client_socket;
static int plain;
static int wake_ups;
static bool frees_on_input;
static bool saw_end_on_input;

static void on_input(void *arg)
{
    (void)arg;
    wake_ups++;
    saw_end_on_input = poll(&(struct pollfd){plain, POLLRDHUP}, 1, 0) == 1;
    if (frees_on_input)
        cor_tls_proxy_free(cor_take(&proxy));
}

static void end_run(void *arg)
{
    cor_loop_stop(arg);
}

static void take_turn(void)
{
    struct cor_timer timer;
    cor_timer_init(&timer, loop, end_run, loop);
    cor_timer_start(&timer, 0);
    cor_loop_run(loop);
}

static struct cor_tls_cert *cert_new(void)
{
    json_auto_t *hosts = json_of("['a.test']");
    cor_auto_issued issued = {0};
    struct cor_error err;
    ck_assert(cor_issue(&issued, hosts, 0, &err));
    return cor_tls_cert_new(issued.certificate.data, issued.key.data, &err);
}

static void set_up(void)
{
    signal(SIGPIPE, SIG_IGN);
    int link[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, link), 0);
    client_socket = link[0];
    plain = link[1];
    frees_on_input = false;

    loop = cor_loop_new();
    cor_auto(cor_tls_cert) cert = cert_new();
    proxy = cor_tls_proxy_new(&plain, &(struct cor_tls_proxy_options){loop, cert, on_input});

    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    client = SSL_new(context);
    SSL_CTX_free(context);
    SSL_set_fd(client, client_socket);
}

static void tear_down(void)
{
    cor_tls_proxy_free(cor_take(&proxy));
    cor_loop_free(loop);
    SSL_free(client);
    close(client_socket);
    close(plain);
}

static void shake_hands(void)
{
    while (SSL_connect(client) != 1)
        take_turn();
    take_turn();
}

static void assert_rests(void)
{
    take_turn();
    wake_ups = 0;
    take_turn();
    take_turn();
    ck_assert_int_eq(wake_ups, 0);
}

static long write_as_client(const char *bytes, size_t len)
{
    return SSL_write(client, bytes, len);
}

static long read_as_client(char *bytes, size_t len)
{
    return SSL_read(client, bytes, len);
}

static long write_as_server(const char *bytes, size_t len)
{
    return write(plain, bytes, len);
}

static long read_as_server(char *bytes, size_t len)
{
    return read(plain, bytes, len);
}

static const struct {
    long (*write)(const char *bytes, size_t len);
    long (*read)(char *bytes, size_t len);
} directions[] = {{write_as_client, read_as_server}, {write_as_server, read_as_client}};

/* Writes until the sockets are full, or all is sent. */
static size_t fill(int direction, const char *bytes, size_t sent)
{
    for (int refusals = 0; sent < LONG_BYTES && refusals < 3; take_turn()) {
        size_t left = LONG_BYTES - sent;
        long len =
            directions[direction].write(bytes + sent, left < PIECE_BYTES ? left : PIECE_BYTES);
        sent += len > 0 ? len : 0;
        refusals = len > 0 ? 0 : refusals + 1;
    }
    return sent;
}

START_TEST(a_slow_reader_holds_the_writer_back_and_loses_nothing)
{
    static char written[LONG_BYTES];
    static char got[LONG_BYTES];
    for (size_t i = 0; i < LONG_BYTES; i++)
        written[i] = (char)(i % 251);
    shake_hands();

    size_t sent = fill(_i, written, 0);
    ck_assert_uint_lt(sent, LONG_BYTES);
    assert_rests();

    for (size_t received = 0; received < LONG_BYTES; take_turn()) {
        long len = directions[_i].read(got + received, LONG_BYTES - received);
        received += len > 0 ? len : 0;
        sent = fill(_i, written, sent);
    }
    ck_assert(memcmp(got, written, LONG_BYTES) == 0);
}
END_TEST

START_TEST(the_last_reply_is_sent_before_the_connection_is_closed)
{
    shake_hands();
    ck_assert_int_eq(write_as_server("bye", 3), 3);
    cor_tls_proxy_free(cor_take(&proxy));

    char text[8] = "";
    ck_assert_int_eq(read_as_client(text, sizeof text), 3);
    ck_assert_str_eq(text, "bye");
    ck_assert_int_eq(SSL_get_error(client, read_as_client(text, 1)), SSL_ERROR_ZERO_RETURN);
}
END_TEST

START_TEST(a_client_that_has_said_all_still_gets_its_reply)
{
    char text[8];
    shake_hands();
    write_as_client("ask", 3);
    SSL_shutdown(client);
    take_turn();
    ck_assert(!saw_end_on_input);
    assert_rests();

    ck_assert_int_eq(read_as_server(text, sizeof text), 3);
    ck_assert_int_eq(read_as_server(text, sizeof text), 0);
    write_as_server("reply", 5);
    take_turn();
    ck_assert_int_eq(read_as_client(text, sizeof text), 5);
}
END_TEST

START_TEST(what_is_not_tls_ends_the_input)
{
    static const char request[] = "GET / HTTP/1.1\r\n\r\n";
    if (_i)
        shake_hands();
    ck_assert_int_gt(write(client_socket, request, sizeof request), 0);
    assert_rests();
    ck_assert_int_eq(read_as_server((char[1]){0}, 1), 0);
}
END_TEST

START_TEST(a_client_that_is_gone_fails_the_servers_writes)
{
    shake_hands();
    shutdown(client_socket, SHUT_RDWR);
    write_as_server("a", 1);
    assert_rests();
    ck_assert_int_eq(write_as_server("b", 1), -1);
    ck_assert_int_eq(errno, EPIPE);
}
END_TEST

START_TEST(the_reader_may_free_the_proxy)
{
    shake_hands();
    frees_on_input = true;
    write_as_client("ask", 3);
    assert_rests();
    ck_assert_ptr_null(proxy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, a_slow_reader_holds_the_writer_back_and_loses_nothing, directions);
    tcase_add_test(tests, the_last_reply_is_sent_before_the_connection_is_closed);
    tcase_add_test(tests, a_client_that_has_said_all_still_gets_its_reply);
    tcase_add_loop_test(tests, what_is_not_tls_ends_the_input, 0, 2);
    tcase_add_test(tests, a_client_that_is_gone_fails_the_servers_writes);
    tcase_add_test(tests, the_reader_may_free_the_proxy);
}
