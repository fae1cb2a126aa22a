#include "rollouts/targets.h"

#include "agent.h"
#include "conditions.h"
#include "nodes.h"

#include "base/log.h"

#include "builtin/kinds.h"
#include "hybrid/kinds.h"
#include "openyurt/yurtappset.h"
#include "shared/hybrid/hybrid.h"
#include "shared/workload.h"

#include <stdlib.h>

enum {
    LONGEST_TURN_MS = 200,
    LONGEST_START_MS = 3000,
};

struct target {
    struct targets *all;
    bool is_offline;
    struct cor_timer unready; /* runs while its pods start, or are disturbed */
    const json_t *workload;   /* on the hub */

    /* Only a cluster has these. */
    json_t *cluster;
    struct site site;
    struct agent agent;
};

struct targets {
    const json_t *family;
    struct cor_storage *hub;
    struct faults *faults;
    struct cor_timer turn;
    struct target each[TARGETS];

    uint64_t version;  /* of all storage, at the last refresh */
    json_t *workloads; /* a list, as of then */
    struct truth truth[TARGETS];
};

static void wake(struct targets *targets)
{
    if (!targets_are_busy(targets))
        cor_timer_start(&targets->turn, 1 + dice_roll(&targets->faults->dice, LONGEST_TURN_MS));
}

static const json_t *deployment_of(const struct target *target)
{
    if (!target->cluster)
        return target->workload;
    const json_t *subject = cor_get(target->all->family, "subject");
    return cor_storage_get(target->site.ledger, &kind_deployment, cor_key_of(subject));
}

/* Turns. */

/* The old pods of a Deployment play no part here. Returns whether it had a step to take. */
static bool advance_deployment(struct targets *targets, int index)
{
    struct target *target = &targets->each[index];
    const json_t *deployment = deployment_of(target);
    if (!deployment)
        return false;
    if (!workload_is_observed(deployment) && !cor_timer_is_running(&target->unready) &&
        dice_one_in(&targets->faults->dice, 2))
        cor_timer_start(&target->unready, dice_roll(&targets->faults->dice, LONGEST_START_MS));

    enum nature nature = cor_timer_is_running(&target->unready)
                             ? NEVER_READY
                             : nature_at(image_of(deployment), index);
    int64_t wanted = workload_replicas(deployment);
    json_auto_t *status = cor_object_new();
    cor_set_int(status, cor_generation(deployment), "observedGeneration");
    count_pods(status, wanted, wanted, nature == GOOD ? wanted : 0);
    if (nature == CRASHING)
        condition_set(status, "Progressing", "False", "ProgressDeadlineExceeded");

    if (cor_equal(status, cor_get(deployment, "status")))
        return false;
    if (fault_strikes(targets->faults, FAULT_SLOW_WORKLOAD))
        return true;
    cor_log_info(nature == GOOD       ? "is healthy"
                 : nature == CRASHING ? "crashes"
                                      : "is not ready",
                 "target", target_names[index]);
    json_t *advanced = cor_copy(deployment);
    cor_put(advanced, cor_take(&status), "status");
    cor_storage_put(target->cluster ? target->site.ledger : targets->hub, advanced);
    return true;
}

static void take_turn(void *arg)
{
    struct targets *targets = arg;
    bool is_busy = false;
    each_target (index) {
        struct target *target = &targets->each[index];
        if (target->is_offline)
            continue;
        is_busy |= advance_deployment(targets, index);
        if (target->cluster)
            is_busy |= agent_take_turn(&target->agent, targets->workloads);
    }
    if (is_busy)
        wake(targets);
}

bool targets_are_busy(const struct targets *targets)
{
    return cor_timer_is_running(&targets->turn);
}

/* The truth. */

static const json_t *find_workload(const struct targets *targets, int index)
{
    cor_each (workload, targets->workloads) {
        const char *name = cor_label(workload, YURT_POOL_LABEL) ?: cor_namespace(workload);
        if (cor_str_equal(name, target_names[index]) && !cor_is_deleting(workload))
            return workload;
    }
    return NULL;
}

static struct truth truth_of(const struct target *target)
{
    const json_t *written =
        target->cluster ? hyb_payload_at(target->workload, 0) : target->workload;
    const json_t *running = deployment_of(target);
    int image = workload_is_observed(running) ? image_of(running) : 0;
    return (struct truth){
        .image = image_of(written),
        .replicas = (int)cor_get_int(written, 0, "spec", "replicas"),
        .healthy = workload_ready_replicas(running) > 0 ? image : 0,
        .crashed = cor_condition_of(running, "Progressing") ? image : 0,
        .is_reachable = !target->is_offline,
    };
}

static uint64_t version_of(const struct targets *targets)
{
    uint64_t version = cor_storage_version(targets->hub);
    each_target (index) {
        if (targets->each[index].cluster)
            version += cor_storage_version(targets->each[index].site.ledger);
    }
    return version;
}

bool targets_refresh(struct targets *targets)
{
    if (targets->version == version_of(targets))
        return false;
    targets->version = version_of(targets);
    json_decref(targets->workloads);
    targets->workloads = cor_storage_list_new(
        targets->hub, targets->each[0].cluster ? &kind_manifest_work : &kind_deployment);
    each_target (index) {
        targets->each[index].workload = find_workload(targets, index);
        targets->truth[index] = truth_of(&targets->each[index]);
    }
    wake(targets);
    return true;
}

const struct truth *targets_truth(const struct targets *targets)
{
    return targets->truth;
}

const json_t *targets_workload(const struct targets *targets, int target)
{
    return targets->each[target].workload;
}

/* Trouble. */

void targets_set_offline(struct targets *targets, int target, bool is_offline)
{
    json_t *place = place_new(targets->family, targets->hub, target);
    json_t *status = cor_edit_object(place, "status");
    if (is_set(targets->family)) {
        cor_set_int(status, !is_offline, "readyNodeNum");
        cor_set_int(status, is_offline, "unreadyNodeNum");
    } else {
        condition_set(status, "ManagedClusterConditionAvailable", is_offline ? "Unknown" : "True",
                      "Heartbeat");
    }
    cor_storage_put(targets->hub, place);
    targets->each[target].is_offline = is_offline;
}

void targets_disturb(struct targets *targets, int target, uint64_t duration_ms)
{
    cor_timer_start(&targets->each[target].unready, duration_ms);
    wake(targets);
}

static void on_ready(void *arg)
{
    wake(arg);
}

struct targets *targets_new(const json_t *family, struct cor_loop *loop, struct cor_storage *hub,
                            struct faults *faults)
{
    struct targets *targets = cor_alloc(sizeof *targets);
    *targets = (struct targets){.family = family, .hub = hub, .faults = faults};
    cor_timer_init(&targets->turn, loop, take_turn, targets);
    each_target (index) {
        struct target *target = &targets->each[index];
        target->all = targets;
        cor_timer_init(&target->unready, loop, on_ready, targets);
        targets_set_offline(targets, index, false);
        if (is_set(family))
            continue;
        target->cluster = place_new(family, hub, index);
        site_init_cluster(&target->site, hub, loop, target->cluster);
        agent_init(&target->agent, &target->site, faults);
    }
    return targets;
}

void targets_free(struct targets *targets)
{
    cor_timer_stop(&targets->turn);
    each_target (index) {
        struct target *target = &targets->each[index];
        cor_timer_stop(&target->unready);
        agent_release(&target->agent);
        site_release(&target->site);
        json_decref(target->cluster);
    }
    json_decref(targets->workloads);
    free(targets);
}
