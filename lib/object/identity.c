#include "object/identity.h"

#include "base/text.h"
#include "object/object.h"

#include <inttypes.h>
#include <stdlib.h>

char *cor_identity_new(const json_t *object)
{
    cor_auto_free char *group = cor_api_group_new(cor_get_str_or(object, "", "apiVersion"));
    return cor_format("%s/%s/%s/%s", group, cor_kind_name(object), cor_namespace(object),
                      cor_name(object));
}

/* Generated names. */

struct namer {
    size_t seed;
    json_t *taken; /* has the identity of each object with a name */
    json_t *draws; /* for each kind, namespace and prefix, how many names were drawn */
};

static char *drawn_name_new(struct namer *namer, const char *prefix, const char *series)
{
    static const char letters[] = COR_NAME_SUFFIX_LETTERS;
    int64_t draw = cor_get_int(namer->draws, 0, series);
    cor_set_int(namer->draws, draw + 1, series);

    cor_auto_buf source = {0};
    cor_buf_printf(&source, "%zu/%" PRId64 "/%s", namer->seed, draw, series);
    struct cor_sha256 hash = cor_sha256(source.data, source.len);
    hash.hex[2 * sizeof(uint64_t)] = '\0';
    uint64_t bits = strtoull(hash.hex, NULL, 16);

    struct cor_buf name = {0};
    cor_buf_add(&name, prefix, cor_utf8_prefix(prefix, COR_NAME_PREFIX_LIMIT));
    for (int i = 0; i < COR_NAME_SUFFIX_LEN; i++, bits /= sizeof letters - 1)
        cor_buf_add_char(&name, letters[bits % (sizeof letters - 1)]);
    return cor_buf_take(&name);
}

/* Returns whether the identity was free. */
static bool take_identity(struct namer *namer, const json_t *object)
{
    cor_auto_free char *identity = cor_identity_new(object);
    bool is_free = !cor_has(namer->taken, identity);
    cor_set_bool(namer->taken, true, identity);
    return is_free;
}

static void generate_name(struct namer *namer, json_t *object)
{
    const char *prefix = cor_get_str_or(object, "", "metadata", "generateName");
    cor_auto_free char *nameless = cor_identity_new(object);
    cor_auto_free char *series = cor_format("%s%s", nameless, prefix);
    do {
        cor_auto_free char *name = drawn_name_new(namer, prefix, series);
        cor_set_str(object, name, "metadata", "name");
    } while (!take_identity(namer, object));
}

void cor_generate_names(json_t *manifests, size_t seed)
{
    json_auto_t *taken = cor_object_new();
    json_auto_t *draws = cor_object_new();
    struct namer namer = {seed, taken, draws};
    cor_each (manifest, manifests)
        take_identity(&namer, manifest);
    cor_each_edit (manifest, manifests) {
        if (!*cor_name(manifest))
            generate_name(&namer, manifest);
    }
}

/* Copies of one object. */

static void inherit(json_t *later, const json_t *earlier, struct cor_path path)
{
    if (!cor_json_get(later, path))
        cor_json_put(later, cor_copy(cor_json_get(earlier, path)), path);
}

/* `kubectl apply` removes what only the earlier copy had, but not what the server assigned. */
static void keep_assigned_fields(json_t *later, const json_t *earlier)
{
    inherit(later, earlier, COR_PATH("status"));
    inherit(later, earlier, COR_PATH("metadata", "uid"));
    inherit(later, earlier, COR_PATH("metadata", "creationTimestamp"));

    int64_t generation = cor_generation(earlier);
    bool is_raised =
        generation < INT64_MAX && !cor_equal(cor_get(later, "spec"), cor_get(earlier, "spec"));
    if (generation && !cor_generation(later))
        cor_set_int(later, generation + is_raised, "metadata", "generation");
}

json_t *cor_last_copies_new(json_t *manifests)
{
    json_auto_t *by_identity = cor_object_new();
    cor_each_edit (manifest, manifests) {
        cor_auto_free char *identity = cor_identity_new(manifest);
        const json_t *earlier = cor_get(by_identity, identity);
        if (earlier)
            keep_assigned_fields(manifest, earlier);
        cor_put(by_identity, json_incref(manifest), identity);
    }

    json_t *copies = cor_array_new();
    cor_each_member (identity, manifest, by_identity)
        cor_list_add(copies, manifest);
    return copies;
}
