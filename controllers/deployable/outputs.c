#include "deployable/outputs.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "shared/hybrid/lookup.h"
#include "shared/hybrid/names.h"
#include "shared/hybrid/settings.h"
#include "shared/hybrid/wrappers.h"

#include <string.h>

const struct cor_index dpl_index_output = {.field = "metadata.labels[" HYB_OUTPUT_OF "]"};

static int compare_refs(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str(a, "name"), cor_get_str(b, "name"))
               ?: strcmp(cor_kind_name(a), cor_kind_name(b));
}

/* The label holds a name alone, which the hdpls of other namespaces may have too. */
static void add_outputs(json_t *refs, const struct dpl_pass *pass, const struct cor_kind *kind,
                        const char *ns)
{
    const json_t *hdpl = pass->hdpl;
    cor_each (object, hyb_find(pass->view, kind, &dpl_index_output, ns, cor_name(hdpl))) {
        cor_auto_free char *key = hyb_key_new(hdpl);
        if (cor_str_equal(ns, cor_namespace(hdpl)) ||
            cor_str_equal(cor_annotation(object, HYB_OUTPUT_OF), key))
            cor_push(refs, hyb_ref_new(object));
    }
}

static void add_hub_outputs(json_t *refs, const struct dpl_pass *pass, const char *ns)
{
    const char *const *names = COR_STRINGS("ConfigMap", "Secret", "Endpoints");
    const struct cor_kind *kind;
    for (size_t i = 0; (kind = hyb_listed_kind_at(pass->view, i)); i++) {
        if (!*kind->group && cor_is_among(kind->name, names))
            add_outputs(refs, pass, kind, ns);
    }
}

json_t *dpl_outputs_new(const struct dpl_pass *pass, const struct dpl_target *target)
{
    json_auto_t *refs = cor_array_new();
    if (target->is_remote) {
        hyb_each_wrapper_kind (kind)
            add_outputs(refs, pass, kind, target->ns);
    } else {
        add_hub_outputs(refs, pass, target->ns);
    }
    cor_list_sort(refs, compare_refs);
    return cor_len(refs) > 0 ? cor_take(&refs) : NULL;
}
