#include "client/exec_plugin.h"

#include "base/log.h"
#include "base/text.h"
#include "client/certificates.h"
#include "client/subprocess.h"
#include "json/yaml.h"

#include <coracle/timestamp.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define GROUP "client.authentication.k8s.io"

static bool check_version(const json_t *exec, struct cor_error *err)
{
    if (!cor_is_among(cor_get_str_or(exec, "", "apiVersion"),
                      COR_STRINGS(GROUP "/v1", GROUP "/v1beta1")))
        return cor_fail(err, COR_E_INVALID,
                        "'apiVersion' must be '" GROUP "/v1' or '" GROUP "/v1beta1'");

    const char *mode = cor_get_str_or(exec, "", "interactiveMode");
    bool has_default = !*mode && cor_is(exec, GROUP "/v1beta1", "apiVersion");
    return has_default || cor_is_among(mode, COR_STRINGS("Never", "IfAvailable")) ||
           cor_fail(
               err, COR_E_INVALID,
               "'interactiveMode' must be 'Never' or 'IfAvailable': a plugin gets no terminal");
}

static bool check_command(const json_t *exec, struct cor_error *err)
{
    if (!*cor_get_str_or(exec, "", "command"))
        return cor_fail(err, COR_E_INVALID, "'command' is not set");
    cor_each (arg, cor_get(exec, "args")) {
        if (!cor_as_str(arg))
            return cor_fail(err, COR_E_INVALID, "'args[%zu]' must be a string", cor_index_of(arg));
    }
    cor_each (entry, cor_get(exec, "env")) {
        const char *name = cor_get_str_or(entry, "", "name");
        if (!*name || strchr(name, '='))
            return cor_fail(err, COR_E_INVALID, "'env[%zu].name' must be the name of a variable",
                            cor_index_of(entry));
        if (cor_has(entry, "value") && !cor_get_str(entry, "value"))
            return cor_fail(err, COR_E_INVALID, "'env[%zu].value' must be a string",
                            cor_index_of(entry));
    }
    return true;
}

bool cor_exec_check(const struct cor_stanza *user, struct cor_error *err)
{
    const json_t *exec = cor_get(user->fields, "exec");
    return (check_command(exec, err) && check_version(exec, err)) || cor_wrap(err, "'exec'");
}

json_t *cor_exec_argv_new(const struct cor_stanza *user)
{
    const char *command = cor_get_str(user->fields, "exec", "command");
    cor_auto_free char *program =
        strchr(command, '/') ? cor_stanza_resolve_new(user, command) : cor_str_copy(command);
    json_t *argv = cor_array_new();
    cor_push(argv, cor_str_new(program));
    cor_append_all(argv, cor_get(user->fields, "exec", "args"));
    return argv;
}

static json_t *cluster_info_new(const struct cor_stanza *cluster, const struct cor_buf *authority)
{
    static const char *const texts[] = {"server", "tls-server-name", "proxy-url"};
    static const char *const switches[] = {"insecure-skip-tls-verify", "disable-compression"};
    json_t *info = cor_object_new();
    for (size_t i = 0; i < COR_COUNT(texts); i++)
        cor_set_str(info, cor_stanza_str(cluster, texts[i]), texts[i]);
    for (size_t i = 0; i < COR_COUNT(switches); i++) {
        if (cor_get_bool(cluster->fields, false, switches[i]))
            cor_set_bool(info, true, switches[i]);
    }
    if (authority->len > 0) {
        cor_auto_buf base64 = {0};
        cor_buf_add_base64(&base64, authority->data, authority->len);
        cor_set_str(info, base64.data, "certificate-authority-data");
    }
    const json_t *entry = cor_find(cor_get(cluster->fields, "extensions"), "name", GROUP "/exec");
    cor_set(info, cor_get(entry, "extension"), "config");
    return info;
}

json_t *cor_exec_variables_new(const struct cor_kubeconfig *config, const struct cor_buf *authority)
{
    const json_t *exec = cor_get(config->user.fields, "exec");
    json_auto_t *request = cor_object_new();
    cor_set_str(request, "ExecCredential", "kind");
    cor_set(request, cor_get(exec, "apiVersion"), "apiVersion");
    cor_set_bool(request, false, "spec", "interactive");
    if (cor_get_bool(exec, false, "provideClusterInfo"))
        cor_put(request, cluster_info_new(&config->cluster, authority), "spec", "cluster");
    cor_auto_buf text = {0};
    cor_json_write(&text, request);

    json_t *variables = cor_object_new();
    cor_each (entry, cor_get(exec, "env"))
        cor_set_str(variables, cor_get_str_or(entry, "", "value"), cor_get_str(entry, "name"));
    cor_set_str(variables, text.data, "KUBERNETES_EXEC_INFO");
    return variables;
}

static bool read_text(struct cor_buf *text, const json_t *status, const char *field,
                      struct cor_error *err)
{
    if (cor_has(status, field) && !cor_get_str(status, field))
        return cor_fail(err, COR_E_INVALID, "'status.%s' must be a string", field);
    cor_buf_add_str(text, cor_get_str_or(status, "", field));
    return true;
}

static bool check_pair(const struct cor_exec_credential *credential, struct cor_error *err)
{
    const char *fault = cor_pem_certificates_fault(&credential->certificate);
    if (fault)
        return cor_fail(err, COR_E_INVALID, "'status.clientCertificateData' %s", fault);
    fault = cor_pem_key_fault(&credential->key, &credential->certificate);
    return !fault || cor_fail(err, COR_E_INVALID, "'status.clientKeyData' %s", fault);
}

static bool read_status(struct cor_exec_credential *credential, const json_t *status,
                        struct cor_error *err)
{
    if (!read_text(&credential->token, status, "token", err) ||
        !read_text(&credential->certificate, status, "clientCertificateData", err) ||
        !read_text(&credential->key, status, "clientKeyData", err))
        return false;
    if (cor_has_control(credential->token.data, credential->token.len))
        return cor_fail(err, COR_E_INVALID,
                        "'status.token' holds a line break or another control character");

    credential->expires = cor_has(status, "expirationTimestamp");
    if (credential->expires && !cor_timestamp_parse(cor_get_str(status, "expirationTimestamp"),
                                                    &credential->expiry_seconds))
        return cor_fail(err, COR_E_INVALID, "'status.expirationTimestamp' is not an RFC 3339 time");

    if (credential->certificate.len > 0 || credential->key.len > 0)
        return check_pair(credential, err);
    return credential->token.len > 0 ||
           cor_fail(err, COR_E_INVALID, "'status' has neither a token nor a client certificate");
}

bool cor_exec_credential_parse(struct cor_exec_credential *credential,
                               const struct cor_stanza *user, const struct cor_buf *output,
                               struct cor_error *err)
{
    json_auto_t *documents = cor_documents_new(cor_buf_str(output), output->len, "stdout", err);
    if (!documents)
        return false;
    const json_t *answer = cor_at(documents, 0);
    const char *version = cor_get_str(user->fields, "exec", "apiVersion");
    if (!cor_is(answer, "ExecCredential", "kind") || !cor_is(answer, version, "apiVersion"))
        return cor_fail(err, COR_E_INVALID, "it printed no ExecCredential of '%s'", version);
    return read_status(credential, cor_get(answer, "status"), err);
}

void cor_exec_credential_release(struct cor_exec_credential *credential)
{
    cor_buf_release(&credential->token);
    cor_buf_release(&credential->certificate);
    cor_buf_release(&credential->key);
}

/* When to run the plugin. */

enum {
    TIMEOUT_MS = 60000,
    OUTPUT_LIMIT = 1 << 20,
    SHORTEST_LIFE_MS = 1000,
    LONGEST_MARGIN_MS = 60000,
};

struct cor_plugin {
    struct cor_loop *loop;
    struct cor_plugin_options options;
    struct cor_subprocess *run;
    uint64_t next_run_ms;
    uint64_t expiry_ms; /* of the last credential */

    struct cor_error failure; /* of the last run */
    struct cor_backoff failures;

    uint64_t next_discard_ms;
    struct cor_backoff refusals;
};

static const char *setting(const struct cor_plugin *plugin, const char *field)
{
    return cor_get_str_or(plugin->options.config->user.fields, "", "exec", field);
}

static bool has_credential(const struct cor_plugin *plugin)
{
    return cor_loop_now_ms(plugin->loop) < plugin->expiry_ms;
}

/* A hint is often several lines, and a message is one. */
static void add_install_hint(const struct cor_plugin *plugin, struct cor_error *err)
{
    cor_auto_free char *hint = cor_str_copy(setting(plugin, "installHint"));
    cor_auto_buf line = {0};
    for (char *rest = hint, *word; (word = strsep(&rest, " \t\r\n"));) {
        if (*word) {
            cor_buf_separate(&line, " ");
            cor_buf_add_printable(&line, word);
        }
    }
    if (line.len > 0)
        cor_fail(err, err->code, "%s: %s", err->message, line.data);
}

static void note_failure(struct cor_plugin *plugin, const struct cor_error *cause)
{
    struct cor_error failure;
    cor_fail(&failure, COR_E_UNAVAILABLE, "the credential plugin '%s' failed: %s",
             setting(plugin, "command"), cause->message);
    if (cause->code == COR_E_NOT_FOUND)
        add_install_hint(plugin, &failure);

    /* Once the last credential has expired, each request fails with this message instead. */
    if (has_credential(plugin) && !cor_str_equal(failure.message, plugin->failure.message))
        cor_log_warn("cannot renew the credentials", "error", failure.message);
    plugin->failure = failure;
    plugin->next_run_ms =
        cor_loop_now_ms(plugin->loop) + cor_backoff_next_ms(&plugin->failures, plugin->loop);
}

/*
 * The next run starts a little before the expiry, so that no request has to wait for the plugin: a
 * late renewal would lose the Lease. A credential that seems to have expired already is tried all
 * the same, since our clock may be wrong.
 */
static void note_credential(struct cor_plugin *plugin, const struct cor_exec_credential *credential)
{
    plugin->failure = (struct cor_error){0};
    plugin->expiry_ms = plugin->next_run_ms = UINT64_MAX;
    if (!credential->expires)
        return;

    int64_t left_ms = credential->expiry_seconds * 1000 - cor_loop_unix_ns(plugin->loop) / 1000000;
    uint64_t life_ms = (uint64_t)MAX(left_ms, SHORTEST_LIFE_MS);
    uint64_t margin_ms = MIN(life_ms / 4, LONGEST_MARGIN_MS);
    plugin->expiry_ms = cor_loop_now_ms(plugin->loop) + life_ms;
    plugin->next_run_ms = plugin->expiry_ms - margin_ms;
}

static void on_done(void *arg, const struct cor_buf *output, const struct cor_error *failure)
{
    struct cor_plugin *plugin = arg;
    plugin->run = NULL;

    struct cor_exec_credential credential = {0};
    struct cor_error err;
    bool ok = !failure &&
              cor_exec_credential_parse(&credential, &plugin->options.config->user, output, &err);
    if (ok)
        note_credential(plugin, &credential);
    else
        note_failure(plugin, failure ?: &err);
    plugin->options.on_run(plugin->options.arg, ok ? &credential : NULL);
    cor_exec_credential_release(&credential);
}

static void start_run(struct cor_plugin *plugin)
{
    const struct cor_kubeconfig *config = plugin->options.config;
    json_auto_t *argv = cor_exec_argv_new(&config->user);
    json_auto_t *variables = cor_exec_variables_new(config, plugin->options.authority);
    struct cor_subprocess_options options = {
        .argv = argv,
        .variables = variables,
        .timeout_ms = TIMEOUT_MS,
        .output_limit = OUTPUT_LIMIT,
        .on_done = on_done,
        .arg = plugin,
    };
    cor_log_debug("running the credential plugin", "command", setting(plugin, "command"));
    struct cor_error err;
    plugin->run = cor_subprocess_start(plugin->loop, &options, &err);
    if (!plugin->run)
        note_failure(plugin, &err);
}

bool cor_plugin_prepare(struct cor_plugin *plugin, struct cor_error *err)
{
    /*
     * The credential is checked first. The other way round, it could expire just after we had found
     * that no run is due, and we would report a failure without there being one.
     */
    bool is_ready = has_credential(plugin);
    if (!plugin->run && cor_loop_now_ms(plugin->loop) >= plugin->next_run_ms)
        start_run(plugin);
    if (is_ready)
        return true;
    if (plugin->run)
        return cor_fail(err, COR_E_PENDING, "the credential plugin is running");
    *err = plugin->failure;
    return false;
}

bool cor_plugin_discard(struct cor_plugin *plugin)
{
    uint64_t now_ms = cor_loop_now_ms(plugin->loop);
    if (!has_credential(plugin))
        return true;
    if (now_ms < plugin->next_discard_ms)
        return false;

    plugin->next_discard_ms = now_ms + cor_backoff_next_ms(&plugin->refusals, plugin->loop);
    plugin->expiry_ms = plugin->next_run_ms = 0;
    return true;
}

struct cor_plugin *cor_plugin_new(struct cor_loop *loop, const struct cor_plugin_options *options,
                                  struct cor_error *err)
{
    if (!cor_exec_check(&options->config->user, err))
        return NULL;
    struct cor_plugin *plugin = cor_alloc(sizeof *plugin);
    plugin->loop = loop;
    plugin->options = *options;
    return plugin;
}

void cor_plugin_free(struct cor_plugin *plugin)
{
    if (!plugin)
        return;
    cor_subprocess_cancel(plugin->run);
    free(plugin);
}
