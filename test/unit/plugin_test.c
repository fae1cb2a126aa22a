/* Credential plugins, played by shell scripts. The server is a loopback port that refuses. */
#include "base/text.h"
#include "client/connection.h"
#include "client/exec_plugin.h"
#include "client/subprocess.h"
#include "support/folder.h"
#include "support/test.h"
#include "support/turn.h"

#include <coracle/timestamp.h>

#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define VERSION "client.authentication.k8s.io/v1beta1"
#define ANSWER(status)                                                                             \
    "{\"kind\":\"ExecCredential\",\"apiVersion\":\"" VERSION "\",\"status\":" status "}"
#define CREDENTIAL ANSWER("{\"token\":\"s3cret\"}")
#define AFTER_GATE "until [ -e gate ]; do sleep 0.01; done; "

static const struct cor_kubeconfig_options where = {.path = "config"};

static char *folder;
static struct cor_loop *loop;
static struct cor_error err;
static struct cor_kubeconfig *config;
static struct cor_plugin *plugin;
static unsigned ended; /* runs or requests */
static struct cor_buf results;
static uint16_t port;

static void set_up(void)
{
    /* Bound and not listening, so that nobody else can take the port. */
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(server, &address, size) == 0 && getsockname(server, &address, &size) == 0);
    port = ntohs(address.sin_port);
    folder = enter_new_folder();
    loop = cor_loop_new();
}

static void tear_down(void)
{
    cor_plugin_free(plugin);
    cor_kubeconfig_free(config);
    cor_loop_free(loop);
    cor_buf_release(&results);
    remove_folder(folder);
}

static void await_ended(unsigned count)
{
    while (ended < count)
        turn_briefly(loop);
}

static void note_result(const char *text)
{
    ended++;
    cor_buf_printf(&results, "%s\n", text);
}

/* Each run adds one byte to the file "runs". */
static void write_config(const char *script)
{
    cor_auto_free char *whole = cor_format("printf . >> runs; %s", script);
    cor_auto_free char *text =
        cor_format("current-context: x\ncontexts: [{name: x, context: {cluster: c, user: u}}]\n"
                   "clusters: [{name: c, cluster: {server: 'https://127.0.0.1:%u'}}]\n"
                   "users: [{name: u, user: {exec: {apiVersion: " VERSION
                   ", command: sh, args: [script]}}}]\n",
                   port);
    write_file("script", whole);
    write_file("config", text);
}

static size_t size_of(const char *path)
{
    cor_auto_buf text = {0};
    cor_buf_add_file(&text, path, 1024, &(struct cor_error){0});
    return text.len;
}

static void on_run(void *arg, const struct cor_exec_credential *credential)
{
    (void)arg;
    note_result(credential ? credential->token.data : "failed");
}

static void run_plugin(const char *script)
{
    static const struct cor_buf no_authority;
    write_config(script);
    config = cor_kubeconfig_new(&where, &err);
    ck_assert_msg(config, "%s", err.message);
    plugin =
        cor_plugin_new(loop, &(struct cor_plugin_options){config, &no_authority, on_run}, &err);
    ck_assert(!cor_plugin_prepare(plugin, &err));
    ck_assert_int_eq(err.code, COR_E_PENDING);
    await_ended(1);
}

static const struct {
    const char *script;
    const char *message;
} failures[] = {
    {"echo '" CREDENTIAL "'; exit 3", "plugin 'sh' failed: it exited with status 3"},
    {"kill -TERM $$", "it was ended by signal 15"},
    {"yes s3cret", "it printed more than 1024 KiB"},
    {"cat", "it printed no ExecCredential of '" VERSION "'"},
    {"echo s3cret", "it printed no ExecCredential"},
    {"echo '" CREDENTIAL "' | sed s/beta1//", "it printed no ExecCredential"},
    {"printf '{\"token\": \"s3cret'", "failed: stdout:1:"},
    {"echo '" ANSWER("{}") "'", "neither a token nor a client certificate"},
    {"echo '" ANSWER("{\"token\":1}") "'", "'status.token' must be a string"},
    {"printf %s '" ANSWER("{\"token\":\"s3cret\\n\"}") "'", "'status.token' holds a line break"},
    {"echo '" ANSWER("{\"token\":\"s3cret\",\"expirationTimestamp\":\"soon\"}") "'", "RFC 3339"},
    {"echo '" ANSWER("{\"clientKeyData\":\"s3cret\"}") "'", "Data' holds no PEM certificate"},
};

START_TEST(a_failure_is_named_without_quoting_the_output)
{
    run_plugin(failures[_i].script);
    ck_assert_str_eq(results.data, "failed\n");
    ck_assert(!cor_plugin_prepare(plugin, &err));
    ck_assert_int_eq(err.code, COR_E_UNAVAILABLE);
    assert_contains(err.message, failures[_i].message);
    ck_assert_ptr_null(strstr(err.message, "s3cret"));
}

START_TEST(a_failed_plugin_is_run_again_after_a_pause)
{
    uint64_t started_ms = cor_loop_now_ms(loop);
    run_plugin("[ $(cat runs) = .. ] && echo '" CREDENTIAL "' > /dev/stdout");
    while (!cor_plugin_prepare(plugin, &err))
        turn_briefly(loop);
    ck_assert_uint_ge(cor_loop_now_ms(loop) - started_ms, 800);
    ck_assert_str_eq(results.data, "failed\ns3cret\n");
}

START_TEST(a_credential_is_kept_until_refused_and_refusals_cause_no_storm)
{
    run_plugin("echo '" CREDENTIAL "'");
    ck_assert(cor_plugin_prepare(plugin, &err));
    ck_assert_uint_eq(size_of("runs"), 1);

    uint64_t refused_ms = cor_loop_now_ms(loop);
    ck_assert(cor_plugin_discard(plugin) && cor_plugin_discard(plugin));
    while (!cor_plugin_prepare(plugin, &err) || !cor_plugin_discard(plugin))
        turn_briefly(loop);
    ck_assert_uint_ge(cor_loop_now_ms(loop) - refused_ms, 800);
    ck_assert_uint_eq(size_of("runs"), 2);
}

static bool has_child(void)
{
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

START_TEST(a_credential_serves_while_it_is_renewed_and_no_longer_than_it_lasts)
{
    int64_t expiry = cor_loop_unix_seconds(loop) + 4;
    cor_auto_free char *script =
        cor_format("[ $(cat runs) = . ] || exec sleep 60 2>&-; echo '" ANSWER(
                       "{\"token\":\"a\",\"expirationTimestamp\":\"%s\"}") "'",
                   cor_timestamp(expiry).text);
    run_plugin(script);
    bool ran_early = false;
    while (cor_plugin_prepare(plugin, &err)) {
        ran_early = has_child();
        turn_briefly(loop);
    }
    ck_assert_int_eq(err.code, COR_E_PENDING);
    ck_assert_int_ge(cor_loop_unix_ns(loop) / 1000000, expiry * 1000 - 10);
    ck_assert(ran_early);
}

START_TEST(a_credential_from_the_past_is_still_tried)
{
    run_plugin(
        "echo '" ANSWER("{\"token\":\"a\",\"expirationTimestamp\":\"2001-01-01T00:00:00Z\"}") "'");
    ck_assert(cor_plugin_prepare(plugin, &err));
}

static void on_exited(void *arg, const struct cor_buf *output, const struct cor_error *failure)
{
    (void)arg;
    note_result(failure ? failure->message : cor_buf_str(output));
}

static void run_shell(const char *script, uint64_t timeout_ms)
{
    json_auto_t *argv = json_of("['sh', '-c']");
    cor_push(argv, cor_str_new(script));
    struct cor_subprocess_options options = {argv, NULL, timeout_ms, 1024, on_exited};
    ck_assert(cor_subprocess_start(loop, &options, &err));
    await_ended(1);
}

START_TEST(a_program_past_its_time_is_killed_with_its_children)
{
    /* The pipe ends when the last process that inherited it does. */
    int witness[2];
    ck_assert(pipe(witness) == 0);
    run_shell("sleep 600 & sleep 600", 200);
    ck_assert_str_eq(results.data, "it did not finish within 0.2 s\n");
    close(witness[1]);
    ck_assert_int_eq(read(witness[0], (char[1]){0}, 1), 0);
}

START_TEST(an_agent_left_behind_is_not_waited_for)
{
    run_shell("(" AFTER_GATE "echo > gone) & printf done", 600000);
    ck_assert_str_eq(results.data, "done\n");
    write_file("gate", "");
    while (size_of("gone") == 0)
        turn_briefly(loop);
}

static void on_response(void *arg, const struct cor_response *response)
{
    cor_auto_free char *text = cor_format("%s: %s", (char *)arg, response->error.message);
    note_result(text);
}

static bool is_gate_closed(void *arg)
{
    (void)arg;
    return access("gate", F_OK) != 0;
}

static struct cor_transfer *send_request(struct cor_transport *transport, const char *name,
                                         struct cor_request request)
{
    request.method = request.method ?: "GET";
    request.target = "/";
    request.on_done = on_response;
    request.arg = (char *)name;
    return transport->start(transport, &request);
}

START_TEST(waiting_requests_share_a_run_and_keep_their_deadline_and_guard)
{
    write_config(AFTER_GATE "echo '" CREDENTIAL "'");
    cor_auto(cor_connection) connection = cor_connection_new(loop, &where, &err);
    struct cor_transport *transport = cor_connection_transport(connection);
    send_request(transport, "watch", (struct cor_request){.is_watch = true});
    send_request(transport, "write", (struct cor_request){"DELETE", .may_send = is_gate_closed});
    send_request(transport, "hasty", (struct cor_request){.is_urgent = true, .timeout_ms = 1});
    send_request(transport, "urgent", (struct cor_request){.is_urgent = true});
    transport->cancel(transport, send_request(transport, "cancelled", (struct cor_request){0}));
    await_ended(1);
    ck_assert_str_eq(results.data, "hasty: timed out waiting for the credential plugin\n");

    write_file("gate", "");
    await_ended(4);
    assert_contains(results.data, "write: the request was withdrawn");
    assert_contains(results.data, "watch: cannot reach");
    assert_contains(results.data, "urgent: cannot reach");
    ck_assert_uint_eq(size_of("runs"), 1);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, a_failure_is_named_without_quoting_the_output, failures);
    tcase_add_test(tests, a_failed_plugin_is_run_again_after_a_pause);
    tcase_add_test(tests, a_credential_is_kept_until_refused_and_refusals_cause_no_storm);
    tcase_add_test(tests, a_credential_serves_while_it_is_renewed_and_no_longer_than_it_lasts);
    tcase_add_test(tests, a_credential_from_the_past_is_still_tried);
    tcase_add_test(tests, a_program_past_its_time_is_killed_with_its_children);
    tcase_add_test(tests, an_agent_left_behind_is_not_waited_for);
    tcase_add_test(tests, waiting_requests_share_a_run_and_keep_their_deadline_and_guard);
}
