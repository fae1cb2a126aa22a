/* Hides Secret data in what `plan` prints. */
#include "cli/plan/output.h"

#include "base/text.h"

#include <coracle/children.h>

#include <stdlib.h>

/* A member to hide. */
struct member {
    json_t *mapping;
    char *key;
    struct cor_sha256 identity; /* of the Secret's name, the key and the value */
};

static void add_member(struct cor_vec *members, const json_t *object, json_t *mapping,
                       const char *key)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "%s/%s/%s/", cor_namespace(object), cor_name(object), key);
    cor_json_write(&text, cor_get(mapping, key));

    struct member *member = cor_alloc(sizeof *member);
    *member = (struct member){mapping, cor_str_copy(key), cor_sha256(text.data, text.len)};
    cor_vec_push(members, member);
}

/* A template is not validated, so its data may have any type. */
static void add_data(struct cor_vec *members, json_t *secret, const char *field)
{
    json_t *data = cor_edit(secret, field);
    if (data && !cor_as_object(data))
        add_member(members, secret, secret, field);
    cor_each_member (key, value, data) {
        if (cor_has(value))
            add_member(members, secret, data, key);
    }
}

/*
 * Whether an annotation holds a copy or a hash of a Secret's data. A weak password can be found
 * from its hash. The first two are masked on any object, since it may have a Secret inside it.
 */
static bool is_revealing(const char *annotation, bool is_on_secret)
{
    return cor_str_equal(annotation, COR_LAST_APPLIED_ANNOTATION) ||
           cor_str_equal(annotation, COR_ADMITTED_ANNOTATION) ||
           (is_on_secret && (cor_ends_with(annotation, "-hash") ||
                             cor_ends_with(annotation, "token-secret.value")));
}

static void find_members(struct cor_vec *members, json_t *json)
{
    bool is_secret = cor_is(json, "Secret", "kind");
    json_t *annotations = cor_edit(json, "metadata", "annotations");
    cor_each_member (key, value, annotations) {
        if (cor_as_str(value) && is_revealing(key, is_secret))
            add_member(members, json, annotations, key);
    }

    cor_each_member (key, value, json) {
        if (is_secret && cor_is_among(key, COR_STRINGS("data", "stringData")))
            add_data(members, json, key);
        else
            find_members(members, cor_edit(json, key));
    }
    cor_each_edit (item, json)
        find_members(members, item);
}

static json_t *identities_new(const struct cor_vec *members)
{
    json_t *identities = cor_object_new();
    cor_vec_each (const struct member, member, members)
        cor_set_bool(identities, true, member->identity.hex);
    return identities;
}

/* Frees the members too. */
static void mask_members(struct cor_vec *members, const json_t *unchanged, const char *changed_mask)
{
    cor_vec_each (struct member, member, members) {
        const char *mask = cor_has(unchanged, member->identity.hex) ? "***" : changed_mask;
        cor_set_str(member->mapping, mask, member->key);
        free(member->key);
        free(member);
    }
}

void cor_mask_secrets(json_t *before, json_t *after)
{
    cor_auto_vec old = {0};
    cor_auto_vec new = {0};
    find_members(&old, before);
    find_members(&new, after);
    json_auto_t *in_old = identities_new(&old);
    json_auto_t *in_new = identities_new(&new);
    mask_members(&old, in_new, after ? "*** (before)" : "***");
    mask_members(&new, in_old, before ? "*** (after)" : "***");
}
