/*
 * The kinds that hybrid applications are made of, and the words that the code has for them:
 *
 *     hdpl       a hybrid Deployable, as opposed to Open Cluster Management's kind of that name
 *     hub        the cluster that we run in; the others are managed clusters, each with an agent
 *     wrapper    a ManifestWork or an OCM Deployable, which takes a payload to a managed cluster
 *     work       a ManifestWork
 *     rule       a PlacementRule of either group, or a Placement
 *     dialect    which of an older kind and its successor the hub serves
 */
#ifndef API_HYBRID_KINDS_H
#define API_HYBRID_KINDS_H

#include <coracle/object.h>

extern const struct cor_kind kind_application;
extern const struct cor_kind kind_application_assembler;
extern const struct cor_kind kind_hybrid_deployable;
extern const struct cor_kind kind_deployer;
extern const struct cor_kind kind_deployer_set;

/* In each pair, the first is the successor of the second. */
extern const struct cor_kind kind_managed_cluster;
extern const struct cor_kind kind_registry_cluster;

extern const struct cor_kind kind_manifest_work;
extern const struct cor_kind kind_ocm_deployable;

extern const struct cor_kind kind_hybrid_placement_rule;
extern const struct cor_kind kind_ocm_placement_rule;

extern const struct cor_kind kind_placement;
extern const struct cor_kind kind_placement_decision;

/* Whether `kind` is one of the above, or RolloutPolicy. */
bool hyb_is_own_kind(const struct cor_kind *kind);

/* KubeVirt's. An application may be made of these, but they are not our own. */
extern const struct cor_kind kind_virtual_machine;

/* An object with nothing but its identity, in the newest version of `kind`. */
json_t *hyb_object_new(const struct cor_kind *kind, struct cor_key key);

/* A reference to `object`: `apiVersion`, `kind`, `namespace` if it has one, and `name`. */
json_t *hyb_ref_new(const json_t *object);

/* What a reference points at, with `ns` in place of an empty namespace. */
struct cor_key hyb_ref_key(const json_t *ref, const char *ns);

/* The group in the `apiVersion` of an object or a reference; "" for the core group. Owned. */
char *hyb_group_new(const json_t *object);

#endif
