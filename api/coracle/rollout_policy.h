/* The RolloutPolicy kind, and the annotations that steer a rollout: see docs/guides/rollouts.md. */
#ifndef API_CORACLE_ROLLOUT_POLICY_H
#define API_CORACLE_ROLLOUT_POLICY_H

#include <coracle/object.h>
#include <coracle/selector.h>

extern const struct cor_kind kind_rollout_policy;

/* Annotations that users put on the object that is rolled out. */
#define ROLLOUT_POLICY "coracle.dev/rollout-policy"     /* the name of a policy in its namespace */
#define ROLLOUT_PAUSED "coracle.dev/rollout-paused"     /* any value but "false" */
#define ROLLOUT_APPROVED "coracle.dev/rollout-approved" /* "<stage>@<version>", with commas */
#define ROLLOUT_RETRY "coracle.dev/rollout-retry"       /* each new value starts it again */
#define ROLLOUT_CHANGE_CAUSE "kubernetes.io/change-cause"

/* The name of the stage that ends every policy. It takes the targets that no other selects. */
#define ROLLOUT_LAST_STAGE "(rest)"

/* A number of targets, or a percentage of them. */
struct int_or_percent {
    int64_t value;
    bool is_percent;
};

/* A percentage is of `total`, and is rounded down. */
size_t int_or_percent_of(struct int_or_percent amount, size_t total);

struct rollout_stage {
    const char *name;
    struct cor_selector *selector; /* or NULL */
    json_t *names;                 /* as the keys of a mapping; or NULL */
    int64_t soak_s;
    struct int_or_percent max_concurrent; /* 0 for no limit */
    bool needs_approval;
};

/* Whether it has neither a selector nor names, and so selects every target. */
bool rollout_stage_takes_rest(const struct rollout_stage *stage);

bool rollout_stage_selects(const struct rollout_stage *stage, const char *name,
                           const json_t *labels);

struct rollout_policy {
    struct rollout_stage *stages; /* the last one takes the rest */
    size_t len;
    struct cor_sha256 stages_hash;
    int64_t progress_deadline_s;
    struct int_or_percent max_failures;
    bool rolls_back;

    json_t *defaulted; /* private: what the members above point into */
};

/* NULL with COR_E_INVALID, naming the field, if `object` is not a valid RolloutPolicy. */
struct rollout_policy *rollout_policy_new(const json_t *object, struct cor_error *err);
void rollout_policy_free(struct rollout_policy *policy);
COR_DEFINE_CLEANUP(rollout_policy)

#endif
