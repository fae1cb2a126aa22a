/* How far a claim can be shared: by its access modes, and by whether its volume is attached. */
#include "shared/claims/claims.h"

#include "meta/values.h"

#include <string.h>

static const json_t *named(const struct cor_view *view, const struct cor_kind *kind,
                           const char *name)
{
    return name && cor_view_shows(view, kind) ? cor_view_get(view, kind, (struct cor_key){"", name})
                                              : NULL;
}

const json_t *vol_volume_of(const struct cor_view *view, const json_t *claim)
{
    return named(view, &cor_kind_persistent_volume, cor_get_str(claim, "spec", "volumeName"));
}

/* Classes. */

static void index_default_class(const json_t *class, json_t *values)
{
    if (cor_str_equal(cor_annotation(class, VOL_DEFAULT_CLASS_ANNOTATION), "true") ||
        cor_str_equal(cor_annotation(class, VOL_BETA_DEFAULT_CLASS_ANNOTATION), "true"))
        cor_push(values, cor_str_new(""));
}

const struct cor_index vol_default_classes = {.compute = index_default_class};

/* Of several, Kubernetes takes the newest, and of those the first by name. */
static const json_t *default_class(const struct cor_view *view)
{
    if (!cor_view_shows(view, &cor_kind_storage_class))
        return NULL;
    const json_t *newest = NULL;
    cor_each (class, cor_view_find(view, &cor_kind_storage_class, &vol_default_classes, "", "")) {
        if (!newest || vol_compare_creation(class, newest) > 0)
            newest = class;
    }
    return newest;
}

/* A claim that names no class, not even "", gets the default one for as long as it is unbound. */
static const json_t *class_of(const struct cor_view *view, const json_t *claim)
{
    const char *name = cor_annotation(claim, VOL_BETA_CLASS_ANNOTATION)
                           ?: cor_get_str(claim, "spec", "storageClassName");
    if (name || meta_get_nonempty(claim, "spec", "volumeName"))
        return named(view, &cor_kind_storage_class, name);
    return default_class(view);
}

/* Volume plugins. */

/* What serves a volume. */
struct plugin {
    const char *driver; /* its CSI driver, whose CSIDriver object has the last word; or NULL */
    bool attaches;      /* if there is no such object */
};

/*
 * The in-tree plugins that attach, or that Kubernetes migrates to a CSI driver. The others, such as
 * nfs, local and hostPath, only mount. VOL_VOLUMES must keep each `source`.
 */
static const struct {
    const char *source; /* the member of a PersistentVolume's spec */
    const char *provisioner;
    struct plugin plugin;
} in_tree[] = {
    {"awsElasticBlockStore", "kubernetes.io/aws-ebs", {"ebs.csi.aws.com", true}},
    {"azureDisk", "kubernetes.io/azure-disk", {"disk.csi.azure.com", true}},
    {"azureFile", "kubernetes.io/azure-file", {"file.csi.azure.com", false}},
    {"cinder", "kubernetes.io/cinder", {"cinder.csi.openstack.org", true}},
    {"fc", "kubernetes.io/fc", {NULL, true}},
    {"gcePersistentDisk", "kubernetes.io/gce-pd", {"pd.csi.storage.gke.io", true}},
    {"iscsi", "kubernetes.io/iscsi", {NULL, true}},
    {"portworxVolume", "kubernetes.io/portworx-volume", {"pxd.portworx.com", false}},
    {"rbd", "kubernetes.io/rbd", {NULL, true}},
    {"vsphereVolume", "kubernetes.io/vsphere-volume", {"csi.vsphere.vmware.com", true}},
};

/*
 * A class does not say whether its provisioner is a CSI driver, so we go by the name. A driver's
 * has no slash, unlike "rancher.io/local-path". It should be a domain, unlike "nfs-client", though
 * some old ones are such as "csi-rbdplugin".
 */
static bool looks_like_csi_driver(const char *provisioner)
{
    return provisioner && !strchr(provisioner, '/') &&
           (strchr(provisioner, '.') || strstr(provisioner, "csi"));
}

/*
 * `name` is the CSI driver of `volume` or, if `volume` is NULL, the provisioner of the class.
 * Kubernetes attaches the volumes of a driver that has no CSIDriver, but only a view that shows
 * those objects can tell that it has none.
 */
static struct plugin plugin_of(const struct cor_view *view, const json_t *volume, const char *name)
{
    for (size_t i = 0; i < COR_COUNT(in_tree); i++) {
        if (volume ? cor_has(volume, "spec", in_tree[i].source)
                   : cor_str_equal(name, in_tree[i].provisioner))
            return in_tree[i].plugin;
    }
    bool is_csi = volume ? name != NULL : looks_like_csi_driver(name);
    return (struct plugin){name, is_csi && cor_view_shows(view, &cor_kind_csi_driver)};
}

static bool attaches(const struct cor_view *view, struct plugin plugin)
{
    const json_t *driver = named(view, &cor_kind_csi_driver, plugin.driver);
    return driver ? cor_get_bool(driver, true, "spec", "attachRequired") : plugin.attaches;
}

/* Sharing. */

static bool has_mode(const json_t *object, const char *wanted)
{
    return meta_contains(cor_get(object, "spec", "accessModes"), wanted);
}

static bool is_read_only(const json_t *object)
{
    return has_mode(object, "ReadOnlyMany") && !has_mode(object, "ReadWriteOnce") &&
           !has_mode(object, "ReadWriteOncePod");
}

struct vol_sharing vol_sharing_of(const struct cor_view *view, const json_t *claim,
                                  const char *exclusive_drivers)
{
    if (!claim || cor_is_deleting(claim))
        return (struct vol_sharing){.limit = VOL_SHARED};

    const json_t *volume = vol_volume_of(view, claim);
    const json_t *modes = volume ?: claim;
    const char *driver = volume ? cor_get_str(volume, "spec", "csi", "driver")
                                : cor_get_str(class_of(view, claim), "provisioner");
    json_auto_t *exclusive = meta_items_new(exclusive_drivers);
    struct vol_sharing sharing = {
        .is_strict = cor_has(exclusive, driver),
        .frees_readers = has_mode(modes, "ReadOnlyMany"),
        .only_warns = cor_str_equal(cor_label(claim, VOL_ADMISSION_LABEL), "disabled"),
    };
    if (has_mode(claim, "ReadWriteOncePod")) {
        sharing.limit = VOL_ONE_POD;
    } else if (has_mode(modes, "ReadWriteMany") || cor_str_equal(driver, "csi-cephfs")) {
        sharing.limit = VOL_SHARED;
    } else if (sharing.is_strict) {
        sharing.limit = VOL_ONE_NODE;
    } else if (is_read_only(modes)) {
        sharing.limit = VOL_READ_ONLY;
    } else if (attaches(view, plugin_of(view, volume, driver))) {
        /* A workload is refused on the word of a CSIDriver, and not on what we have inferred. */
        sharing.limit = VOL_ONE_NODE;
        sharing.only_warns |= !named(view, &cor_kind_csi_driver, driver);
    }
    return sharing;
}
