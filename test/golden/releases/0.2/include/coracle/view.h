/*
 * What a reconciler sees of the cluster.
 *
 * A view never changes while a reconciler looks at it, and is never older than the writes that this
 * process has completed. Objects hold their identity, their owner references and the fields that
 * the controller declared. Without `tracks_reads` (coracle/controller.h), they also hold those that
 * other controllers declared. Everything is borrowed until the reconciler returns. Lists are
 * arrays, sorted by namespace and name.
 *
 * A kind is synced once the cache has all its objects. If a reconciler looks into a kind that is
 * not declared or not synced, or into a namespace that is not watched, its plan is discarded. So it
 * never acts on "cannot see" as if that were "there are none". Only optional kinds can be unsynced:
 * ask cor_view_state() first.
 *
 * A key may come straight from fields that are absent. If its name is NULL, it finds nothing. The
 * same holds if its namespace is NULL and the kind is namespaced. Look-ups that take no key need a
 * namespace, or "".
 *
 * A field that the watch does not declare reads as absent. `render` warns of such a read, and a
 * trial fails, even if the object lacks the field. This check covers reads by path and through
 * coracle/object.h, from an object of the view or a part of one. It does not cover reads from a
 * copy.
 */
#ifndef CORACLE_VIEW_H
#define CORACLE_VIEW_H

#include <coracle/object.h>
#include <coracle/selector.h>

struct cor_view;

enum cor_kind_state {
    COR_KIND_UNKNOWN,  /* not listed yet, forbidden, or behind a broken API */
    COR_KIND_UNSERVED, /* the server has no such kind */
    COR_KIND_SYNCED,   /* these are all the objects */
};

enum cor_kind_state cor_view_state(const struct cor_view *view, const struct cor_kind *kind);

/*
 * Whether the kind is declared and synced. Unlike cor_view_state(), it accepts a kind that is not
 * declared, so it suits code that several controllers share.
 */
bool cor_view_shows(const struct cor_view *view, const struct cor_kind *kind);

/*
 * Whether the kind is COR_KIND_UNKNOWN because the server forbids listing it. No key is woken when
 * only this answer changes.
 */
bool cor_view_is_forbidden(const struct cor_view *view, const struct cor_kind *kind);

/* Seconds since the Unix epoch. */
int64_t cor_view_now(const struct cor_view *view);

/* The controller's declared kinds, the primary first; NULL past the last. */
const struct cor_kind *cor_view_kind(const struct cor_view *view, size_t index);

/* The `apiVersion` in which a declared, synced kind is watched. */
const char *cor_view_api_version(const struct cor_view *view, const struct cor_kind *kind);

/* A kind as the server serves it. */
struct cor_served_kind {
    char plural[64];
    bool is_namespaced;

    COR_RESERVED(2);
};

/*
 * Looks up any kind, declared or not, in discovery. COR_E_NOT_FOUND means that it is not served in
 * that version, and COR_E_UNAVAILABLE that this is not known. A change wakes nobody.
 */
bool cor_view_discover(const struct cor_view *view, const char *api_version, const char *kind,
                       struct cor_served_kind *served, struct cor_error *err);

/*
 * The value of one of the controller's flags ("--name") or environment variables; NULL if it is
 * empty, or unset with no fallback. A switch that is given has "true".
 */
const char *cor_view_setting(const struct cor_view *view, const char *name);

/* As cor_format(), but the view frees the string. Invalid UTF-8 becomes U+FFFD. */
const char *cor_view_format(const struct cor_view *view, const char *format, ...) COR_PRINTF(2, 3);

/* A value of a Secret's `data`, decoded and lent. NULL if it is absent, or is not UTF-8 text. */
const char *cor_view_secret_text(const struct cor_view *view, const json_t *secret,
                                 const char *key);

/*
 * The same view, but what it lends is freed with it. A walk over a whole cluster takes one for each
 * part, so that it never holds every object parsed.
 */
struct cor_view *cor_view_scope_new(const struct cor_view *view);
void cor_view_free(struct cor_view *view);
COR_DEFINE_CLEANUP(cor_view)

/* The object at `key`, or NULL. */
const json_t *cor_view_get(const struct cor_view *view, const struct cor_kind *kind,
                           struct cor_key key);

/*
 * Whether cor_view_get() would find an object. With `tracks_reads`, the key is woken when that
 * object is created or deleted, but not when it changes.
 */
bool cor_view_has(const struct cor_view *view, const struct cor_kind *kind, struct cor_key key);

/* The objects that `owner` controls. Their watch needs `is_owned` or `is_owned_by_label`. */
const json_t *cor_view_owned(const struct cor_view *view, const struct cor_kind *kind,
                             const json_t *owner);

/*
 * The same, for more objects than should be in memory at once: each is valid only during its call
 * of `visit`. It has the metadata that every watch keeps, and `fields`, which may be NULL and must
 * be among the declared ones. It lacks the rest, so to plan a change to an object, take it from
 * cor_view_get(). The kind must be declared `is_owned`.
 */
void cor_view_visit_owned(const struct cor_view *view, const struct cor_kind *kind,
                          const json_t *owner, const char *const *fields,
                          void (*visit)(void *arg, const json_t *object), void *arg);

/*
 * A way to find objects by the strings that they hold at one field. A path that ends in ".*", such
 * as "metadata.labels.*", stands for every member. The name, namespace and UID cannot be indexed.
 */
struct cor_index {
    const char *field;     /* written as in cor_watch.fields; NULL files every object under "" */
    bool spans_namespaces; /* look-ups ignore their `ns` */
    bool is_for_orphans;   /* it leaves out every object that has a controller */

    /*
     * Adds the values to an array, in place of those at `field`. Each change of an object then
     * costs a few parses, but if `field` is set, objects without it are left out unparsed. `object`
     * has the fields that the watch declares, but no `apiVersion` or `kind`. The answer may depend
     * on no more.
     */
    void (*compute)(const json_t *object, json_t *values);

    COR_RESERVED(2);
};

/* Every object of a namespace, under the value "". */
extern const struct cor_index cor_index_namespace;

/*
 * Declare it to use cor_view_select_names(). The values that it files objects under are private. It
 * has a `compute`, which parses each object that changes, so it suits kinds with few objects.
 */
extern const struct cor_index cor_index_labels;

/* The objects in `ns` that a declared `index` files under `value`; none for NULL. */
const json_t *cor_view_find(const struct cor_view *view, const struct cor_kind *kind,
                            const struct cor_index *index, const char *ns, const char *value);

/* How many objects cor_view_find() would give. None is parsed, or even looked at. */
size_t cor_view_count(const struct cor_view *view, const struct cor_kind *kind,
                      const struct cor_index *index, const char *ns, const char *value);

/*
 * Visits the keys of the objects that cor_view_find() would give, in order. Each is valid only
 * during its call of `visit`, which may use the view. No object is parsed. With `tracks_reads`, the
 * reconciler is woken when an object enters or leaves the answer, but not when one changes. Use it
 * with a computed index to find the few among many objects that need attention.
 */
void cor_view_visit_keys(const struct cor_view *view, const struct cor_kind *kind,
                         const struct cor_index *index, const char *ns, const char *value,
                         void (*visit)(void *arg, struct cor_key key), void *arg);

/* As cor_view_find(), for more objects than should be held parsed: each is lent for one call. */
void cor_view_visit(const struct cor_view *view, const struct cor_kind *kind,
                    const struct cor_index *index, const char *ns, const char *value,
                    void (*visit)(void *arg, const json_t *object), void *arg);

/*
 * The names of the objects in `ns` that `selector` matches, as a list; none for NULL. The kind must
 * be declared with cor_index_labels. With `tracks_reads`, the key is woken when an object is
 * created or deleted, or when a label that the selector names changes. If the selector has < or >,
 * any change to an object with that label wakes it.
 */
const json_t *cor_view_select_names(const struct cor_view *view, const struct cor_kind *kind,
                                    const char *ns, const struct cor_selector *selector);

/*
 * Adds all that an index files objects under to the mapping `values`, without parsing any object:
 * as {"<namespace>": {"<value>": true}}, in no order.
 */
void cor_view_index_values(const struct cor_view *view, const struct cor_kind *kind,
                           const struct cor_index *index, json_t *values);

/*
 * The primary objects that depend on the one at `key` and that it depends on, directly or not, as a
 * mapping with their names in order, its own included. NULL if it is in no cycle. The answer is a
 * look-up: see `depends_on` in struct cor_watch.
 */
const json_t *cor_view_cycle(const struct cor_view *view, struct cor_key key);

/*
 * The whole object, fresh from the server; the kind must be declared with COR_READ. The first
 * call gives NULL with COR_E_PENDING: carry on as after any failure, because this plan will be
 * discarded and the reconciler run again once all that it asked for has arrived. Then NULL means
 * COR_E_NOT_FOUND or the server's refusal.
 */
const json_t *cor_view_read(const struct cor_view *view, const struct cor_kind *kind,
                            struct cor_key key, struct cor_error *err);

/* The same, in a given `api_version` rather than the one that is watched. */
const json_t *cor_view_read_as(const struct cor_view *view, const struct cor_kind *kind,
                               const char *api_version, struct cor_key key, struct cor_error *err);

/*
 * As cor_view_read(), for the very object that the view shows as `cached`. If that has changed or
 * gone meanwhile, the error is COR_E_CONFLICT, which a plan treats as a reason to look again.
 */
const json_t *cor_view_whole(const struct cor_view *view, const json_t *cached,
                             struct cor_error *err);

/*
 * Whether the server is known to keep `status.<field>` of a kind that follows its storage version.
 * An older CRD prunes fields that it lacks, and a status that has one would never compare equal.
 * `render` and trials keep every field of every kind.
 */
bool cor_view_keeps_status_field(const struct cor_view *view, const struct cor_kind *kind,
                                 const char *field);

enum cor_result {
    COR_DONE,
    COR_FAILED,
    COR_SKIPPED, /* behind a failure in its group, or put off to another reconcile */
};

/* What became of one write, or one cor_plan_fail(), of the plan that is being reported on. */
struct cor_outcome {
    const char *group;
    int purpose;                 /* as given to cor_plan_group() */
    const struct cor_kind *kind; /* NULL for cor_plan_fail() and for a write to the outside */
    const char *name;            /* of the object; "" for cor_plan_fail() */
    enum cor_result result;
    enum cor_code code;  /* COR_OK unless it failed */
    const char *reason;  /* of the error given to cor_plan_fail(), or NULL */
    const char *message; /* "" unless it failed; the same on every attempt */

    /* The paths of the fields that the server did not know and dropped, as a list; or NULL. */
    const json_t *unknown_fields;

    /* For a write to the outside. */
    const json_t *reply; /* if it has succeeded, and that is JSON; or NULL */
    int http_status;     /* 0 if none came */
};

/* Outcomes in the order planned; NULL past the last. Only a controller's `report` sees any. */
const struct cor_outcome *cor_view_outcome(const struct cor_view *view, size_t index);

/* A failure in a controller's own words, owned; NULL to leave it out. */
typedef char *cor_wording_fn(const struct cor_outcome *failure, const void *arg);

/* The failures as one message for a condition; "" if there are none. `word` may be NULL. Owned. */
char *cor_view_failures_new(const struct cor_view *view, cor_wording_fn *word, const void *arg);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared. */
#define cor_each_outcome(outcome, view)                                                            \
    for (size_t outcome##_index = 0, outcome##_once = 1; outcome##_once; outcome##_once = 0)       \
        for (const struct cor_outcome *outcome;                                                    \
             (outcome = cor_view_outcome(view, outcome##_index)); outcome##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
