/*
 * A kubeconfig, from its text to the endpoint, the inline certificates and the call of a plugin.
 * The member `answer` stands for what the plugin prints. Only functions that compute are called: no
 * file that the input names is read, no program is run and no connection is made.
 */
#include "support/pattern.h"
#include "support/target.h"

#include "base/text.h"
#include "client/certificates.h"
#include "client/endpoint.h"
#include "client/exec_plugin.h"
#include "client/oidc.h"
#include "json/yaml.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CANARY "kQ7zX3vW"

static char folder[] = P_tmpdir "/coracle-fuzz-XXXXXX";
static char *path;

static void remove_scratch(void)
{
    unlink(path);
    rmdir(folder);
}

/* Proxy variables are cleared, so that a finding replays in any shell. */
static void store(struct cor_span text)
{
    if (!path) {
        require(mkdtemp(folder) && clearenv() == 0, "cannot make '%s'", folder);
        path = cor_format("%s/config", folder);
        atexit(remove_scratch);
    }
    /* Some file systems flush a file that is truncated and written again. */
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require(write(file, text.data, text.len) == (ssize_t)text.len && close(file) == 0,
            "cannot write '%s'", path);
}

static const json_t *reference_stanza(const json_t *root, const char *sort, const char *name)
{
    cor_auto_free char *list = cor_format("%ss", sort);
    return name && *name ? cor_get(cor_find(cor_get(root, list), "name", name), sort) : NULL;
}

static void check_choice(const struct cor_kubeconfig *config, const json_t *root)
{
    const json_t *context = reference_stanza(root, "context", cor_get_str(root, "current-context"));
    require_equal(config->context.fields, context, "another context is chosen");
    require_equal(config->cluster.fields,
                  reference_stanza(root, "cluster", cor_get_str(context, "cluster")),
                  "another cluster is chosen");
    require_equal(config->user.fields, reference_stanza(root, "user", cor_get_str(context, "user")),
                  "another user is chosen");
}

static void check_url(const char *url, bool is_https)
{
    static struct pattern form = {"^https?://[^/?#@]+(/[^?#]*[^/?#])?$"};
    require(matches(&form, url) && !cor_has_control(url, strlen(url)) && !strchr(url, ' ') &&
                cor_starts_with(url, "https:") == is_https,
            "requests would go to '%s'", url);

    cor_auto_address address = {0};
    struct cor_error err;
    require(cor_address_parse(&address, url, "none", &err), "'%s': %s", url, err.message);
}

static void check_endpoint(const struct cor_endpoint *endpoint, const struct cor_kubeconfig *config)
{
    static struct pattern header = {"^[-A-Za-z0-9._~%]+: +[^ ]"};
    check_url(endpoint->url, endpoint->is_https);
    check_url(endpoint->request_url, endpoint->is_https);
    bool impersonates = false;
    cor_each (line, endpoint->headers) {
        const char *text = cor_as_str(line);
        require(matches(&header, text) && !cor_has_control(text, strlen(text)),
                "'%s' is not one header", text);
        impersonates |= cor_starts_with(text, "Impersonate-User:");
    }
    require(impersonates == (cor_stanza_str(&config->user, "as") != NULL), "'as' is not obeyed");
    require(!endpoint->is_insecure ||
                json_is_true(cor_get(config->cluster.fields, "insecure-skip-tls-verify")),
            "the server would go unverified");
}

/* Each of these adds what a user could be shown to `shown`. */

static void show_refusal(struct cor_buf *shown, const struct cor_error *err)
{
    require_refusal(err);
    cor_buf_printf(shown, "%s\n", err->message);
}

static void try_endpoint(struct cor_buf *shown, const struct cor_kubeconfig *config)
{
    struct cor_endpoint endpoint = {0};
    struct cor_error err;
    if (cor_endpoint_load(&endpoint, config, &err)) {
        check_endpoint(&endpoint, config);
        cor_buf_printf(shown, "%s %s\n", endpoint.url, endpoint.proxy.name ?: "");
    } else {
        show_refusal(shown, &err);
    }
    cor_endpoint_release(&endpoint);
}

static void try_inline_pem(struct cor_buf *shown, const struct cor_stanza *stanza,
                           const char *field)
{
    cor_auto_buf pem = {0};
    struct cor_error err;
    bool names_file = cor_stanza_str(stanza, field);
    if (!names_file && cor_pem_is_set(stanza, field) &&
        !(cor_pem_read(&pem, stanza, field, &err) &&
          cor_pem_accept(stanza, field, cor_pem_certificates_fault(&pem), &err)))
        show_refusal(shown, &err);
}

static void try_plugin(struct cor_buf *shown, const struct cor_kubeconfig *config,
                       const json_t *answer)
{
    struct cor_error err;
    if (!cor_exec_check(&config->user, &err)) {
        show_refusal(shown, &err);
        return;
    }
    json_auto_t *argv = cor_exec_argv_new(&config->user);
    json_auto_t *variables = cor_exec_variables_new(config, &(struct cor_buf){0});
    require(cor_len(argv) == 1 + cor_len(cor_get(config->user.fields, "exec", "args")),
            "an argument is lost");
    cor_each (arg, argv)
        require(cor_as_str(arg), "an argument is no string");
    cor_each_member (name, value, variables)
        require(*name && !strchr(name, '=') && cor_as_str(value), "'%s' is no variable", name);

    cor_auto_buf output = {0};
    cor_json_write(&output, answer);
    struct cor_exec_credential credential = {0};
    if (cor_exec_credential_parse(&credential, &config->user, &output, &err))
        require(!cor_has_control(credential.token.data, credential.token.len),
                "the token is not one line");
    else
        show_refusal(shown, &err);
    cor_exec_credential_release(&credential);
}

static void try_id_token(struct cor_buf *shown, const struct cor_stanza *user)
{
    struct cor_error err;
    const char *token = cor_id_token(user, &err);
    if (token)
        require(cor_id_token_expiry(token) >= 0, "an id-token expires before 1970");
    else
        show_refusal(shown, &err);
}

static void try_text(struct cor_buf *shown, struct cor_span text, const json_t *root)
{
    store(text);
    struct cor_error err;
    cor_auto(cor_kubeconfig) config =
        cor_kubeconfig_new(&(struct cor_kubeconfig_options){.path = path}, &err);
    if (!config) {
        show_refusal(shown, &err);
        require(strstr(err.message, path), "'%s' does not name the file", err.message);
        return;
    }
    check_choice(config, root);
    try_endpoint(shown, config);
    try_inline_pem(shown, &config->cluster, "certificate-authority");
    try_inline_pem(shown, &config->user, "client-certificate");
    try_inline_pem(shown, &config->user, "client-key");
    try_id_token(shown, &config->user);
    if (cor_has(config->user.fields, "exec"))
        try_plugin(shown, config, cor_get(root, "answer"));
}

/* Puts the canary into every string inside a member that holds a credential. */
static void mark_credentials(json_t *json, bool is_credential)
{
    const char *const *credentials = COR_STRINGS("token", "id-token", "password", "client-key-data",
                                                 "clientKeyData", "args", "value");
    if (is_credential && cor_as_str(json)) {
        cor_auto_free char *marked = cor_format(CANARY "%s", cor_as_str(json));
        json_string_set(json, marked);
    }
    cor_each_edit (item, json)
        mark_credentials(item, is_credential);
    cor_each_member (key, value, json)
        mark_credentials((json_t *)value, is_credential || cor_is_among(key, credentials));
}

static void check_discretion(const json_t *root)
{
    /* By way of text, since an alias shares its strings with its anchor. */
    cor_auto_buf text = {0};
    cor_json_write(&text, root);
    json_auto_t *marked = strict_json_new((struct cor_span){text.data, text.len});
    if (!marked || strstr(text.data, CANARY))
        return;
    mark_credentials(marked, false);
    cor_buf_truncate(&text, 0);
    cor_json_write(&text, marked);

    cor_auto_buf shown = {0};
    try_text(&shown, (struct cor_span){text.data, text.len}, marked);
    require(!strstr(cor_buf_str(&shown), CANARY), "a credential is shown: %s", shown.data);
}

static void check(struct cor_span input)
{
    json_auto_t *documents = cor_documents_new(input.data, input.len, "", &(struct cor_error){0});
    cor_auto_buf shown = {0};
    try_text(&shown, input, cor_at(documents, 0));
    check_discretion(cor_at(documents, 0));
}

static void add_seeds(json_t *seeds)
{
    const char *const *clusters =
        COR_STRINGS("server: 'https://one.test:6443/prefix/', tls-server-name: two.test",
                    "server: '[::1]:80', insecure-skip-tls-verify: true, tls-server-name: '::2'",
                    "server: 'http://a:b@127.0.0.1?c', proxy-url: 'socks5://a:b@proxy.test'",
                    "server: one.test, certificate-authority-data: aGk=, disable-compression: true",
                    ("server: one.test, certificate-authority: ca.crt, extensions: "
                     "[{name: client.authentication.k8s.io/exec, extension: {a: b}}]"));
    const char *const *users = COR_STRINGS(
        "token: t, as: a, as-uid: '1', as-groups: [g], as-user-extra: {a/b: [c]}",
        "as: a, as-groups: [\"two\\nlines\"]",
        "username: u, password: p, tokenFile: token, auth-provider: {}",
        "auth-provider: {name: oidc, config: {id-token: h.eyJleHAiOjEwMH0.s, client-id: c}}",
        "client-certificate-data: aGk=, client-key-data: aGk=",
        ("exec: {command: ./login, args: [a], env: [{name: A, value: b}], interactiveMode: Never, "
         "provideClusterInfo: true, apiVersion: client.authentication.k8s.io/v1}"));

    for (; *clusters; clusters++) {
        for (const char *const *user = users; *user; user++) {
            cor_auto_free char *text = cor_format(
                "kind: Config\ncurrent-context: x\n"
                "contexts: [{name: x, context: {cluster: c, user: u, namespace: shop}}]\n"
                "clusters: [{name: c, cluster: {%s}}]\nusers: [{name: u, user: {%s}}]\n"
                "answer: {kind: ExecCredential, apiVersion: client.authentication.k8s.io/v1, "
                "status: {token: t, expirationTimestamp: '2026-01-01T00:00:00.5+01:00', "
                "clientCertificateData: '', clientKeyData: ''}}\n",
                *clusters, *user);
            struct cor_error err;
            json_auto_t *documents = cor_documents_new(text, strlen(text), "a seed", &err);
            require(documents, "%s", err.message);
            cor_push(seeds, cor_str_new(text));
            cor_append_all(seeds, documents);
        }
    }
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 85};
