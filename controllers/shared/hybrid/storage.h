/* What becomes of stored data when an object is deleted. */
#ifndef CONTROLLERS_SHARED_HYBRID_STORAGE_H
#define CONTROLLERS_SHARED_HYBRID_STORAGE_H

#include <coracle/object.h>

enum hyb_storage {
    HYB_NO_CLAIMS,
    HYB_IS_CLAIM,
    HYB_LEAVES_CLAIMS, /* it makes claims that outlive it */
    HYB_TAKES_CLAIMS,  /* claims would be deleted with it */
};

/* Whether any object of that kind can have claims. Metadata is enough for this. */
bool hyb_may_have_claims(const json_t *object);

enum hyb_storage hyb_storage_of(const json_t *object);

/* What a watch must keep of the `template` at that path to tell whether it has any. */
#define HYB_STORAGE_FIELDS(template)                                                               \
    template ".apiVersion", template ".kind", template ".spec.volumeClaimTemplates.metadata.name", \
        template ".spec.storage.name", template ".spec.dataVolumeTemplates.metadata.name"

#endif
