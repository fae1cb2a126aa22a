#include "client/oidc.h"

#include "json/text.h"

#include <coracle/timestamp.h>

#include <string.h>

static const char *setting(const struct cor_stanza *user, const char *key)
{
    return cor_get_str_or(user->fields, "", "auth-provider", "config", key);
}

static const char *how_to_renew(const struct cor_stanza *user)
{
    if (*setting(user, "refresh-token"))
        return "run 'kubectl version' with this kubeconfig and context, which renews it";
    return "log in to your identity provider, and store the new token with 'kubectl config "
           "set-credentials USER --auth-provider-arg=id-token=TOKEN'";
}

const char *cor_id_token(const struct cor_stanza *user, struct cor_error *err)
{
    const char *token = setting(user, "id-token");
    if (*token)
        return token;
    cor_fail(err, COR_E_INVALID, "'auth-provider' has no 'id-token': %s", how_to_renew(user));
    return NULL;
}

static bool has_same(const struct cor_stanza *a, const struct cor_stanza *b, const char *key,
                     struct cor_error *err)
{
    return cor_str_equal(setting(a, key), setting(b, key)) ||
           cor_fail(err, COR_E_INVALID, "'%s' has changed: restart to use it", key);
}

/* The file may have been replaced by another cluster's, whose token our server must not get. */
char *cor_id_token_reread_new(const struct cor_stanza *user, struct cor_error *err)
{
    json_auto_t *fields = cor_stanza_reread_new(user, err);
    struct cor_stanza now = {.fields = fields};
    if (!fields || !has_same(user, &now, "idp-issuer-url", err) ||
        !has_same(user, &now, "client-id", err))
        return NULL;
    return cor_str_copy(cor_id_token(&now, err));
}

/* A JSON Web Token is a header, claims and a signature, each in base64url, joined by dots. */
static json_t *claims_new(const char *token)
{
    const char *dot = strchr(token, '.');
    const char *end = dot ? strchr(dot + 1, '.') : NULL;
    if (!end)
        return NULL;

    cor_auto_buf base64 = {0};
    for (const char *at = dot + 1; at < end; at++)
        cor_buf_add(&base64, *at == '-' ? "+" : *at == '_' ? "/" : at, 1);
    while (base64.len % 4 != 0)
        cor_buf_add_char(&base64, '=');

    cor_auto_buf text = {0};
    if (!cor_buf_add_from_base64(&text, cor_buf_str(&base64), base64.len))
        return NULL;
    return cor_json_parse_quickly(text.data, text.len);
}

int64_t cor_id_token_expiry(const char *token)
{
    json_auto_t *claims = claims_new(token);
    const json_t *expiry = cor_get(claims, "exp");
    double seconds = json_number_value(expiry);
    return json_is_number(expiry) && seconds >= 0 && seconds < 0x1p63 ? (int64_t)seconds
                                                                      : INT64_MAX;
}

bool cor_id_token_fail_expired(const struct cor_stanza *user, int64_t expiry, struct cor_error *err)
{
    return cor_fail(err, COR_E_INVALID, "the 'id-token' expired at %s: %s",
                    cor_timestamp(expiry).text, how_to_renew(user));
}
