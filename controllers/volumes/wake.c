#include "volumes/internal.h"

#include "shared/claims/users.h"
#include "shared/claims/watches.h"

#include <ctype.h>
#include <string.h>

static void add_stem(const json_t *claim, json_t *values)
{
    const char *name = cor_name(claim);
    cor_auto_free char *stem = vol_claim_stem_new(name);
    if (isdigit((unsigned char)name[strlen(stem)]))
        cor_push(values, cor_str_new(stem));
}

const struct cor_index vol_claims_by_stem = {.compute = add_stem};
const struct cor_index vol_claims_by_volume = {"spec.volumeName", .spans_namespaces = true};
const struct cor_index vol_claims_by_class = {"spec.storageClassName", .spans_namespaces = true};
const struct cor_index vol_volumes_by_driver = {.field = "spec.csi.driver"};
const struct cor_index vol_classes_by_driver = {.field = "provisioner"};

struct relay {
    const struct cor_view *view;
    struct cor_wakeups *wakeups;
    cor_map_fn *map;
};

static void pass_on(void *arg, const json_t *object)
{
    const struct relay *relay = arg;
    relay->map(relay->view, object, relay->wakeups);
}

/* Maps each object that `index` files under `key`, as if it had changed. */
static void wake_through(const struct cor_view *view, const struct cor_kind *kind,
                         const struct cor_index *index, struct cor_key key, cor_map_fn *map,
                         struct cor_wakeups *wakeups)
{
    cor_view_visit(view, kind, index, key.ns, key.name, pass_on,
                   &(struct relay){view, wakeups, map});
}

void vol_wake_namesake(const struct cor_view *view, const json_t *object,
                       struct cor_wakeups *wakeups)
{
    (void)view;
    cor_wake(wakeups, cor_key_of(object));
}

static void wake_claims(const struct cor_view *view, const struct cor_index *index,
                        struct cor_key key, struct cor_wakeups *wakeups)
{
    wake_through(view, &kind_persistent_volume_claim, index, key, vol_wake_namesake, wakeups);
}

void vol_wake_for_pod(const struct cor_view *view, const json_t *pod, struct cor_wakeups *wakeups)
{
    (void)view;
    json_auto_t *claims = vol_pod_claims_new(pod);
    cor_each (claim, claims)
        cor_wake(wakeups, (struct cor_key){cor_namespace(pod), cor_as_str(claim)});
}

/* The pods under a workload change their root when it comes, goes or is adopted. */
static void wake_for_members(const struct cor_view *view, const json_t *workload,
                             struct cor_wakeups *wakeups)
{
    struct cor_key owner = {cor_namespace(workload), cor_uid(workload)};
    if (cor_is_kind(workload, &kind_deployment))
        wake_through(view, &kind_replica_set, &vol_by_owner, owner, wake_for_members, wakeups);
    else
        wake_through(view, &kind_pod, &vol_by_owner, owner, vol_wake_for_pod, wakeups);
}

void vol_wake_for_workload(const struct cor_view *view, const json_t *workload,
                           struct cor_wakeups *wakeups)
{
    const char *ns = cor_namespace(workload);
    cor_auto_free struct vol_uses *uses = vol_named_uses_new(workload);
    for (size_t i = 0; i < uses->len; i++)
        cor_wake(wakeups, (struct cor_key){ns, uses->items[i].claim});

    json_auto_t *stems = vol_workload_stems_new(workload);
    cor_each (stem, stems)
        wake_claims(view, &vol_claims_by_stem, (struct cor_key){ns, cor_as_str(stem)}, wakeups);
    wake_for_members(view, workload, wakeups);
}

void vol_wake_for_volume(const struct cor_view *view, const json_t *volume,
                         struct cor_wakeups *wakeups)
{
    wake_claims(view, &vol_claims_by_volume, cor_key_of(volume), wakeups);
}

void vol_wake_for_attachment(const struct cor_view *view, const json_t *attachment,
                             struct cor_wakeups *wakeups)
{
    const char *volume = cor_get_str(attachment, "spec", "source", "persistentVolumeName");
    if (volume)
        wake_claims(view, &vol_claims_by_volume, (struct cor_key){"", volume}, wakeups);
}

void vol_wake_for_class(const struct cor_view *view, const json_t *class,
                        struct cor_wakeups *wakeups)
{
    wake_claims(view, &vol_claims_by_class, cor_key_of(class), wakeups);
}

void vol_wake_for_driver(const struct cor_view *view, const json_t *driver,
                         struct cor_wakeups *wakeups)
{
    struct cor_key key = cor_key_of(driver);
    wake_through(view, &kind_persistent_volume, &vol_volumes_by_driver, key, vol_wake_for_volume,
                 wakeups);
    wake_through(view, &kind_storage_class, &vol_classes_by_driver, key, vol_wake_for_class,
                 wakeups);
}
