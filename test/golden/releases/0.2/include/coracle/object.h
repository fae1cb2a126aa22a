/* Kubernetes objects: kinds, keys, metadata and ownership. Readers accept NULL. */
#ifndef CORACLE_OBJECT_H
#define CORACLE_OBJECT_H

#include <coracle/json.h>

/*
 * A kind of object. Two kinds are the same if `group` and `name` are. Against a server, the
 * plural and the scope come from discovery; the ones here serve offline and in RBAC.
 */
struct cor_kind {
    const char *group;           /* "" for the core group */
    const char *name;            /* "Deployment" */
    const char *plural;          /* "deployments" */
    const char *const *versions; /* the ones we understand, newest first: see COR_STRINGS() */
    bool is_cluster_scoped;
    bool has_status; /* as a subresource */

    /*
     * For a custom resource with several versions: use the one that its CRD stores, which works
     * without a conversion webhook. Otherwise the first served one of `versions` is used.
     */
    bool follows_storage_version;

    /* If none of `versions` is served, any that is will do. */
    bool takes_any_version;

    /*
     * The kind that replaced this one, or NULL. Offline, this one is served only if the input has
     * it, and then the successor only if the input has that too.
     */
    const struct cor_kind *successor;

    /* Optional. Fills in what the server would, so that `plan` does not take it for a change. */
    void (*fill_defaults)(json_t *object);

    COR_RESERVED(4);
};

/* A kind with one version. Other members may follow, as in `.has_status = true`. */
#define COR_KIND(its_group, version, its_name, ...)                                                \
    {                                                                                              \
        .group = (its_group), .versions = COR_STRINGS(version), .name = (its_name),                \
        .plural = __VA_ARGS__                                                                      \
    }

/* kubectl keeps a copy of the whole manifest here. */
#define COR_LAST_APPLIED_ANNOTATION "kubectl.kubernetes.io/last-applied-configuration"

bool cor_kind_equal(const struct cor_kind *a, const struct cor_kind *b);

/* Whether an object, or a reference with `apiVersion` and `kind`, is of `kind` in any version. */
bool cor_is_kind(const json_t *object, const struct cor_kind *kind);

/* "apps/v1", or "v1" for the core group. Owned. */
char *cor_api_version_new(const char *group, const char *version);

/* The address of an object within its kind. Both are borrowed. Only a view accepts NULL. */
struct cor_key {
    const char *ns; /* "" for a cluster-scoped object */
    const char *name;
};

struct cor_key cor_key_of(const json_t *object);

/* Cuts "<namespace>/<name>" in place and borrows both halves. Without a slash, `ns` is "". */
struct cor_key cor_key_split(char *text);

/* These give "" for what is absent. */
const char *cor_name(const json_t *object);
const char *cor_namespace(const json_t *object);
const char *cor_uid(const json_t *object);
const char *cor_resource_version(const json_t *object);
const char *cor_kind_name(const json_t *object);

/* These give NULL for what is absent. */
const json_t *cor_labels(const json_t *object);
const json_t *cor_annotations(const json_t *object);
const char *cor_label(const json_t *object, const char *key);
const char *cor_annotation(const json_t *object, const char *key);

/* A NULL value removes the key. They work on pod templates too. */
void cor_set_label(json_t *object, const char *key, const char *value);
void cor_set_annotation(json_t *object, const char *key, const char *value);

/* 0 unless the watch keeps "metadata.generation". */
int64_t cor_generation(const json_t *object);

/* Whether it has a deletion time, and only waits for finalizers or its grace period. */
bool cor_is_deleting(const json_t *object);

/* Adds a finalizer to an object that is being edited, unless it is there. */
void cor_add_finalizer(json_t *object, const char *name);

/*
 * Whether the stored object is JSON that we cannot represent, such as a key with a NUL.
 * Only its metadata is there. It exists, but a plan refuses to write to it.
 */
bool cor_is_unreadable(const json_t *object);

/* The condition of `type` in its status, or NULL. */
const json_t *cor_condition_of(const json_t *object, const char *type);

/* Orders by creation time, then by name. */
int cor_compare_age(const json_t *a, const json_t *b);

/* The owner reference with `controller: true`, or NULL. */
const json_t *cor_controller_of(const json_t *object);

/* Whether its controller reference has `owner`'s UID, and it is in that one's namespace, if any. */
bool cor_is_controlled_by(const json_t *object, const json_t *owner);

/* A controller reference to `owner`, with the `apiVersion` that `owner` has. */
json_t *cor_controller_ref_new(const json_t *owner);

/*
 * An object in the first of `kind`'s versions and in `owner`'s namespace, controlled by it with
 * `blockOwnerDeletion`. `name` may be NULL.
 */
json_t *cor_child_new(const json_t *owner, const struct cor_kind *kind, const char *name);

#endif
