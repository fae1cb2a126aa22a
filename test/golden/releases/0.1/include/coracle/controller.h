/*
 * A controller: one constant declaration of what it watches, what it writes, and two pure
 * functions. Informers, queues and permissions all follow from it.
 */
#ifndef CORACLE_CONTROLLER_H
#define CORACLE_CONTROLLER_H

#include <coracle/admission.h>
#include <coracle/flag.h>
#include <coracle/meter.h>
#include <coracle/plan.h>
#include <coracle/poll.h>

/* With the value "true" on a primary object, the runtime leaves that key alone. */
#define COR_SUSPEND_ANNOTATION "coracle.dev/suspend"

/* What a controller may do to a kind, besides listing and watching it. */
enum cor_access {
    COR_READ = 1 << 0,
    COR_CREATE = 1 << 1,
    COR_UPDATE = 1 << 2,
    COR_DELETE = 1 << 3,
    COR_UPDATE_STATUS = 1 << 4,
};

/* The keys that a change wakes. */
struct cor_wakeups;

/* Gives the primary object at `key` a pass, whether it exists or not. It copies the key. */
void cor_wake(struct cor_wakeups *wakeups, struct cor_key key);

/* Names the primary objects that `object` concerns. It sees the old and the new form in turn. */
typedef void cor_map_fn(const struct cor_view *view, const json_t *object,
                        struct cor_wakeups *wakeups);

/* A controller's use of one kind. */
struct cor_watch {
    const struct cor_kind *kind;
    const char *selector; /* as `kubectl -l` takes it; NULL for every object */
    unsigned access;      /* of enum cor_access */

    /*
     * The fields to keep, besides name, namespace, UID, resource version, creation and deletion
     * time, labels and owner references. A change to anything else wakes nobody.
     *
     *     "spec.replicas"                   one member, whole
     *     "status.conditions.type"          lists are passed through: that member of each element
     *     "metadata.annotations[a.io/b]"    a key with dots in it
     *     "!spec.template"                  an exception to a shorter path
     *     "*"                               everything but metadata.managedFields
     *
     * If every field is under `metadata`, the server is asked to send nothing else.
     */
    const char *const *fields;
    const struct cor_index *const *indexes; /* see COR_INDEXES() */

    /*
     * A selector that the server cannot apply: an object with none of these fields is dropped as it
     * arrives, and counts as absent. They are plain paths as above, and are kept. NULL for none.
     */
    const char *const *only_with;

    bool is_owned;             /* a change wakes the primary object that controls this one */
    const char *names_primary; /* a field whose value names a primary object in its namespace */
    cor_map_fn *map_orphan;    /* for the new form of an object that has no controller */
    cor_map_fn *map;           /* for every object */

    /*
     * For the primary: one of its indexes, whose values name others of its kind and namespace. A
     * change wakes those that name the object, and all whose cor_view_cycle() it alters.
     */
    const struct cor_index *depends_on;

    /* Every new resource version is a change, for objects that are read whole when needed. */
    bool wakes_on_any_write;

    /* It is watched in every namespace, even if only the primary objects of some are ours. */
    bool is_cluster_wide;

    /* The controller also runs while this kind is unserved or refused: see cor_view_state(). */
    bool is_optional;

    COR_RESERVED(6);
};

#define COR_INDEXES(...) ((const struct cor_index *const[]){__VA_ARGS__, NULL})
#define COR_WATCHES(...) ((const struct cor_watch *const[]){__VA_ARGS__, NULL})

/* What a controller's `configure` adds to. All that it lends lives as long as the controller. */
struct cor_setup;

/* As cor_view_setting(). */
const char *cor_setup_setting(const struct cor_setup *setup, const char *name);

/*
 * A kind that is known by name alone. Offline and in RBAC it is taken for a v1, and for namespaced
 * unless it is one of Kubernetes' own cluster-scoped kinds.
 */
const struct cor_kind *cor_setup_kind(struct cor_setup *setup, const char *group, const char *name);

/* Declares a copy of `watch`, unless its kind is declared already. */
void cor_setup_watch(struct cor_setup *setup, const struct cor_watch *watch);

struct cor_controller {
    const char *name;

    const struct cor_watch *primary;        /* a change wakes the object's own key */
    const struct cor_watch *const *watches; /* the other kinds, each once: see COR_WATCHES() */

    /* Its settings, which are read once at the start: see cor_view_setting(). Either may be NULL.
     */
    const struct cor_flag *const *flags; /* controllers may share one */
    const char *const *environment;

    /* Optional. Checks the settings, and declares the watches that depend on them. */
    bool (*configure)(struct cor_setup *setup, struct cor_error *err);

    /*
     * Plans the writes for `key`, whose object may be gone. It does no I/O and reads no clock.
     * Returning false drops the writes planned so far, and leaves `err` as the only outcome, in
     * the group "" with purpose 0.
     */
    bool (*reconcile)(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err);

    /*
     * Optional. Adds the status and Events, and no writes, once the writes have ended. `view`
     * shows their effects and outcomes; `primary` is the object as it was planned from. It can ask
     * for no new read, and is not called for an object that is gone, unreadable or being deleted.
     */
    void (*report)(const struct cor_view *view, const json_t *primary, struct cor_plan *plan);

    /*
     * Says that `reconcile` adds and removes a finalizer. `report` then goes on during a deletion,
     * and no pass over one begins while a write to a child may still land.
     */
    bool has_finalizer;

    const struct cor_meter *meter; /* optional; read only while the controller runs */

    const struct cor_webhook *webhook; /* optional */

    const struct cor_poll *poll; /* optional */

    COR_RESERVED(8);
};

#endif
