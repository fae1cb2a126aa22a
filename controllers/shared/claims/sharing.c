#include "shared/claims/sharing.h"

#include "meta/values.h"
#include "tkestack/kinds.h"

static const json_t *named(const struct cor_view *view, const struct cor_kind *kind,
                           const char *name)
{
    return name && cor_view_shows(view, kind) ? cor_view_get(view, kind, (struct cor_key){"", name})
                                              : NULL;
}

const json_t *vol_volume_of(const struct cor_view *view, const json_t *claim)
{
    return named(view, &kind_persistent_volume, cor_get_str(claim, "spec", "volumeName"));
}

static const char *driver_of(const struct cor_view *view, const json_t *claim, const json_t *volume)
{
    if (volume)
        return cor_get_str(volume, "spec", "csi", "driver");
    const char *class = cor_get_str(claim, "spec", "storageClassName");
    return cor_get_str(named(view, &kind_storage_class, class), "provisioner");
}

static bool has_mode(const json_t *object, const char *wanted)
{
    return meta_contains(cor_get(object, "spec", "accessModes"), wanted);
}

static bool attaches(const struct cor_view *view, const char *name)
{
    const json_t *driver = named(view, &kind_csi_driver, name);
    return driver && cor_get_bool(driver, true, "spec", "attachRequired");
}

struct vol_sharing vol_sharing_of(const struct cor_view *view, const json_t *claim,
                                  const char *exclusive_drivers)
{
    if (!claim || cor_is_deleting(claim))
        return (struct vol_sharing){.limit = VOL_SHARED};

    const json_t *volume = vol_volume_of(view, claim);
    const json_t *modes = volume ?: claim;
    const char *driver = driver_of(view, claim, volume);
    json_auto_t *exclusive = meta_items_new(exclusive_drivers);
    struct vol_sharing sharing = {
        .is_strict = cor_has(exclusive, driver),
        .frees_readers = has_mode(modes, "ReadOnlyMany"),
        .only_warns = cor_str_equal(cor_label(claim, VOL_ADMISSION_LABEL), "disabled"),
    };
    if (has_mode(claim, "ReadWriteOncePod"))
        sharing.limit = VOL_ONE_POD;
    else if (has_mode(modes, "ReadWriteMany") || cor_str_equal(driver, "csi-cephfs"))
        sharing.limit = VOL_SHARED;
    else if (!sharing.is_strict && sharing.frees_readers && !has_mode(modes, "ReadWriteOnce") &&
             !has_mode(modes, "ReadWriteOncePod"))
        sharing.limit = VOL_READ_ONLY;
    else
        sharing.limit = sharing.is_strict || attaches(view, driver) ? VOL_ONE_NODE : VOL_SHARED;
    return sharing;
}
