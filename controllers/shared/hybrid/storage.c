/* What becomes of stored data when an object is deleted. */
#include "coracle/appservice.h"
#include "shared/hybrid/hybrid.h"

/* A kind whose objects are claims, or can have some. */
struct holder {
    const struct cor_kind *kind;
    const char *list; /* in the spec, of the claims that it makes; NULL if it needs none */
    enum hyb_storage storage;
};

static const struct holder *holder_of(const json_t *object)
{
    static const struct holder holders[] = {
        {&cor_kind_persistent_volume_claim, NULL, HYB_IS_CLAIM},
        {&kind_stateful_set, "volumeClaimTemplates", HYB_LEAVES_CLAIMS},
        {&kind_app_service, "storage", HYB_LEAVES_CLAIMS},
        {&kind_virtual_machine, "dataVolumeTemplates", HYB_TAKES_CLAIMS},
        {&cor_kind_namespace, NULL, HYB_TAKES_CLAIMS},
    };
    for (size_t i = 0; i < COR_COUNT(holders); i++) {
        if (cor_is_kind(object, holders[i].kind))
            return &holders[i];
    }
    return NULL;
}

bool hyb_may_have_claims(const json_t *object)
{
    return holder_of(object) != NULL;
}

enum hyb_storage hyb_storage_of(const json_t *object)
{
    const struct holder *holder = holder_of(object);
    if (!holder || (holder->list && cor_len(cor_get(object, "spec", holder->list)) == 0))
        return HYB_NO_CLAIMS;
    if (cor_is(object, "Delete", "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"))
        return HYB_TAKES_CLAIMS;
    return holder->storage;
}
