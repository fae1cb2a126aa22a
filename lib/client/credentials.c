#include "client/credentials.h"

#include "base/log.h"
#include "base/text.h"
#include "client/exec_plugin.h"
#include "client/oidc.h"

#include <stdlib.h>
#include <string.h>

enum {
    TOKEN_LIMIT = 64 << 10,
    REREAD_MS = 60000,
};

/* An empty `secret` means no header. */
static void set_header(struct cor_credentials *credentials, const char *scheme, const char *secret)
{
    char *header = *secret ? cor_format("Authorization: %s %s", scheme, secret) : NULL;
    credentials->header_version += !cor_str_equal(header, credentials->header);
    free(credentials->header);
    credentials->header = header;
}

static bool set_token(struct cor_credentials *credentials, const char *token, size_t len,
                      struct cor_error *err)
{
    if (len == 0)
        return cor_fail(err, COR_E_INVALID, "the token is empty");
    if (cor_has_control(token, len))
        return cor_fail(err, COR_E_INVALID,
                        "the token holds a line break or another control character");
    set_header(credentials, "Bearer", token);
    return true;
}

static void set_password(struct cor_credentials *credentials, const char *username,
                         const char *password)
{
    cor_auto_free char *pair = cor_format("%s:%s", username ?: "", password ?: "");
    cor_auto_buf base64 = {0};
    cor_buf_add_base64(&base64, pair, strlen(pair));
    set_header(credentials, "Basic", base64.data);
}

/* The file is opened anew each time: the kubelet rotates a token by swapping a symbolic link. */
static bool read_token_file(struct cor_credentials *credentials, struct cor_error *err)
{
    const struct cor_stanza *user = &credentials->config->user;
    cor_auto_free char *path = cor_stanza_path_new(user, "tokenFile");
    if (!path)
        return true;
    cor_auto_buf text = {0};
    if (!cor_stanza_read_file(&text, user, "tokenFile", TOKEN_LIMIT, err))
        return false;
    cor_buf_trim(&text);
    return set_token(credentials, cor_buf_str(&text), text.len, err) ||
           cor_wrap(err, "'tokenFile': '%s'", path);
}

static bool reread_token_file(struct cor_credentials *credentials, struct cor_error *err)
{
    return cor_stanza_check_regular(&credentials->config->user, "tokenFile", err) &&
           read_token_file(credentials, err);
}

static bool set_id_token(struct cor_credentials *credentials, const char *token,
                         struct cor_error *err)
{
    if (!set_token(credentials, token, strlen(token), err))
        return cor_wrap(err, "'id-token'");
    credentials->uses_id_token = true;
    credentials->id_token_expiry = cor_id_token_expiry(token);
    return true;
}

static bool has_id_token_expired(const struct cor_credentials *credentials)
{
    return credentials->uses_id_token &&
           cor_loop_unix_seconds(credentials->loop) >= credentials->id_token_expiry;
}

static bool check_id_token(const struct cor_credentials *credentials, struct cor_error *err)
{
    return !has_id_token_expired(credentials) ||
           cor_id_token_fail_expired(&credentials->config->user, credentials->id_token_expiry, err);
}

/* As in kubectl, a token or a password wins over an id-token. */
static bool load_id_token(struct cor_credentials *credentials, struct cor_error *err)
{
    const struct cor_stanza *user = &credentials->config->user;
    if (!cor_has(user->fields, "auth-provider", "name") || credentials->header)
        return true;
    const char *token = cor_id_token(user, err);
    return token && set_id_token(credentials, token, err) && check_id_token(credentials, err);
}

static bool reread_id_token(struct cor_credentials *credentials, struct cor_error *err)
{
    const struct cor_stanza *user = &credentials->config->user;
    if (!credentials->uses_id_token)
        return true;
    cor_auto_free char *token = cor_id_token_reread_new(user, err);
    return (token && set_id_token(credentials, token, err)) || cor_stanza_wrap(user, err);
}

static void on_plugin_run(void *arg, const struct cor_exec_credential *credential)
{
    struct cor_credentials *credentials = arg;
    if (credential) {
        set_header(credentials, "Bearer", cor_buf_str(&credential->token));
        cor_certificates_set_pair(&credentials->certificates, &credential->certificate,
                                  &credential->key);
    }
    cor_timer_start(credentials->wakeup, 0);
}

static bool load_header(struct cor_credentials *credentials, struct cor_error *err)
{
    const struct cor_stanza *user = &credentials->config->user;
    const char *token = cor_stanza_str(user, "token");
    const char *username = cor_stanza_str(user, "username");
    const char *password = cor_stanza_str(user, "password");

    if ((username || password) && (token || cor_stanza_str(user, "tokenFile")))
        return cor_fail(err, COR_E_INVALID, "a token and a password exclude each other");
    if (username || password)
        set_password(credentials, username, password);
    if (token && !set_token(credentials, token, strlen(token), err))
        return false;
    /* The file wins over `token`, which stands in while the file is unusable. */
    return read_token_file(credentials, err) || token;
}

/* As in kubectl, any other credential wins over a plugin. */
static bool load_plugin(struct cor_credentials *credentials, struct cor_error *err)
{
    if (!cor_has(credentials->config->user.fields, "exec") || credentials->header ||
        credentials->certificates.certificate.len > 0)
        return true;
    struct cor_plugin_options options = {
        .config = credentials->config,
        .authority = &credentials->certificates.authority,
        .on_run = on_plugin_run,
        .arg = credentials,
    };
    credentials->plugin = cor_plugin_new(credentials->loop, &options, err);
    return credentials->plugin != NULL;
}

bool cor_credentials_load(struct cor_credentials *credentials, struct cor_loop *loop,
                          const struct cor_kubeconfig *config, struct cor_timer *wakeup,
                          struct cor_error *err)
{
    const struct cor_stanza *user = &config->user;
    if (user->name && !user->file) {
        cor_fail(err, COR_E_INVALID, "there is no user '%s'", user->name);
        return cor_stanza_wrap(&config->context, err);
    }
    credentials->loop = loop;
    credentials->config = config;
    credentials->wakeup = wakeup;
    credentials->next_read_ms = cor_loop_now_ms(loop) + REREAD_MS;
    if (!cor_certificates_read(&credentials->certificates, config, err))
        return false;
    return (load_header(credentials, err) && load_id_token(credentials, err) &&
            load_plugin(credentials, err)) ||
           cor_stanza_wrap(user, err);
}

void cor_credentials_release(struct cor_credentials *credentials)
{
    cor_plugin_free(credentials->plugin);
    cor_certificates_release(&credentials->certificates);
    free(credentials->header);
    free(credentials->logged_failure);
    *credentials = (struct cor_credentials){0};
}

static void read_files_if_due(struct cor_credentials *credentials)
{
    if (!credentials->config || cor_loop_now_ms(credentials->loop) < credentials->next_read_ms)
        return;
    credentials->next_read_ms = cor_loop_now_ms(credentials->loop) + REREAD_MS;

    struct cor_error err;
    uint64_t version = credentials->certificates.version;
    bool ok = cor_certificates_read(&credentials->certificates, credentials->config, &err);
    ok = reread_token_file(credentials, &err) && ok;
    ok = reread_id_token(credentials, &err) && ok;
    if (credentials->certificates.version != version)
        cor_log_info("reloaded the certificates");
    if (!ok && !cor_str_equal(err.message, credentials->logged_failure))
        cor_log_warn("keeping the last good credentials", "error", err.message);
    free(credentials->logged_failure);
    credentials->logged_failure = ok ? NULL : cor_str_copy(err.message);
}

bool cor_credentials_prepare(struct cor_credentials *credentials, struct cor_error *err)
{
    if (has_id_token_expired(credentials))
        cor_credentials_mark_stale(credentials);
    read_files_if_due(credentials);
    if (!check_id_token(credentials, err))
        return cor_stanza_wrap(&credentials->config->user, err);
    return !credentials->plugin || cor_plugin_prepare(credentials->plugin, err);
}

uint64_t cor_credentials_version(const struct cor_credentials *credentials)
{
    return credentials->header_version + credentials->certificates.version;
}

bool cor_credentials_replace(struct cor_credentials *credentials, uint64_t version)
{
    cor_credentials_mark_stale(credentials);
    read_files_if_due(credentials);
    return cor_credentials_version(credentials) != version ||
           (credentials->plugin && cor_plugin_discard(credentials->plugin));
}

void cor_credentials_mark_stale(struct cor_credentials *credentials)
{
    credentials->next_read_ms = 0;
}
