/*
 * Why an item failed, for its status and Events. A reason travels in cor_error.reason, and through
 * cor_plan_fail() into cor_outcome.reason. A refused write or read has none.
 */
#ifndef API_HYBRID_REASONS_H
#define API_HYBRID_REASONS_H

#include <coracle/error.h>

#define HYB_ALREADY_HOSTED "AlreadyHosted"
#define HYB_APPLICATION_CONFLICT "ApplicationConflict"
#define HYB_APPLY_FAILED "ApplyFailed"
#define HYB_AWAITING_ROLLOUT "AwaitingRollout"
#define HYB_CLAIM_LEFT_BEHIND "ClaimLeftBehind"
#define HYB_CLUSTER_NOT_FOUND "ClusterNotFound"
#define HYB_CLUSTER_SCOPE_IGNORED "ClusterScopeIgnored"
#define HYB_CLUSTER_UNREACHABLE "ClusterUnreachable"
#define HYB_COMPONENT_NOT_FOUND "ComponentNotFound"
#define HYB_CROSS_NAMESPACE "CrossNamespace"
#define HYB_DEPENDENCY_FAILED "DependencyFailed"
#define HYB_DISCOVERY_FAILED "DiscoveryFailed"
#define HYB_INVALID_COMPONENT "InvalidComponent"
#define HYB_INVALID_TARGET "InvalidTarget"
#define HYB_INVALID_TEMPLATE "InvalidTemplate"
#define HYB_KIND_NOT_ALLOWED "KindNotAllowed"
#define HYB_MISSING_API "MissingAPI"
#define HYB_MOVING "Moving"
#define HYB_NAME_CONFLICT "NameConflict"
#define HYB_NO_TEMPLATE "NoTemplate"
#define HYB_NOT_ADOPTABLE "NotAdoptable"
#define HYB_NOT_DISCOVERED "NotDiscovered"
#define HYB_NOT_PLACED "NotPlaced"
#define HYB_PLACEMENT_IGNORED "PlacementIgnored"
#define HYB_PLACEMENT_UNRESOLVED "PlacementUnresolved"
#define HYB_PROGRESSING "Progressing"
#define HYB_SECRET_NOT_CAPTURED "SecretNotCaptured"
#define HYB_UNHEALTHY "Unhealthy"
#define HYB_UNKNOWN_KIND "UnknownKind"

/* cor_fail() with a reason. It is COR_E_INVALID: only a change to some object can help. */
#define hyb_fail(err, why, ...) (cor_fail(err, COR_E_INVALID, __VA_ARGS__), cor_blame(err, why))

/* The reason of a cor_error or a cor_outcome that has failed. */
#define hyb_reason_of(failure) ((failure)->reason ?: HYB_APPLY_FAILED)

#endif
