#include "agent/internal.h"

#include <string.h>

static const json_t *references_of(const json_t *object)
{
    return cor_get(object, "metadata", "ownerReferences");
}

/* It is no controller reference, because several works may share an object. */
static json_t *reference_new(const json_t *applied)
{
    json_t *reference = hyb_ref_new(applied);
    cor_set_str(reference, cor_uid(applied), "uid");
    return reference;
}

bool agent_is_owned_by(const json_t *object, const json_t *applied)
{
    return cor_find(references_of(object), "uid", cor_uid(applied)) != NULL;
}

json_t *agent_owners_new(const json_t *object)
{
    json_t *owners = cor_array_new();
    cor_each (reference, references_of(object)) {
        if (cor_is_kind(reference, &kind_applied_manifest_work))
            cor_append(owners, reference);
    }
    return owners;
}

void agent_set_owner(json_t *object, const json_t *applied, bool is_owner)
{
    if (agent_is_owned_by(object, applied) == is_owner)
        return;
    json_auto_t *before = cor_copy(references_of(object));
    cor_unset(object, "metadata", "ownerReferences");
    cor_each (reference, before) {
        if (!cor_is(reference, cor_uid(applied), "uid"))
            cor_append(object, reference, "metadata", "ownerReferences");
    }
    if (is_owner)
        cor_push(object, reference_new(applied), "metadata", "ownerReferences");
}

bool agent_is_own_manager(const char *field_manager)
{
    return strncmp(field_manager, AGENT_FIELD_MANAGER, strlen(AGENT_FIELD_MANAGER)) == 0;
}

/* An object that is to outlive its work has no owner, and is known by its field managers. */
bool agent_has_written(const json_t *live)
{
    cor_each (entry, cor_get(live, "metadata", "managedFields")) {
        if (agent_is_own_manager(cor_get_str_or(entry, "", "manager")))
            return true;
    }
    json_auto_t *owners = agent_owners_new(live);
    return cor_len(owners) > 0;
}
