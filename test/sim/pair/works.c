#include "pair/works.h"

#include "manifests.h"
#include "others.h"

#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

#include <string.h>

bool work_is_for_discovery(const json_t *work)
{
    return cor_annotation(work, HYB_DISCOVERY) || hyb_application_in(work);
}

const json_t *work_manifests(const json_t *work)
{
    if (cor_is_deleting(work) || work_is_for_discovery(work))
        return NULL;
    return cor_get(work, "spec", "workload", "manifests");
}

bool work_lists(const json_t *work, const json_t *object)
{
    cor_each (manifest, work_manifests(work)) {
        if (hyb_same_identity(manifest, object))
            return true;
    }
    return false;
}

bool work_orphans(const json_t *work, const json_t *object)
{
    const json_t *option = cor_get(work, "spec", "deleteOption");
    if (!cor_is(option, "SelectivelyOrphan", "propagationPolicy"))
        return cor_is(option, "Orphan", "propagationPolicy");
    cor_each (rule, cor_get(option, "selectivelyOrphans", "orphaningRules")) {
        if (cor_is(rule, cor_name(object), "name") &&
            cor_is(rule, kind_of(object)->plural, "resource"))
            return true;
    }
    return false;
}

bool work_adopts(const json_t *work, const json_t *object)
{
    return cor_annotation(work, AGENT_ADOPT) ||
           cor_get_bool(manifest_config(work, object), false, "updateStrategy", "serverSideApply",
                        "force");
}

const char *work_strategy(const json_t *work, const json_t *object)
{
    return cor_get_str_or(manifest_config(work, object), "Update", "updateStrategy", "type");
}

/* An AppliedManifestWork is named by a hash, a dash and its work. */
json_t *owning_works_new(const json_t *object)
{
    json_t *names = cor_object_new();
    cor_each (owner, cor_get(object, "metadata", "ownerReferences")) {
        if (cor_is_kind(owner, &kind_applied_manifest_work))
            meta_add_key(names, strchr(cor_get_str(owner, "name"), '-') + 1);
    }
    return names;
}

char *object_id_new(const json_t *object)
{
    return cor_format("%s %s/%s", cor_kind_name(object), cor_namespace(object), cor_name(object));
}
