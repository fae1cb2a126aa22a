/*
 * What the user asks for, in plain numbers, and how that is written into the cluster.
 *
 * Targets are numbered, and a set of them is a mask of bits. So are images and stages.
 */
#ifndef SIM_ROLLOUTS_SPEC_H
#define SIM_ROLLOUTS_SPEC_H

#include "fake/storage.h"

enum {
    TARGETS = 4,
    ALL_TARGETS = (1 << TARGETS) - 1,
    PATCHED_TARGET = 0, /* a set can give it an image of its own, and it never leaves */
    PICKY_TARGET = 3,
    CANARY_RING = 0x6, /* these have the label that a stage can select by */
    STAGES = 3,
};

#define BIT(number) (UINT64_C(1) << (number))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared. */
#define each_target(target) for (int target = 0; target < TARGETS; target++)

extern const char *const target_names[TARGETS];
extern const char *const stage_names[STAGES];

/* An image is a number below 64, whose remainder by NATURES says how it behaves. 0 is none. */
enum nature {
    GOOD,
    CRASHING,
    NEVER_READY,
    PICKY, /* it crashes at PICKY_TARGET alone */
    NATURES,
};

enum nature nature_at(int image, int target);

/* The image of a Deployment, which may be NULL. */
int image_of(const json_t *deployment);

struct version {
    int image;
    int patch; /* the image of PATCHED_TARGET, if it has its own */
};

bool version_equal(struct version a, struct version b);
int version_image_at(struct version version, int target);

/* Whether it gets healthy at every target. */
bool version_is_good(struct version version);

/* The version in a set or a Deployable of `family`, or in a record that is shaped like one. */
struct version version_in(const json_t *family, const json_t *object);

struct stage {
    uint64_t targets; /* no two stages share one; with none, the policy leaves the stage out */
    int soak_s;
    int max_concurrent; /* 0 for no limit */
    bool is_percent;
    bool needs_approval;
};

struct policy {
    enum {
        USABLE,
        MALFORMED,
        DELETED,
    } state;
    struct stage stages[STAGES];
    int deadline_s;
    int max_failures;
    bool rolls_back;
};

bool policy_has_same_stages(const struct policy *a, const struct policy *b);

struct spec {
    struct version version;
    int replicas;
    uint64_t members;
    struct policy policy;
    bool is_paused;
    int retries;
    uint64_t approved; /* stages of this version */
    struct cor_buf approvals;
};

/* Whether the family's subject is a set. Only a set has patches, and scales without a rollout. */
bool is_set(const json_t *family);

/* The set or Deployable as it is stored, or NULL. */
const json_t *stored_subject(const json_t *family, const struct cor_storage *hub);

/* A copy of the target's NodePool or ManagedCluster as it is stored, or a new one. */
json_t *place_new(const json_t *family, const struct cor_storage *hub, int target);

/* Makes the subject, the policy and the labels of the places agree with `spec`. */
void spec_store(const struct spec *spec, const json_t *family, struct cor_storage *hub);

#endif
