#include "client/credentials.h"

#include "base/log.h"
#include "base/text.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

enum {
    TOKEN_LIMIT = 64 << 10,
    REREAD_MS = 60000,
};

static bool set_token(struct cor_credentials *credentials, const char *token, size_t len,
                      struct cor_error *err)
{
    if (len == 0)
        return cor_fail(err, COR_E_INVALID, "the token is empty");
    for (size_t i = 0; i < len; i++) {
        if (iscntrl((unsigned char)token[i]))
            return cor_fail(err, COR_E_INVALID,
                            "the token holds a line break or another control character");
    }
    char *header = cor_format("Authorization: Bearer %.*s", (int)len, token);
    credentials->has_changed |= !cor_str_equal(header, credentials->header);
    free(credentials->header);
    credentials->header = header;
    return true;
}

/* By path every time: a mounted token rotates by a swap of symbolic links. */
static bool read_token_file(struct cor_credentials *credentials, struct cor_error *err)
{
    credentials->read_ms = cor_loop_now_ms(credentials->loop);
    cor_auto_buf text = {0};
    if (!cor_buf_add_file(&text, credentials->token_path, TOKEN_LIMIT, err))
        return false;

    cor_buf_trim(&text);
    return set_token(credentials, cor_buf_str(&text), text.len, err) ||
           cor_wrap(err, "'%s'", credentials->token_path);
}

static char *basic_header_new(const char *username, const char *password)
{
    cor_auto_free char *pair = cor_format("%s:%s", username ?: "", password ?: "");
    size_t len = strlen(pair);
    cor_auto_free unsigned char *base64 = cor_alloc((len + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(base64, (const unsigned char *)pair, (int)len);
    return cor_format("Authorization: Basic %s", base64);
}

static bool load_user(struct cor_credentials *credentials, const struct cor_stanza *user,
                      struct cor_error *err)
{
    const char *token = cor_stanza_str(user, "token");
    const char *username = cor_stanza_str(user, "username");
    const char *password = cor_stanza_str(user, "password");
    credentials->token_path = cor_stanza_path_new(user, "tokenFile");

    if ((username || password) && (token || credentials->token_path))
        return cor_fail(err, COR_E_INVALID, "a token and a password exclude each other");
    if (username || password)
        credentials->header = basic_header_new(username, password);
    if (token && !set_token(credentials, token, strlen(token), err))
        return false;
    if (credentials->token_path && !read_token_file(credentials, err) && !token)
        return cor_wrap(err, "'tokenFile'");
    credentials->has_changed = false;
    return true;
}

bool cor_credentials_load(struct cor_credentials *credentials, struct cor_loop *loop,
                          const struct cor_kubeconfig *config, struct cor_error *err)
{
    const struct cor_stanza *user = &config->user;
    if (user->name && !user->file) {
        cor_fail(err, COR_E_INVALID, "there is no user '%s'", user->name);
        return cor_stanza_wrap(&config->context, err);
    }
    credentials->loop = loop;
    return load_user(credentials, user, err) || cor_stanza_wrap(user, err);
}

void cor_credentials_release(struct cor_credentials *credentials)
{
    free(credentials->header);
    free(credentials->token_path);
    *credentials = (struct cor_credentials){0};
}

static void reread(struct cor_credentials *credentials, uint64_t min_age_ms)
{
    struct cor_error err;
    if (credentials->token_path &&
        cor_loop_now_ms(credentials->loop) - credentials->read_ms >= min_age_ms &&
        !read_token_file(credentials, &err))
        cor_log_debug("keeping the last token", "error", err.message);
}

const char *cor_credentials_header(struct cor_credentials *credentials)
{
    reread(credentials, REREAD_MS);
    return credentials->header;
}

bool cor_credentials_refresh(struct cor_credentials *credentials)
{
    reread(credentials, 0);
    bool has_changed = credentials->has_changed;
    credentials->has_changed = false;
    return has_changed;
}
