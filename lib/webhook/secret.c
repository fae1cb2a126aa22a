#include "webhook/secret.h"

#include "base/self.h"
#include "base/text.h"

#include <string.h>

#define MANAGER_LABEL "app.kubernetes.io/managed-by"
#define AUTHORITIES "ca.crt"

enum {
    /*
     * A rotation needs two. The limit keeps ca.crt from growing if the pair is spoiled again and
     * again.
     */
    KEPT_AUTHORITIES = 8
};

static const struct {
    const char *certificate;
    const char *key;
} slots[] = {
    [COR_SLOT_SERVED] = {"tls.crt", "tls.key"},
    [COR_SLOT_NEXT] = {"next.crt", "next.key"},
};

json_t *cor_tls_secret_new(struct cor_key key)
{
    json_t *secret = cor_object_new();
    cor_set_str(secret, "v1", "apiVersion");
    cor_set_str(secret, "Secret", "kind");
    cor_set_str(secret, key.ns, "metadata", "namespace");
    cor_set_str(secret, key.name, "metadata", "name");
    cor_set_label(secret, MANAGER_LABEL, cor_self_name());
    cor_set_str(secret, "kubernetes.io/tls", "type");
    return secret;
}

bool cor_tls_secret_is_ours(const json_t *secret)
{
    return cor_str_equal(cor_label(secret, MANAGER_LABEL), cor_self_name()) &&
           !cor_get_bool(secret, false, "immutable");
}

static char *entry_new(const json_t *secret, const char *name)
{
    const char *encoded = cor_get_str_or(secret, "", "data", name);
    cor_auto_buf text = {0};
    bool is_read = cor_buf_add_from_base64(&text, encoded, strlen(encoded));
    return cor_str_copy(is_read ? cor_buf_str(&text) : "");
}

static void set_entry(json_t *secret, const char *name, const struct cor_buf *text)
{
    cor_auto_buf encoded = {0};
    cor_buf_add_base64(&encoded, cor_buf_str(text), text->len);
    cor_set_str(secret, cor_buf_str(&encoded), "data", name);
}

char *cor_tls_secret_certificate_new(const json_t *secret, enum cor_slot slot)
{
    return entry_new(secret, slots[slot].certificate);
}

char *cor_tls_secret_key_new(const json_t *secret, enum cor_slot slot)
{
    return entry_new(secret, slots[slot].key);
}

char *cor_tls_secret_authorities_new(const json_t *secret)
{
    return entry_new(secret, AUTHORITIES);
}

static void renew_authorities(json_t *secret, const char *newcomer, int64_t now)
{
    cor_auto_free char *before = cor_tls_secret_authorities_new(secret);
    cor_auto(cor_certs) authorities = cor_certs_new(before);
    cor_auto_buf after = {0};
    cor_certs_add_unexpired(&after, authorities, now, KEPT_AUTHORITIES - (*newcomer != '\0'));
    cor_buf_add_str(&after, newcomer);
    set_entry(secret, AUTHORITIES, &after);
}

static void drop_next(json_t *secret)
{
    cor_unset(secret, "data", slots[COR_SLOT_NEXT].certificate);
    cor_unset(secret, "data", slots[COR_SLOT_NEXT].key);
}

void cor_tls_secret_store(json_t *secret, enum cor_slot slot, const struct cor_issued *issued,
                          int64_t now)
{
    drop_next(secret);
    set_entry(secret, slots[slot].certificate, &issued->certificate);
    set_entry(secret, slots[slot].key, &issued->key);
    renew_authorities(secret, cor_buf_str(&issued->authority), now);
}

void cor_tls_secret_promote(json_t *secret, int64_t now)
{
    json_t *data = cor_edit_object(secret, "data");
    cor_set(data, cor_get(data, slots[COR_SLOT_NEXT].certificate),
            slots[COR_SLOT_SERVED].certificate);
    cor_set(data, cor_get(data, slots[COR_SLOT_NEXT].key), slots[COR_SLOT_SERVED].key);
    drop_next(secret);
    renew_authorities(secret, "", now);
}
