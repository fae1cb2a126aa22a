#include "shared/rollout/observe.h"

bool rollout_is_halted(const json_t *object, const json_t *state)
{
    const char *retry = meta_nonempty(cor_annotation(object, ROLLOUT_RETRY));
    return cor_has(state, "halted") && !rollout_is_new_retry(state, retry);
}

/* Records. */

/* What the state counts for each stage, besides all its "targets". */
static const char *const counts[] = {"healthy", "changing", "failed", "unreachable", NULL};

/*
 * The targets that are in none of those counts. One can be in two, as when it has a slot and is
 * refused its update, so the difference may be negative. The casts keep a hand-edited state from
 * overflowing it.
 */
static int64_t waiting_in(const json_t *stage)
{
    int64_t waiting = (int32_t)cor_get_int(stage, 0, "targets");
    for (const char *const *count = counts; *count; count++)
        waiting -= (int32_t)cor_get_int(stage, 0, *count);
    return waiting > 0 ? waiting : 0;
}

static const char *stage_status(const json_t *state, const char *name)
{
    if (meta_contains(cor_get(state, "passed"), name))
        return "Passed";
    return cor_is(state, name, "stage") ? "Current" : "Pending";
}

static json_t *stage_record_new(const json_t *state, const json_t *stage)
{
    const char *name = cor_get_str_or(stage, "", "name");
    json_t *record = cor_object_new();
    cor_set_str(record, name, "name");
    cor_set_str(record, stage_status(state, name), "status");
    cor_set_int(record, cor_get_int(stage, 0, "targets"), "targets");
    for (const char *const *count = counts; *count; count++)
        cor_set_int(record, cor_get_int(stage, 0, *count), *count);
    cor_set_int(record, waiting_in(stage), "waiting");
    return record;
}

json_t *rollout_record_new(const json_t *object, const json_t *state)
{
    const json_t *condition = cor_condition_of(object, ROLLOUT_CONDITION);
    json_t *record = cor_object_new();
    cor_set_str(record, cor_annotation(object, ROLLOUT_POLICY) ?: "", "policy");
    cor_set_bool(record, rollout_is_paused(object), "paused");
    cor_set_str(record, condition ? rollout_phase_name(rollout_phase_of(condition)) : "", "phase");
    cor_set_str(record, cor_get_str_or(condition, "", "message"), "message");
    cor_set_str(record, cor_get_str_or(state, "", "stage"), "stage");
    cor_set_str(record, cor_get_str_or(state, "", "approval"), "approval");

    json_t *stages = cor_edit_array(record, "stages");
    cor_each (stage, cor_get(state, "stages"))
        cor_push(stages, stage_record_new(state, stage));
    return record;
}

json_t *rollout_revision_new(struct rollout_revision revision)
{
    json_t *record = cor_object_new();
    cor_set_int(record, revision.number, "revision");
    cor_set_str(record, revision.change_cause ?: "", "change_cause");
    cor_set_bool(record, revision.is_current, "current");
    cor_set_bool(record, revision.is_last_good, "last_good");
    cor_set(record, revision.spec, "spec");
    return record;
}

/* Metrics. */

#define OBJECT_LABELS "namespace", "kind", "name"

static const struct cor_metric phase_metric = {
    .name = "coracle_rollout_phase",
    .help = "1, for the phase that the staged rollout of a YurtAppSet or Deployable is in.",
    .labels = COR_STRINGS(OBJECT_LABELS, "phase"),
};

static const struct cor_metric targets_metric = {
    .name = "coracle_rollout_targets",
    .help = "Pools or clusters that an unfinished rollout affects, by their stage and state.",
    .labels = COR_STRINGS(OBJECT_LABELS, "stage", "state"),
};

static void measure_stage(const json_t *object, const json_t *stage, struct cor_page *page)
{
    const char *ns = cor_namespace(object);
    const char *kind = cor_kind_name(object);
    const char *name = cor_name(object);
    const char *stage_name = cor_get_str_or(stage, "", "name");
    cor_page_gauge(page, &targets_metric, COR_STRINGS(ns, kind, name, stage_name, "waiting"),
                   (double)waiting_in(stage));
    for (const char *const *count = counts; *count; count++)
        cor_page_gauge(page, &targets_metric, COR_STRINGS(ns, kind, name, stage_name, *count),
                       (double)cor_get_int(stage, 0, *count));
}

void rollout_measure(const json_t *object, const json_t *state, struct cor_page *page)
{
    const json_t *condition = cor_condition_of(object, ROLLOUT_CONDITION);
    if (!condition)
        return;
    cor_page_gauge(page, &phase_metric,
                   COR_STRINGS(cor_namespace(object), cor_kind_name(object), cor_name(object),
                               rollout_phase_name(rollout_phase_of(condition))),
                   1);

    /* The state can be edited by hand, and one repeated series would spoil the whole scrape. */
    json_auto_t *seen = cor_object_new();
    cor_each (stage, cor_get(state, "stages")) {
        if (meta_add_key(seen, cor_get_str_or(stage, "", "name")))
            measure_stage(object, stage, page);
    }
}
