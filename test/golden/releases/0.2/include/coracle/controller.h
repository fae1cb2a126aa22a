/*
 * A controller is one constant declaration: the kinds that it watches, what it may write, and the
 * pure functions that plan those writes. Its informers, its work queue and its RBAC rules all
 * follow from that.
 */
#ifndef CORACLE_CONTROLLER_H
#define CORACLE_CONTROLLER_H

#include <coracle/admission.h>
#include <coracle/channel.h>
#include <coracle/children.h>
#include <coracle/dynamic.h>
#include <coracle/flag.h>
#include <coracle/meter.h>
#include <coracle/plan.h>
#include <coracle/poll.h>

/* With the value "true" on a primary object, the runtime leaves that key alone. */
#define COR_SUSPEND_ANNOTATION "coracle.dev/suspend"

/* What a controller may do to a kind, besides listing and watching it. */
enum cor_access {
    COR_READ = 1 << 0, /* to GET a whole object, as cor_view_read() does; the cache needs none */
    COR_CREATE = 1 << 1,
    COR_UPDATE = 1 << 2,
    COR_DELETE = 1 << 3,
    COR_UPDATE_STATUS = 1 << 4,
};

/* The keys that a change wakes. To wake a key is to put it in the controller's work queue. */
struct cor_wakeups;

/* Has the primary object at `key` reconciled, whether it exists or not. It copies the key. */
void cor_wake(struct cor_wakeups *wakeups, struct cor_key key);

/*
 * Names the primary objects that `object` concerns. It is called with the old and the new form of a
 * changed object, and with every object at the start. A look-up that the declaration does not allow
 * is logged, and fails a trial.
 */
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
     *     "metadata.managedFields.manager"  that is kept only as far as a path names it
     *
     * If every field is under `metadata`, the server is asked to send nothing else.
     */
    const char *const *fields;
    const struct cor_index *const *indexes; /* see COR_INDEXES() */

    /*
     * A selector that the server cannot apply: an object with none of these fields is dropped as it
     * arrives, and counts as absent. They are plain paths as above, and are kept. NULL for none.
     * With "=" and a word after it, as in "status.phase=Pending", the field must hold that string.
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

    /* The controller also runs while this kind is unserved or forbidden: see cor_view_state(). */
    bool is_optional;

    /*
     * As `kubectl --field-selector` takes it; NULL for every object. Such a watch is only for
     * reading. Other watches show our own write as soon as it is answered, but this one shows it
     * only when its watch event arrives.
     */
    const char *field_selector;

    /*
     * Needs `is_optional`. While an optional kind is forbidden or its API is broken, the controller
     * goes on without it, but the `plan` command and the webhook do not. With this they go on too.
     * The controller must then manage without the kind, or report that it cannot.
     */
    bool is_dispensable;

    /* An object that is read whole comes with its `metadata.managedFields`. */
    bool reads_managed_fields;

    /* The kind is neither listed nor watched, and serves cor_view_read() alone. */
    bool is_uncached;

    /*
     * Makes `only_with` a way to save memory, and no longer a filter to rely on. This watch can
     * then share an informer with watches that have no `only_with`, so that the kind is not watched
     * twice. An object that `only_with` would drop is then cached for those others, with their
     * fields alone. This controller sees it too, and must expect its own `fields` to be missing
     * there.
     */
    bool only_with_is_hint;

    /*
     * In place of `is_owned`, for children that can have no owner reference: those in another
     * namespace than their primary object, or in none. cor_plan_ensure() gives each child
     * COR_OWNER_UID_LABEL and two annotations that name its owner. A change to the child then wakes
     * that primary object.
     *
     * The runtime deletes such children once the server confirms that their primary object is gone,
     * even if a new object has its name by then. So this needs COR_DELETE, and gives the primary's
     * watch COR_READ.
     *
     * The annotations also name the program and the controller. After you rename either, the
     * children are no longer yours. Whoever can edit an object can forge the label and the
     * annotations, and so have that object changed or deleted.
     *
     * If the children are of the primary kind, set this on the primary's own watch. They are then
     * not reconciled as primary objects.
     */
    bool is_owned_by_label;

    /*
     * The name of the cluster that has these objects, for a program that runs against several.
     * NULL, or a name that the program does not have, means the controller's own. cor_main() has
     * only that one. The controller waits while any of its clusters is down.
     */
    const char *cluster;

    /*
     * Narrows the watch to one namespace, to one name, or to both; "" leaves either open. A primary
     * object that is named here is reconciled even if it does not exist.
     */
    const struct cor_key *only;

    /*
     * Puts off caching a kind that most clusters never need. Until this function first returns
     * true, the kind is not listed and cor_view_shows() is false. From then on the controller needs
     * the kind like any other. The function is called after each change to the other kinds, so it
     * should do no more than call cor_view_count().
     */
    bool (*is_needed)(const struct cor_view *view);

    COR_RESERVED(1);
};

#define COR_INDEXES(...) ((const struct cor_index *const[]){__VA_ARGS__, NULL})
#define COR_WATCHES(...) ((const struct cor_watch *const[]){__VA_ARGS__, NULL})

/*
 * The usual watch of the primary kind, as For() in controller-runtime. It keeps the generation, the
 * status and the fields that you give, and may write the status.
 */
#define COR_FOR(its_kind, ...)                                                                     \
    (&(const struct cor_watch){.kind = (its_kind),                                                 \
                               .access = COR_UPDATE_STATUS,                                        \
                               .fields =                                                           \
                                   COR_STRINGS("metadata.generation", "status", __VA_ARGS__)})

/*
 * The usual watch of a kind of children, as Owns() in controller-runtime. It keeps the fields that
 * you give, and allows all that coracle/children.h does: reading, creating, updating and deleting.
 * For a narrower role, write the struct out.
 */
#define COR_OWNS(its_kind, ...)                                                                    \
    (&(const struct cor_watch){.kind = (its_kind),                                                 \
                               .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,          \
                               .fields = COR_STRINGS(COR_CHILD_FIELDS, __VA_ARGS__),               \
                               .is_owned = true})

/* The same for children that can have no owner reference: see `is_owned_by_label`. */
#define COR_OWNS_BY_LABEL(its_kind, ...)                                                           \
    (&(const struct cor_watch){.kind = (its_kind),                                                 \
                               .access = COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,          \
                               .fields = COR_STRINGS(COR_CHILD_FIELDS, __VA_ARGS__),               \
                               .is_owned_by_label = true})

/* Plans the writes for a primary object, as `reconcile` in struct cor_controller does for a key. */
typedef bool cor_object_fn(const struct cor_view *view, const json_t *primary,
                           struct cor_plan *plan, struct cor_error *err);

/*
 * The runtime puts this finalizer on each primary object before the reconciler first sees it. Once
 * the object is being deleted, it calls `finalize` in place of the reconciler, and removes the
 * finalizer when all that `finalize` has planned has succeeded. To keep it for longer, such as
 * until a child has gone, call cor_plan_hold() or cor_plan_again().
 *
 * `finalize` may run several times, also after its writes have succeeded. The primary's watch gets
 * the field and the access that this takes.
 */
struct cor_finalizer {
    const char *name; /* such as "example.com/cleanup" */
    cor_object_fn *finalize;

    COR_RESERVED(2);
};

#define COR_FINALIZER(its_name, function)                                                          \
    (&(const struct cor_finalizer){.name = (its_name), .finalize = (function)})

/* What a controller's `configure` adds to. All that it lends lives as long as the controller. */
struct cor_setup;

/* As cor_view_setting(). */
const char *cor_setup_setting(const struct cor_setup *setup, const char *name);

/*
 * A kind of which only the group and name are known, as from a flag. Against a server, discovery
 * supplies the rest. `render` and `rbac` assume the version v1, and that the kind is namespaced
 * unless it is one of Kubernetes' own cluster-scoped kinds.
 */
const struct cor_kind *cor_setup_kind(struct cor_setup *setup, const char *group, const char *name);

/* Declares a copy of `watch` and of its `only`, unless its kind is declared already. */
void cor_setup_watch(struct cor_setup *setup, const struct cor_watch *watch);

struct cor_controller {
    const char *name;

    const struct cor_watch *primary;        /* a change wakes the object's own key */
    const struct cor_watch *const *watches; /* the other kinds, each once: see COR_WATCHES() */

    /*
     * Its settings, which are read once at the start: see cor_view_setting(). Either may be NULL.
     */
    const struct cor_flag *const *flags; /* controllers may share one */
    const char *const *environment;

    /* Optional. Checks the settings, and declares the watches that depend on them. */
    bool (*configure)(struct cor_setup *setup, struct cor_error *err);

    /*
     * Plans the writes for `key`, whose object may be gone. It does no I/O and reads no clock.
     * Returning false drops the writes planned so far, and leaves `err` as the only outcome, in
     * the group "" with purpose 0. Doing so without setting `err` is reported as a bug.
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
     * Says that `reconcile` adds and removes a finalizer by itself. `finalizer` implies it.
     *
     * `report` is then also called for an object that is being deleted. The runtime also takes care
     * after a write to a child that got no answer, and so may still take effect. For that time, it
     * deletes no child, and does not reconcile an object that is being deleted.
     */
    bool has_finalizer;

    const struct cor_meter *meter; /* optional; read only while the controller runs */

    const struct cor_webhook *webhook; /* optional */

    const struct cor_poll *poll; /* optional */

    /*
     * The runtime records what `reconcile` and `report` look up in the view, also when they find
     * nothing, and wakes the key when an answer would change. A `map` function is then needed only
     * for keys whose primary object is gone, since nothing is recorded for those.
     *
     * Such a controller sees, and is woken by, only the fields that its own watches declare,
     * whichever other controllers run beside it.
     *
     * Set this in every new controller that has `reconcile`. It is off by default only so that
     * controllers written for 0.1 behave as they did.
     */
    bool tracks_reads;

    /* Of enum cor_access: what it may do to the kinds of coracle/dynamic.h. 0 if it uses none. */
    unsigned dynamic_access;

    const char *field_manager; /* under which it writes; NULL for the program's name */

    /*
     * In place of `reconcile`, for the usual controller. It gets the primary object, and is not
     * called for one that is gone or being deleted. It implies `tracks_reads`.
     */
    cor_object_fn *reconcile_object;

    const struct cor_finalizer *finalizer; /* optional: see COR_FINALIZER() */

    /*
     * Optional: see coracle/channel.h. `run` calls it once on every replica, in a thread of its
     * own, and does not wait for it at the end. If it returns false, the program logs `err` and
     * exits 1. No other command calls it, nor does a trial.
     */
    bool (*listen)(struct cor_channel *channel, struct cor_error *err);

    COR_RESERVED(3);
};

#endif
