#include "cluster/crd.h"

#include <coracle/kinds.h>

#define PRESERVES "x-kubernetes-preserve-unknown-fields"

const struct cor_watch cor_crd_watch = {
    .kind = &cor_kind_custom_resource_definition,
    .fields = COR_STRINGS("spec.versions.name", "spec.versions.served", "spec.versions.storage",
                          "spec.versions.schema.openAPIV3Schema.properties.status",
                          "status.conditions.status"), /* to see it become Established */
};

char *cor_crd_name_new(const struct cor_kind *kind)
{
    return cor_format("%s.%s", kind->plural, kind->group);
}

const char *cor_crd_storage_version(const json_t *crd)
{
    cor_each (version, cor_get(crd, "spec", "versions")) {
        if (cor_get_bool(version, false, "storage"))
            return cor_get_str(version, "name");
    }
    return NULL;
}

bool cor_crd_keeps_status_field(const json_t *crd, const char *version, const char *field)
{
    const json_t *served = cor_find(cor_get(crd, "spec", "versions"), "name", version);
    const json_t *status = cor_get(served, "schema", "openAPIV3Schema", "properties", "status");
    return cor_has(status, "properties", field) || cor_get_bool(status, false, PRESERVES);
}
