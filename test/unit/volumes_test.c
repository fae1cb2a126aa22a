#include "support/cases.h"

#include "volumes/volumes.h"

#include "shared/claims/claims.h"

#include <coracle/trial.h>

static const struct vol_placement placements[] = {
    {0}, {.pin = "a"}, {.pin = "b"}, {.pin = "b", .is_by_label = true}, {.follows = true},
};

static const struct vol_sharing sharings[] = {
    {VOL_ONE_POD},
    {VOL_ONE_NODE},
    {VOL_ONE_NODE, .is_strict = true},
};

enum {
    SORTS = 2 * 2 * 2 * COR_COUNT(placements),
};

static struct vol_user user_of_sort(const json_t *root, size_t sort)
{
    struct vol_use use = {
        .pods = 1, .writers = sort & 1, .is_endless = sort & 2, .placement = placements[sort / 8]};
    return (struct vol_user){root, .declares = true, .use = use, .node = sort & 4 ? "a" : NULL};
}

static bool is_denied(struct vol_findings findings)
{
    bool denied = false;
    for (size_t i = 0; i < VOL_REASON_COUNT; i++)
        denied |= findings.severity[i] == VOL_DENIAL;
    return denied;
}

START_TEST(the_quick_check_denies_whom_the_exact_one_does)
{
    json_auto_t *holder = cor_object_new();
    json_auto_t *newcomer = cor_object_new();
    cor_set_str(newcomer, "newcomer", "metadata", "name");

    for (size_t mix = 0; mix < (size_t)SORTS * SORTS * SORTS; mix++) {
        struct vol_user items[] = {user_of_sort(holder, mix % SORTS),
                                   user_of_sort(holder, mix / SORTS % SORTS),
                                   user_of_sort(newcomer, mix / SORTS / SORTS)};
        struct vol_users users = {items, COR_COUNT(items)};
        cor_auto_free bool *may_be_denied = vol_may_be_denied_new(sharings[_i], &users);
        if (may_be_denied[2] != is_denied(vol_check(sharings[_i], &items[2], &users, 2)))
            ck_abort_msg("they disagree on mix %zu", mix);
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
    tcase_add_loop_test(tests, the_quick_check_denies_whom_the_exact_one_does, 0,
                        COR_COUNT(sharings));
    tcase_add_test(tests, a_pod_wakes_only_the_claim_that_it_names);
    tcase_add_test(tests, a_finished_job_is_not_filed_under_its_claim);
}
