#include "cli/plan/mask.h"

#include "base/text.h"
#include "base/vec.h"

#include <coracle/object.h>

#include <stdlib.h>

/* A member to hide. */
struct spot {
    json_t *mapping;
    char *key;
    struct cor_sha256 identity; /* of the Secret's name, the key and the value */
};

static void add_spot(struct cor_vec *spots, const json_t *object, json_t *mapping, const char *key)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "%s/%s/%s/", cor_namespace(object), cor_name(object), key);
    cor_json_write(&text, cor_get(mapping, key));

    struct spot *spot = cor_alloc(sizeof *spot);
    *spot = (struct spot){mapping, cor_str_copy(key), cor_sha256(text.data, text.len)};
    cor_vec_push(spots, spot);
}

/* A template is not validated, so its data may have any type. */
static void add_data(struct cor_vec *spots, json_t *secret, const char *field)
{
    json_t *data = cor_edit(secret, field);
    if (data && !cor_as_object(data))
        add_spot(spots, secret, secret, field);
    cor_each_member (key, value, data) {
        if (cor_has(value))
            add_spot(spots, secret, data, key);
    }
}

/* A weak password can be found from its hash. */
static bool is_revealing(const char *annotation, bool is_on_secret)
{
    return cor_str_equal(annotation, COR_LAST_APPLIED_ANNOTATION) ||
           (is_on_secret && (cor_ends_with(annotation, "-hash") ||
                             cor_ends_with(annotation, "token-secret.value")));
}

static void find_spots(struct cor_vec *spots, json_t *json)
{
    bool is_secret = cor_is(json, "Secret", "kind");
    json_t *annotations = cor_edit(json, "metadata", "annotations");
    cor_each_member (key, value, annotations) {
        if (cor_as_str(value) && is_revealing(key, is_secret))
            add_spot(spots, json, annotations, key);
    }

    cor_each_member (key, value, json) {
        if (is_secret && cor_is_among(key, COR_STRINGS("data", "stringData")))
            add_data(spots, json, key);
        else
            find_spots(spots, cor_edit(json, key));
    }
    cor_each_edit (item, json)
        find_spots(spots, item);
}

static json_t *identities_new(const struct cor_vec *spots)
{
    json_t *identities = cor_object_new();
    cor_vec_each (const struct spot, spot, spots)
        cor_set_bool(identities, true, spot->identity.hex);
    return identities;
}

/* Consumes the spots. */
static void cover(struct cor_vec *spots, const json_t *unchanged, const char *changed_mask)
{
    cor_vec_each (struct spot, spot, spots) {
        const char *mask = cor_has(unchanged, spot->identity.hex) ? "***" : changed_mask;
        cor_set_str(spot->mapping, mask, spot->key);
        free(spot->key);
        free(spot);
    }
}

void cor_mask_secrets(json_t *before, json_t *after)
{
    cor_auto_vec old = {0};
    cor_auto_vec new = {0};
    find_spots(&old, before);
    find_spots(&new, after);
    json_auto_t *in_old = identities_new(&old);
    json_auto_t *in_new = identities_new(&new);
    cover(&old, in_new, after ? "*** (before)" : "***");
    cover(&new, in_old, before ? "*** (after)" : "***");
}
