#include "client/connection.h"
#include "client/credentials.h"
#include "client/endpoint.h"
#include "support/folder.h"
#include "support/pki.h"
#include "support/test.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTEXT "current-context: x\ncontexts: [{name: x, context: {cluster: c, user: u}}]\n"
#define CLUSTER(fields) "clusters: [{name: c, cluster: {" fields "}}]\n"
#define USER(fields) "users: [{name: u, user: {" fields "}}]\n"
#define SERVER "server: 'https://one.test'"
#define WITH_CLUSTER(fields) CONTEXT CLUSTER(fields) USER("")
#define WITH_USER(fields) CONTEXT CLUSTER(SERVER) USER(fields)
#define EXEC_GROUP "client.authentication.k8s.io"
#define EXEC(fields) "exec: {command: login, apiVersion: " EXEC_GROUP "/v1beta1, " fields "}"
#define OIDC(config) "auth-provider: {name: oidc, config: {" config "}}"
#define WITH_EXEC(fields) WITH_USER(EXEC(fields))

static char *folder;
static struct cor_loop *loop;
static struct cor_error err;

static void set_up(void)
{
    folder = enter_new_folder();
    ck_assert(mkdir(".kube", 0700) == 0 && clearenv() == 0);
    setenv("HOME", folder, 1);
    loop = cor_loop_simulated_new(1, 0);
}

static void tear_down(void)
{
    cor_loop_free(loop);
    remove_folder(folder);
}

/* "server namespace", or the error. */
static void assert_connects_to(const char *path, const char *context, const char *expected)
{
    struct cor_kubeconfig_options options = {path, context, folder};
    cor_auto(cor_connection) connection = cor_connection_new(loop, &options, &err);
    cor_auto_free char *actual = connection ? cor_format("%s %s", cor_connection_server(connection),
                                                         cor_connection_namespace(connection))
                                            : cor_str_copy(err.message);
    assert_contains(actual, expected);
    ck_assert_ptr_null(strstr(actual, "s3cret"));
}

static struct cor_kubeconfig *config_new(const char *text)
{
    write_file(".kube/config", text);
    struct cor_kubeconfig *config = cor_kubeconfig_new(&(struct cor_kubeconfig_options){0}, &err);
    ck_assert_msg(config, "%s", err.message);
    return config;
}

START_TEST(sources_are_tried_in_order)
{
    write_file("flag", WITH_CLUSTER("server: 'https://flag.test'"));
    write_file("variable", WITH_CLUSTER("server: 'https://variable.test'"));
    assert_connects_to(NULL, NULL, "/.kube/config': pass --kubeconfig or set KUBECONFIG");

    write_file(".kube/config", WITH_CLUSTER("server: 'https://home.test'"));
    setenv("KUBECONFIG", "", 1);
    assert_connects_to(NULL, NULL, "https://home.test default");

    setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1", 1);
    setenv("KUBERNETES_SERVICE_PORT", "1", 1);
    assert_connects_to(NULL, NULL, "in-cluster configuration: 'certificate-authority': cannot");
    assert_connects_to(NULL, "x", "https://home.test default");

    setenv("KUBECONFIG", "gone:lost", 1);
    assert_connects_to(NULL, NULL, "no file of KUBECONFIG 'gone:lost' exists");

    setenv("KUBECONFIG", "variable", 1);
    assert_connects_to(NULL, NULL, "https://variable.test");
    assert_connects_to("flag", NULL, "https://flag.test");
    assert_connects_to("gone", NULL, "cannot read 'gone'");
}

START_TEST(a_pod_uses_its_service_account)
{
    setenv("KUBERNETES_SERVICE_HOST", "::1", 1);
    unsetenv("KUBERNETES_SERVICE_PORT");
    assert_connects_to(NULL, NULL, "no kubeconfig at");

    setenv("KUBERNETES_SERVICE_PORT", "6443", 1);
    write_key_pair("ca.crt", "ca.key");
    assert_connects_to(NULL, NULL, "in-cluster configuration: 'tokenFile': cannot read");

    write_file("token", "s3cret");
    assert_connects_to(NULL, NULL, "https://[::1]:6443 default");
    write_file("namespace", "shop\n");
    setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1", 1);
    assert_connects_to(NULL, NULL, "https://127.0.0.1:6443 shop");
    setenv("POD_NAMESPACE", "depot", 1);
    assert_connects_to(NULL, NULL, "https://127.0.0.1:6443 depot");
    setenv("POD_NAMESPACE", "../other", 1);
    assert_connects_to(NULL, NULL, "'POD_NAMESPACE' does not hold the name of a namespace");
}

START_TEST(the_first_file_to_define_a_name_supplies_all_of_it)
{
    write_file("empty", "");
    write_file("first", "current-context: ''\nusers: null\n" CLUSTER(SERVER));
    write_file("second", WITH_CLUSTER("server: 'https://two.test', proxy-url: 'http://p.test'"));
    write_file("third", "{\"current-context\": \"y\", \"contexts\": [{\"name\": \"y\","
                        "\"context\": {\"cluster\": \"c\", \"namespace\": \"shop\"}}]}");
    setenv("KUBECONFIG", ":gone:empty:first:first::second:third", 1);
    assert_connects_to(NULL, NULL, "https://one.test default");
    assert_connects_to(NULL, "y", "https://one.test shop");
    assert_connects_to(NULL, "z", "there is no context 'z'");

    write_file("third", "a: [");
    assert_connects_to(NULL, NULL, "kubeconfig: third:");
}

static const struct {
    const char *text;
    const char *message;
} faults[] = {
    {"", "kubeconfig 'f': 'current-context' is not set"},
    {"s3cret", "kubeconfig 'f': expected a mapping, not a string"},
    {"kind: Pod", "'kind' must be 'Config'"},
    {"users: {a: b}", "'users' must be a list"},
    {"users: [{name: 1}]", "users[0]: 'name' must be a string"},
    {"users: [{name: u}, {name: u}]", "'users' has the name 'u' twice"},
    {"current-context: x\ncontexts: [{name: x}]", "context 'x': 'cluster' is not set"},
    {CONTEXT, "context 'x': there is no cluster 'c'"},
    {CONTEXT CLUSTER(SERVER), "context 'x': there is no user 'u'"},
    {WITH_CLUSTER(""), "kubeconfig 'f': cluster 'c': 'server' is not set"},
    {WITH_CLUSTER("server: 'ftp://one.test'"), "must be an https or http URL"},
    {WITH_CLUSTER("server: 'https://u:s3cret@one.test:port'"), "'server' is not a URL"},
    {WITH_CLUSTER(SERVER ", insecure-skip-tls-verify: 'true'"), "verify' must be "},
    {WITH_CLUSTER(SERVER ", insecure-skip-tls-verify: true, certificate-authority: f"),
     "a certificate authority and 'insecure-skip-tls-verify' exclude each other"},
    {WITH_CLUSTER(SERVER ", certificate-authority: f, certificate-authority-data: QQ=="),
     "and 'certificate-authority-data' exclude each other"},
    {WITH_CLUSTER(SERVER ", certificate-authority: gone"), "cannot read 'gone'"},
    {WITH_CLUSTER(SERVER ", certificate-authority: f"), "'f' holds no PEM certificate"},
    {WITH_CLUSTER(SERVER ", certificate-authority: '-----BEGIN s3cret'"), "must name a file"},
    {WITH_CLUSTER(SERVER ", certificate-authority-data: 's3cret!'"), "-data' is not base64"},
    {WITH_CLUSTER(SERVER ", certificate-authority-data: QQ=="), "holds no PEM certificate"},
    {WITH_CLUSTER(SERVER ", proxy-url: 'ftp://u:s3cret@p.test'"), "an http, https or socks5 URL"},
    {WITH_CLUSTER(SERVER ", proxy-url: 'http://u:s3cret@p.test:x'"), "'proxy-url' is not a URL"},
    {WITH_CLUSTER(SERVER ", tls-server-name: 'a.test/b'"), "'tls-server-name' must be a host"},
    {WITH_CLUSTER(SERVER ", tls-server-name: 'a.test:443'"), "'tls-server-name' must be a host"},
    {WITH_USER("client-certificate: f"), "user 'u': a client certificate needs 'client-key'"},
    {WITH_USER("token: \"s3cret\\r\\nA: b\""), "the token holds a line break"},
    {WITH_USER("token: \"s3cret\\0\""), "'token' holds a NUL"},
    {WITH_USER("token: s3cret, password: s3cret"), "a token and a password exclude each other"},
    {WITH_USER("tokenFile: gone"), "'tokenFile': cannot read 'gone'"},
    {WITH_USER("tokenFile: eyJhbGciOiJSUzI1NiJ9.e30.s3cret"), "'tokenFile' must name a file"},
    {WITH_USER("tokenFile: k8s-aws-v1.s3cret"), "'tokenFile' must name a file"},
    {WITH_USER("tokenFile: /dev/null"), "the token is empty"},
    {WITH_USER("exec: {}"), "user 'u': 'exec': 'command' is not set"},
    {WITH_USER("exec: {command: [a]}"), "'exec': 'command' must be a string"},
    {WITH_USER("exec: {command: a, apiVersion: " EXEC_GROUP "/v1alpha1}"), "'apiVersion' must be"},
    {WITH_USER("exec: {command: a, apiVersion: " EXEC_GROUP "/v1}"), "'interactiveMode' must be"},
    {WITH_EXEC("interactiveMode: Always"), "a plugin gets no terminal"},
    {WITH_EXEC("args: [s3cret, 1]"), "'args[1]' must be a string"},
    {WITH_EXEC("env: [{name: A=s3cret}]"), "'env[0].name' must be"},
    {WITH_EXEC("env: [{name: A, value: true}]"), "'env[0].value' must be a string"},
    {WITH_USER("auth-provider: {name: gcp}"), "use a credential plugin with 'exec'"},
    {WITH_USER("auth-provider: {name: oidc}"), "has no 'id-token': log in to your identity"},
    {WITH_USER(OIDC("refresh-token: s3cret")), "has no 'id-token': run 'kubectl version'"},
    {WITH_USER(OIDC("id-token: [s3cret]")), "'auth-provider': 'id-token' must be a string"},
    {WITH_USER(OIDC("id-token: \"s3cret\\nA: b\"")), "'id-token': the token holds a line break"},
    {WITH_USER(OIDC("id-token: s3cret.eyJleHAiOjB9.s3cret")),
     "user 'u': the 'id-token' expired at 1970-01-01T00:00:00Z: log in"},
    {WITH_USER(OIDC("id-token: s3cret") ", " EXEC("")), "and 'exec' exclude each other"},
    {WITH_USER("token:\u00a0s3cret"), "f:4:32: found a no-break space (U+00A0)"},
    {WITH_USER("as-uid: some"), "need 'as'"},
    {WITH_USER("as-groups: [some]"), "need 'as'"},
    {WITH_USER("as-user-extra: {a: [b]}"), "need 'as'"},
    {WITH_USER("as: ' '"), "'as' holds a blank value"},
    {WITH_USER("as: me, as-groups: [\"a\\r\\nB: c\"]"), "'as-groups' holds a line break"},
    {WITH_USER("as: me, as-user-extra: {a: b}"), "'as-user-extra' must hold lists of strings"},
};

START_TEST(a_fault_is_named_without_quoting_a_credential)
{
    write_file("f", faults[_i].text);
    assert_connects_to("f", NULL, faults[_i].message);
}

static const struct {
    const char *text;
    const char *url;
    bool wants_gzip;
} servers[] = {
    {WITH_CLUSTER("server: 'HTTPS://u:p@one.test:6443/k8s/c1/?a=b#c', unknown: 1"),
     "https://one.test:6443/k8s/c1", true},
    {WITH_CLUSTER("server: 'one.test:8080'"), "http://one.test:8080", true},
    {WITH_CLUSTER("server: one.test, insecure-skip-tls-verify: true"), "https://one.test", true},
    {WITH_CLUSTER(SERVER ", disable-compression: true, proxy-url: ''"), "https://one.test", false},
    {WITH_CLUSTER("server: 'https://[::1]:6443/'"), "https://[::1]:6443", true},
    {WITH_CLUSTER("server: 'http://localhost'"), "http://localhost", true},
    {WITH_CLUSTER("server: localhost, proxy-url: 'socks5://p.test'"), "http://localhost", true},
};

START_TEST(a_server_becomes_a_base_url)
{
    cor_auto(cor_kubeconfig) config = config_new(servers[_i].text);
    struct cor_endpoint endpoint = {0};
    ck_assert_msg(cor_endpoint_load(&endpoint, config, &err), "%s", err.message);
    ck_assert_str_eq(endpoint.url, servers[_i].url);
    ck_assert_int_eq(endpoint.wants_gzip, servers[_i].wants_gzip);
    cor_endpoint_release(&endpoint);
}

static const struct {
    const char *text;
    const char *header;
} users[] = {
    {WITH_USER("token: t, " OIDC("id-token: h.eyJleHAiOjB9.s")), "Authorization: Bearer t"},
    {WITH_USER("exec: null, as-user-extra: {}"), NULL},
    {WITH_USER("token: inline"), "Authorization: Bearer inline"},
    {WITH_USER("token: inline, " EXEC("")), "Authorization: Bearer inline"},
    {WITH_USER("token: inline, tokenFile: token"), "Authorization: Bearer filed"},
    {WITH_USER("token: inline, tokenFile: gone"), "Authorization: Bearer inline"},
    {WITH_USER("username: me, password: word"), "Authorization: Basic bWU6d29yZA=="},
};

static struct cor_credentials credentials;

static const char *next_header(void)
{
    ck_assert_msg(cor_credentials_prepare(&credentials, &err), "%s", err.message);
    return credentials.header;
}

static void load_credentials(const struct cor_kubeconfig *config)
{
    ck_assert_msg(cor_credentials_load(&credentials, loop, config, NULL, &err), "%s", err.message);
}

static bool refuse_current(void)
{
    return cor_credentials_replace(&credentials, cor_credentials_version(&credentials));
}

START_TEST(a_user_becomes_a_header)
{
    write_file(".kube/token", " filed\r\n");
    cor_auto(cor_kubeconfig) config = config_new(users[_i].text);
    load_credentials(config);
    ck_assert_pstr_eq(next_header(), users[_i].header);
    ck_assert(!refuse_current());
    cor_credentials_release(&credentials);
}

/* As the kubelet does it: a new folder, then a swap of the link that the files lead through. */
static void mount_token(const char *token)
{
    cor_auto_free char *path = cor_format("%s/token", token);
    ck_assert(mkdir(token, 0700) == 0);
    write_file(path, token);
    ck_assert(symlink(token, "..next") == 0 && rename("..next", "..data") == 0);
}

START_TEST(a_mounted_token_is_read_again_after_a_minute_or_a_refusal)
{
    setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1", 1);
    setenv("KUBERNETES_SERVICE_PORT", "1", 1);
    write_key_pair("ca.crt", "ca.key");
    mount_token("one");
    ck_assert(symlink("..data/token", "token") == 0);
    cor_auto(cor_kubeconfig) config =
        cor_kubeconfig_new(&(struct cor_kubeconfig_options){.service_account = folder}, &err);
    load_credentials(config);
    uint64_t first = cor_credentials_version(&credentials);

    mount_token("two");
    cor_loop_advance(loop, 59999);
    assert_contains(next_header(), "one");
    cor_loop_advance(loop, 1);
    assert_contains(next_header(), "two");
    ck_assert(cor_credentials_replace(&credentials, first));

    mount_token("\n");
    ck_assert(!refuse_current());
    assert_contains(next_header(), "two");

    mount_token("three");
    ck_assert(refuse_current());
    assert_contains(next_header(), "three");
    cor_credentials_release(&credentials);
}

/* The claims are {"exp":100}, {"exp":2000.5,"sub":"??>>~~"} and {}. */
#define UNTIL_100 "h.eyJleHAiOjEwMH0.s"
#define UNTIL_2000 "h.eyJleHAiOjIwMDAuNSwic3ViIjoiPz8-Pn5-In0.s"
#define ENDLESS "h.e30.s"

START_TEST(an_id_token_is_renewed_in_the_kubeconfig)
{
    cor_auto(cor_kubeconfig) config = config_new(WITH_USER(OIDC("id-token: " UNTIL_100)));
    load_credentials(config);
    cor_loop_advance(loop, 99999);
    ck_assert_str_eq(next_header(), "Authorization: Bearer " UNTIL_100);
    cor_loop_advance(loop, 1);
    ck_assert(!cor_credentials_prepare(&credentials, &err));
    assert_contains(err.message, "user 'u': the 'id-token' expired at 1970-01-01T00:01:40Z");

    write_file(".kube/config", WITH_USER(OIDC("id-token: " UNTIL_2000)));
    assert_contains(next_header(), UNTIL_2000);
    ck_assert_int_eq(credentials.id_token_expiry, 2000);

    write_file(".kube/config", WITH_USER(OIDC("id-token: " ENDLESS)));
    ck_assert(refuse_current());
    cor_loop_advance(loop, 3000000);
    assert_contains(next_header(), ENDLESS);
    cor_credentials_release(&credentials);
}

static const char *const no_renewals[] = {
    "",
    "users: [",
    WITH_USER("token: other"),
    WITH_USER(OIDC("id-token: other, client-id: other")),
    WITH_USER(OIDC("id-token: other, idp-issuer-url: 'https://other.test'")),
};

START_TEST(an_id_token_stays_if_the_file_has_no_successor)
{
    cor_auto(cor_kubeconfig) config = config_new(WITH_USER(OIDC("id-token: opaque")));
    load_credentials(config);
    write_file(".kube/config", no_renewals[_i]);
    ck_assert(!refuse_current());
    ck_assert_str_eq(next_header(), "Authorization: Bearer opaque");
    cor_credentials_release(&credentials);
}

static bool certificates_change_in_a_minute(void)
{
    uint64_t before = credentials.certificates.version;
    cor_loop_advance(loop, 60000);
    next_header();
    return credentials.certificates.version != before;
}

START_TEST(certificate_files_are_taken_up_only_when_whole)
{
    write_key_pair(".kube/ca", "unused");
    write_key_pair(".kube/crt", ".kube/key");
    cor_auto(cor_kubeconfig) config = config_new(CONTEXT CLUSTER(
        SERVER ", certificate-authority: ca") USER("client-certificate: crt, client-key: key"));
    load_credentials(config);
    ck_assert(!certificates_change_in_a_minute());

    write_key_pair(".kube/crt", "next-key");
    ck_assert(!certificates_change_in_a_minute());
    write_key_pair(".kube/ca", "unused");
    ck_assert(certificates_change_in_a_minute());
    ck_assert(rename("next-key", ".kube/key") == 0);
    ck_assert(certificates_change_in_a_minute());

    const char *authority = credentials.certificates.authority.data;
    cor_auto_free char *cut_bundle = cor_format("%s%.100s", authority, authority);
    write_file(".kube/ca", cut_bundle);
    ck_assert(!certificates_change_in_a_minute());
    ck_assert(remove(".kube/ca") == 0);
    ck_assert(!certificates_change_in_a_minute());
    cor_credentials_release(&credentials);
}

static const char *const credential_files[] = {".kube/ca", ".kube/crt", ".kube/key", ".kube/token"};

START_TEST(a_fifo_is_not_read_again)
{
    write_key_pair(".kube/ca", "unused");
    write_key_pair(".kube/crt", ".kube/key");
    write_file(".kube/token", "first");
    cor_auto(cor_kubeconfig) config =
        config_new(CONTEXT CLUSTER(SERVER ", certificate-authority: ca")
                       USER("client-certificate: crt, client-key: key, tokenFile: token"));
    load_credentials(config);

    ck_assert(remove(credential_files[_i]) == 0 && mkfifo(credential_files[_i], 0600) == 0);

    ck_assert(!certificates_change_in_a_minute());
    ck_assert_str_eq(next_header(), "Authorization: Bearer first");
    assert_contains(credentials.logged_failure, "it is not a regular file");
    cor_credentials_release(&credentials);
}

START_TEST(a_tls_name_and_impersonation_become_headers)
{
    cor_auto(cor_kubeconfig) config = config_new(
        CONTEXT CLUSTER("server: 'https://[::1]/k8s/', tls-server-name: 'fd00::1'")
            USER("as: me, as-uid: '7', as-groups: [a, b], as-user-extra: {'x.io/y z': [c, d]}"));
    struct cor_endpoint endpoint = {0};
    ck_assert_msg(cor_endpoint_load(&endpoint, config, &err), "%s", err.message);
    ck_assert_str_eq(endpoint.request_url, "https://[fd00::1]:443/k8s");
    ck_assert_str_eq(endpoint.connect_to->data, "::[::1]:443");
    assert_json(endpoint.headers,
                "['Host: [::1]', 'Impersonate-User: me', 'Impersonate-Uid: 7',"
                " 'Impersonate-Group: a', 'Impersonate-Group: b',"
                " 'Impersonate-Extra-x.io%2Fy%20z: c', 'Impersonate-Extra-x.io%2Fy%20z: d']");
    cor_endpoint_release(&endpoint);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, sources_are_tried_in_order);
    tcase_add_test(tests, a_pod_uses_its_service_account);
    tcase_add_test(tests, the_first_file_to_define_a_name_supplies_all_of_it);
    add_table_test(tests, a_fault_is_named_without_quoting_a_credential, faults);
    add_table_test(tests, a_server_becomes_a_base_url, servers);
    add_table_test(tests, a_user_becomes_a_header, users);
    tcase_add_test(tests, an_id_token_is_renewed_in_the_kubeconfig);
    add_table_test(tests, an_id_token_stays_if_the_file_has_no_successor, no_renewals);
    tcase_add_test(tests, a_mounted_token_is_read_again_after_a_minute_or_a_refusal);
    tcase_add_test(tests, certificate_files_are_taken_up_only_when_whole);
    add_table_test(tests, a_fifo_is_not_read_again, credential_files);
    tcase_add_test(tests, a_tls_name_and_impersonation_become_headers);
}
