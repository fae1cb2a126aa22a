/* How far a claim can be shared, by its access modes and its driver. */
#ifndef CONTROLLERS_SHARED_CLAIMS_SHARING_H
#define CONTROLLERS_SHARED_CLAIMS_SHARING_H

#include <coracle/view.h>

/* The drivers that are held to one writer, unless a flag names others. */
#define VOL_EXCLUSIVE_DRIVERS "csi-rbd,csi-tencent-cloud-cbs"

enum vol_limit {
    VOL_SHARED, /* or not known to be otherwise */
    VOL_ONE_POD,
    VOL_ONE_NODE,
    VOL_READ_ONLY,
};

struct vol_sharing {
    enum vol_limit limit;
    bool is_strict;     /* two writers are denied, and not just warned of */
    bool frees_readers; /* the limit of one node binds only writers */
    bool only_warns;
};

/* `claim` may be NULL, and so may `exclusive_drivers`, which has commas between its names. */
struct vol_sharing vol_sharing_of(const struct cor_view *view, const json_t *claim,
                                  const char *exclusive_drivers);

/* The PersistentVolume that `claim` is bound to, or NULL. */
const json_t *vol_volume_of(const struct cor_view *view, const json_t *claim);

#endif
