#include "meta/crd.h"

#include <assert.h>
#include <string.h>

const struct crd *crd_of(const json_t *object)
{
    for (const struct crd *crd = shipped_crds; crd->api_version; crd++) {
        if (cor_is(object, crd->kind, "kind") && cor_is(object, crd->api_version, "apiVersion"))
            return crd;
    }
    return NULL;
}

static bool is_newest_of(const struct crd *crd, const struct cor_kind *kind)
{
    if (strcmp(crd->kind, kind->name) != 0)
        return false;
    cor_auto_free char *api_version = cor_api_version_new(kind->group, kind->versions[0]);
    return strcmp(crd->api_version, api_version) == 0;
}

const struct schema *crd_schema(const struct cor_kind *kind)
{
    const struct crd *crd = shipped_crds;
    while (crd->api_version && !is_newest_of(crd, kind))
        crd++;
    assert(crd->schema);
    return crd->schema;
}

/* The server stores such a string, but a reconciler would read it as absent. */
static void refuse_nul(const json_t *json, const struct field_path *path,
                       const struct fault_handler *handler)
{
    if (cor_type_of(json) == COR_STRING && !cor_as_str(json))
        fault_report(handler, path, "must not hold a NUL character");
    cor_each (element, json)
        refuse_nul(element, PATH_ELEMENT(path, cor_index_of(element)), handler);
    cor_each_member (key, value, json)
        refuse_nul(value, PATH_FIELD(path, key), handler);
}

json_t *crd_validated_new(const struct cor_kind *kind, const json_t *object, struct cor_error *err)
{
    const struct schema *schema = crd_schema(kind);
    struct cor_error first;
    struct fault_handler handler = fault_keep_first(&first);
    json_auto_t *copy = cor_object_new();
    cor_set(copy, cor_get(object, "metadata", "name"), "metadata", "name");
    cor_set(copy, cor_get(object, "spec"), "spec");

    schema_prune(schema, copy, NULL, NULL, &handler);
    schema_default(schema_member(schema, "spec"), cor_edit(copy, "spec"));
    refuse_nul(copy, NULL, &handler);
    schema_check(schema, copy, NULL, NULL, &handler);
    if (first.code == COR_OK)
        return cor_take(&copy);
    *err = first;
    return NULL;
}
