#include "shared/hybrid/marks.h"

#include "hybrid/keys.h"
#include "meta/values.h"
#include "shared/hybrid/names.h"

#include <coracle/names.h>

const struct cor_index hyb_index_host = {
    .field = ANNOTATION_FIELD(HYB_HOSTING),
    .spans_namespaces = true,
};

void hyb_mark(json_t *object, const json_t *hdpl)
{
    const char *name = cor_name(hdpl);
    cor_auto_free char *label =
        cor_is_label_value(name) ? cor_str_copy(name) : hyb_hashed_name_new(name);
    cor_auto_free char *key = hyb_key_new(hdpl);
    cor_set_label(object, HYB_CONTROLLED_BY, HYB_CONTROLLER);
    cor_set_label(object, HYB_HOSTING, label);
    cor_set_annotation(object, HYB_HOSTING, key);
}

const char *hyb_host_of(const json_t *object)
{
    bool has_labels = cor_str_equal(cor_label(object, HYB_CONTROLLED_BY), HYB_CONTROLLER) &&
                      cor_label(object, HYB_HOSTING);
    return has_labels ? cor_annotation(object, HYB_HOSTING) : NULL;
}

bool hyb_is_marked_by(const json_t *object, const json_t *hdpl)
{
    cor_auto_free char *key = hyb_key_new(hdpl);
    return cor_str_equal(hyb_host_of(object), key);
}

bool hyb_is_from_agent(const json_t *object)
{
    return cor_annotation(object, HYB_HOSTING_DEPLOYABLE) ||
           cor_annotation(object, HYB_HOSTING_MANIFEST_WORK) ||
           cor_find(cor_get(object, "metadata", "ownerReferences"), "kind", "AppliedManifestWork");
}
