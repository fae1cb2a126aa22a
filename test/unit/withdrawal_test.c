/* A write whose guard turns against it after libcurl has it, on a loopback socket. */
#include "client/client.h"
#include "client/connection.h"
#include "server/listener.h"
#include "support/folder.h"
#include "support/test.h"
#include "support/turn.h"

#include <coracle/buf.h>

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    BODY_LEN = 1 << 20, /* many pieces */
    FILLER = '#',       /* the body's every byte, and in no header */
};

static struct cor_loop *loop;
static struct cor_connection *connection;
static struct cor_client *client;
static int listener;
static int peer;

static size_t allowance; /* the guard agrees until so much of the body has arrived */
static size_t arrived;
static bool is_closed;
static bool is_done;
static struct cor_error error;

static void receive(void)
{
    if (peer < 0)
        peer = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
    char piece[4096];
    ssize_t len;
    while ((len = read(peer, piece, sizeof piece)) > 0) {
        for (ssize_t i = 0; i < len; i++)
            arrived += piece[i] == FILLER;
    }
    is_closed = len == 0;
}

static bool may_write(void *arg)
{
    (void)arg;
    receive();
    return arrived < allowance;
}

static void set_up(void)
{
    listener = cor_listen("127.0.0.1:0", NULL);
    ck_assert_int_ge(listener, 0);
    cor_auto_free char *address = cor_listener_address_new(listener);
    peer = -1;
    arrived = 0;
    is_closed = is_done = false;

    char *folder = enter_new_folder();
    cor_auto_free char *config =
        cor_format("current-context: x\ncontexts: [{name: x, context: {cluster: c}}]\n"
                   "clusters: [{name: c, cluster: {server: 'http://%s'}}]\n",
                   address);
    write_file("config", config);
    loop = cor_loop_new();
    connection = cor_connection_new(loop, &(struct cor_kubeconfig_options){"config"}, &error);
    remove_folder(folder);
    ck_assert_msg(connection, "%s", error.message);

    client = cor_client_new(loop, cor_connection_transport(connection));
    cor_client_guard_writes(client, may_write, NULL);
}

static void tear_down(void)
{
    cor_client_free(client);
    cor_connection_free(connection);
    cor_loop_free(loop);
    close(peer);
    close(listener);
}

static void on_done(void *arg, const struct cor_response *response)
{
    (void)arg;
    is_done = true;
    error = response->error;
}

static void turn_loop(void)
{
    turn_briefly(loop);
    receive();
}

static void start_write(void)
{
    cor_auto_free char *body = memset(cor_alloc(BODY_LEN), FILLER, BODY_LEN);
    allowance = SIZE_MAX;
    cor_client_send(client, &(struct cor_request){"PUT", "/a", .body = body, .body_len = BODY_LEN,
                                                  .on_done = on_done});
    ck_assert_uint_eq(cor_client_writes_in_flight(client), 1);
}

START_TEST(a_write_that_stays_allowed_arrives_whole)
{
    start_write();
    while (arrived < BODY_LEN)
        turn_loop();
    dprintf(peer, "HTTP/1.1 204 No Content\r\n\r\n");
    while (!is_done)
        turn_loop();
    ck_assert_int_eq(error.code, COR_OK);
}

static const struct {
    size_t allowance;
    size_t most_bytes;
} withdrawals[] = {{0, 0}, {1, BODY_LEN / 2}};

START_TEST(a_withdrawn_write_breaks_off_before_its_body_is_complete)
{
    start_write();
    allowance = withdrawals[_i].allowance;
    while (!(is_done && is_closed) && arrived < BODY_LEN)
        turn_loop();

    ck_assert_uint_ge(arrived, allowance);
    ck_assert_uint_le(arrived, withdrawals[_i].most_bytes);
    ck_assert_int_eq(error.code, COR_E_UNAVAILABLE);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_write_that_stays_allowed_arrives_whole);
    add_table_test(tests, a_withdrawn_write_breaks_off_before_its_body_is_complete, withdrawals);
}
