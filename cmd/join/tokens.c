#include "join/tokens.h"

#include "join/registration.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NAME_PREFIX JOIN_ACCOUNT "-token-"

#define ACCOUNT_NAME_ANNOTATION "kubernetes.io/service-account.name"
#define ACCOUNT_UID_ANNOTATION "kubernetes.io/service-account.uid"

enum {
    ISSUE_TIMEOUT_S = 15,
    NS_PER_MS = 1000000,
};

static json_t *secrets_new(struct api_client *hub, const char *cluster, struct cor_error *err)
{
    return api_list_new(hub, &cor_kind_secret, cluster, JOIN_LABEL "=" JOIN_LABEL_VALUE, err);
}

/* The number that ends a Secret's name, which is higher for a newer token. 0 for NULL. */
static uint64_t serial_of(const json_t *secret)
{
    const char *hyphen = strrchr(cor_name(secret), '-');
    return hyphen ? strtoull(hyphen + 1, NULL, 10) : 0;
}

/* The Secrets of an earlier account of this name may still be there, and their tokens are void. */
static const json_t *newest_of(const json_t *secrets, const json_t *account)
{
    const json_t *newest = NULL;
    cor_each (secret, secrets) {
        if (cor_str_equal(cor_annotation(secret, ACCOUNT_UID_ANNOTATION), cor_uid(account)) &&
            !cor_is_deleting(secret) && serial_of(secret) > serial_of(newest))
            newest = secret;
    }
    return newest;
}

/*
 * A token is derived from the account and from the name of its Secret, with nothing random in it.
 * If a new Secret took the name of a deleted one, the revoked token would be valid again. So the
 * serial is the time, and not a count that could start over.
 */
static char *next_name_new(const struct api_client *hub, const json_t *newest)
{
    uint64_t now_ms = (uint64_t)cor_loop_unix_ns(hub->loop) / NS_PER_MS;
    uint64_t last = serial_of(newest);
    return cor_format(NAME_PREFIX "%" PRIu64, now_ms > last ? now_ms : last + 1);
}

static bool create_secret(struct api_client *hub, const json_t *account, struct cor_key key,
                          struct cor_error *err)
{
    json_auto_t *secret = hyb_object_new(&cor_kind_secret, key);
    cor_set_label(secret, JOIN_LABEL, JOIN_LABEL_VALUE);
    cor_set_annotation(secret, ACCOUNT_NAME_ANNOTATION, cor_name(account));
    cor_set_annotation(secret, ACCOUNT_UID_ANNOTATION, cor_uid(account));
    cor_set_str(secret, "kubernetes.io/service-account-token", "type");
    json_auto_t *created = api_create_new(hub, &cor_kind_secret, secret, err);
    return created != NULL;
}

static json_t *filled_secret_new(struct api_client *hub, struct cor_key key, struct cor_error *err)
{
    uint64_t deadline_ms = api_deadline_ms(hub, ISSUE_TIMEOUT_S);
    do {
        json_auto_t *secret = NULL;
        if (!api_get(hub, &cor_kind_secret, key, &secret, err))
            return NULL;
        if (cor_has(secret, "data", "token"))
            return cor_take(&secret);
    } while (api_pause(hub, deadline_ms));

    cor_fail(err, COR_E_UNAVAILABLE,
             "the hub's token controller has put no token in Secret '%s/%s' within %d s: check"
             " that kube-controller-manager runs, and has --service-account-private-key-file",
             key.ns, key.name, ISSUE_TIMEOUT_S);
    return NULL;
}

json_t *token_secret_new(struct api_client *hub, const json_t *account, bool rotates,
                         struct cor_error *err)
{
    json_auto_t *secrets = secrets_new(hub, cor_namespace(account), err);
    if (!secrets)
        return NULL;
    const json_t *newest = newest_of(secrets, account);
    if (newest && !rotates)
        return filled_secret_new(hub, cor_key_of(newest), err);

    cor_auto_free char *name = next_name_new(hub, newest);
    struct cor_key key = {cor_namespace(account), name};
    return create_secret(hub, account, key, err) ? filled_secret_new(hub, key, err) : NULL;
}

bool tokens_revoke(struct api_client *hub, const char *cluster, const json_t *kept,
                   struct cor_error *err)
{
    json_auto_t *secrets = secrets_new(hub, cluster, err);
    cor_each (secret, secrets) {
        if (!cor_str_equal(cor_uid(secret), cor_uid(kept)) &&
            !api_delete(hub, &cor_kind_secret, secret, err))
            return false;
    }
    return secrets != NULL;
}
