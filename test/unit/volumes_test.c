#include "support/cases.h"

#include "volumes/volumes.h"

#include "shared/claims/claims.h"

#include <coracle/trial.h>

#include <stdlib.h>
#include <string.h>

static const struct vol_sharing sharings[] = {
    {VOL_ONE_POD},
    {VOL_ONE_NODE},
    {VOL_ONE_NODE, .is_strict = true},
    {VOL_ONE_NODE, .is_strict = true, .frees_readers = true},
};

enum {
    CROWD = 16,
    CROWDS = 1500,
};

/* The first is a Deployment, which adopts the two pods after it. */
static json_t *roots_new(void)
{
    json_t *roots = cor_array_new();
    for (size_t i = 0; i < CROWD; i++) {
        json_t *root = cor_object_new();
        cor_set_str(root, i == 0 ? "apps/v1" : "v1", "apiVersion");
        cor_set_str(root, i == 0 ? "Deployment" : "Pod", "kind");
        cor_auto_free char *name = cor_format("user-%zu", i);
        cor_set_str(root, name, "metadata", "name");
        cor_set_str(root, i <= 2 ? "web" : "other", "metadata", "labels", "app");
        if (i == 0)
            cor_set_str(root, "web", "spec", "selector", "matchLabels", "app");
        cor_push(roots, root);
    }
    return roots;
}

/* Users differ only in the bits of `varying`, so that many crowds have many of one sort. */
static struct vol_user random_user(const json_t *root, int common, int varying, unsigned *seed)
{
    static const char *const nodes[] = {"a", "a", "a", "b", "b", "c", "d", NULL};
    int bits = common ^ (rand_r(seed) & varying);
    struct vol_use use = {
        .pods = 1,
        .writers = bits & 1,
        .is_endless = bits & 2,
        .placement = {bits & 4 ? nodes[rand_r(seed) % 7] : NULL, .is_by_label = bits & 8,
                      .follows = (bits & 48) == 48},
    };
    return (struct vol_user){root, .declares = true, .use = use, .node = nodes[rand_r(seed) % 8]};
}

static bool agree(struct vol_findings a, struct vol_findings b)
{
    return memcmp(a.severity, b.severity, sizeof a.severity) == 0 &&
           memcmp(a.other, b.other, sizeof a.other) == 0;
}

START_TEST(the_quick_check_finds_what_the_exact_one_does)
{
    json_auto_t *roots = roots_new();
    unsigned seed = 1;
    for (int crowd = 0; crowd < CROWDS; crowd++) {
        int common = rand_r(&seed);
        int varying = rand_r(&seed);
        varying &= rand_r(&seed);
        struct vol_user items[CROWD];
        for (size_t i = 0; i < CROWD; i++)
            items[i] = random_user(cor_at(roots, i), common, varying, &seed);
        struct vol_users users = {items, CROWD};
        cor_auto_free struct vol_representatives *list =
            vol_representatives_new(sharings[_i], &users);

        for (size_t i = 0; i < CROWD; i++) {
            size_t count = crowd % 2 ? CROWD : i;
            if (!agree(vol_check_quickly(list, i, count),
                       vol_check(sharings[_i], &items[i], &users, count)))
                ck_abort_msg("they disagree on user %zu of crowd %d", i, crowd);
        }
    }
}
END_TEST

START_TEST(a_finished_job_is_not_filed_under_its_claim)
{
    json_auto_t *job = cor_object_new();
    json_t *volume = cor_object_new();
    cor_set_str(volume, "data", "persistentVolumeClaim", "claimName");
    cor_push(job, volume, "spec", "template", "spec", "volumes");
    json_auto_t *while_running = cor_array_new();
    vol_jobs.indexes[0]->compute(job, while_running);

    json_t *condition = cor_object_new();
    cor_set_str(condition, "Failed", "type");
    cor_set_str(condition, "True", "status");
    cor_push(job, condition, "status", "conditions");
    json_auto_t *once_failed = cor_array_new();
    vol_jobs.indexes[0]->compute(job, once_failed);

    ck_assert_str_eq(cor_as_str(cor_at(while_running, 0)), "data");
    ck_assert_uint_eq(cor_len(once_failed), 0);
}
END_TEST

static int idle_reconciles;

static bool count_idle(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                       struct cor_error *err)
{
    idle_reconciles += cor_str_equal(key.name, "data-1");
    return volumes_controller.reconcile(view, key, plan, err);
}

START_TEST(a_pod_wakes_only_the_claim_that_it_names)
{
    const char *claims =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-0}}\n---\n"
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-1}}";
    const char *pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: "
                      "[{name: data, persistentVolumeClaim: {claimName: data-0}}]}}";
    struct cor_error err;
    struct cor_controller counting = volumes_controller;
    counting.reconcile = count_idle;
    cor_auto(cor_trial) trial = cor_trial_new(&counting, NULL, &err);
    ck_assert(cor_trial_put(trial, claims, &err) && cor_trial_run(trial, 1000, &err));
    idle_reconciles = 0;

    ck_assert(cor_trial_put(trial, pod, &err) && cor_trial_run(trial, 1000, &err));

    ck_assert_str_eq(cor_trial_writes(trial), "update PersistentVolumeClaimRuntime data-0");
    ck_assert_int_eq(idle_reconciles, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    add_cases(tests, &volumes_controller);
    tcase_add_loop_test(tests, the_quick_check_finds_what_the_exact_one_does, 0,
                        COR_COUNT(sharings));
    tcase_add_test(tests, a_pod_wakes_only_the_claim_that_it_names);
    tcase_add_test(tests, a_finished_job_is_not_filed_under_its_claim);
}
