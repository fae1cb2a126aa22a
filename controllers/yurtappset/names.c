#include "yurtappset/names.h"

#include "builtin/kinds.h"
#include "openyurt/yurtappset.h"

#include <string.h>

enum {
    NAME_LIMIT = 253,
    HASH_LEN = 5,
    PREFIX_LIMIT = 63 - HASH_LEN,

    /* It leaves room for the StatefulSet's own hash in the revision label of its pods. */
    STATEFUL_SET_PREFIX_LIMIT = 52 - HASH_LEN,
};

static char *prefix_new(const struct yas_set *set, const char *pool)
{
    const char *name = cor_name(set->object);
    struct cor_buf prefix = {0};
    if (strlen(name) + strlen(pool) + strlen("--") <= NAME_LIMIT)
        cor_buf_printf(&prefix, "%s-%s-", name, pool);
    else
        cor_buf_printf(&prefix, "%.*s-", yas_stem_len(set, NAME_LIMIT - 1), name);

    if (cor_kind_equal(set->kind, &kind_stateful_set)) {
        cor_buf_truncate(&prefix, STATEFUL_SET_PREFIX_LIMIT);
        for (char *dot; (dot = strchr(prefix.data, '.'));)
            *dot = '-'; /* Its pods' names are host names. */
    }
    return cor_buf_take(&prefix);
}

static struct cor_sha256 hash_of(const struct yas_set *set, const char *pool, unsigned collisions)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "%s/%s/%s", cor_name(set->object), pool, set->kind->name);
    if (collisions > 0)
        cor_buf_printf(&text, "/%u", collisions);
    return cor_sha256(text.data, text.len);
}

/* The garbage collector takes a moment to delete the workloads of a set that was made anew. */
static bool is_about_to_go(const json_t *holder, const struct yas_set *set)
{
    const json_t *owner = cor_controller_of(holder);
    return cor_is_deleting(holder) || (cor_is_kind(owner, &kind_yurt_app_set) &&
                                       cor_is(owner, cor_name(set->object), "name") &&
                                       !cor_is_controlled_by(holder, set->object));
}

bool yas_name_workload(const struct cor_view *view, const struct yas_set *set, const char *pool,
                       json_t *workload)
{
    /* The server ignores this beside a name. Every release has stored it. */
    cor_auto_free char *prefix = prefix_new(set, pool);
    cor_set_str(workload, prefix, "metadata", "generateName");

    for (unsigned collisions = 0;; collisions++) {
        cor_auto_free char *name = cor_format("%.*s%.*s", PREFIX_LIMIT, prefix, HASH_LEN,
                                              hash_of(set, pool, collisions).hex);
        cor_set_str(workload, name, "metadata", "name");
        const json_t *holder = cor_view_get(view, set->kind, cor_key_of(workload));
        if (!holder || is_about_to_go(holder, set))
            return !holder;
    }
}
