/* What `rollout status` makes of one look at an object. */
#include "support/test.h"

#include "rollout/internal.h"

enum {
    SET,
    DEPLOYABLE,
};

#define STAGED "'coracle.dev/rollout-policy':'careful'"
#define RETRIED STAGED ",'coracle.dev/rollout-retry':'2'"
#define HALTED "RolledOut=RolloutHalted Stalled=RolloutHalted"

/* A condition is written as TYPE=REASON, and has its type as its message. */
static const struct {
    int kind;
    const char *annotations;
    const char *conditions;
    const char *state;
    const char *targets;
    const char *verdict;
} looks[] = {
    {SET, "", "", .verdict = "done"},
    {SET, "", "Reconciling=PoolsUnreachable", .verdict = "waiting Ready"},
    {SET, "", "Reconciling=PoolsProgressing Stalled=PoolsFailing", .verdict = "failed Stalled"},

    /* The annotation has just been added, or removed. */
    {SET, STAGED, "", .verdict = "waiting the controller"},
    {SET, "", HALTED, "'halted':'a'", .verdict = "waiting the controller"},

    {SET, STAGED, "RolledOut=RolloutComplete", .verdict = "done"},
    {SET, STAGED, "RolledOut=RolloutComplete Reconciling=PoolsUnreachable",
     .verdict = "done Reconciling"},
    {SET, STAGED, "RolledOut=RolloutComplete Reconciling=PoolsProgressing",
     .verdict = "waiting Ready"},
    {SET, STAGED, "RolledOut=RolloutComplete Stalled=PoolsFailing", .verdict = "failed Stalled"},
    {SET, STAGED, "RolledOut=RolloutSoaking Reconciling=RolloutSoaking Stalled=PoolsFailing",
     .verdict = "waiting RolledOut"},
    {SET, STAGED, "RolledOut=RolloutSoaking Stalled=InvalidSpec", .verdict = "failed Stalled"},
    {SET, STAGED, "RolledOut=RolloutHeld Stalled=RolloutHeld", .verdict = "held RolledOut"},

    /* A retry is asked for; then the state is stored; and then the rollout halts again. */
    {SET, STAGED, HALTED, "'halted':'a'", .verdict = "failed RolledOut"},
    {SET, RETRIED, HALTED, "'halted':'a','retry':'1'", .verdict = "waiting the controller"},
    {SET, RETRIED, HALTED, "'retry':'2'", .verdict = "waiting the controller"},
    {SET, RETRIED, HALTED, "'halted':'a','retry':'2'", .verdict = "failed RolledOut"},

    {DEPLOYABLE, STAGED, "RolledOut=RolloutComplete Reconciling=ClusterUnreachable",
     .targets = "'a':{'reason':'ClusterUnreachable'},'b':{'phase':'Deployed'}",
     .verdict = "done Reconciling"},
    {DEPLOYABLE, STAGED, "RolledOut=RolloutComplete Reconciling=ClusterUnreachable",
     .targets = "'a':{'reason':'ClusterUnreachable'},'b':{'reason':'Progressing'}",
     .verdict = "waiting Ready"},
};

static json_t *mapping_new(const char *members)
{
    cor_auto_free char *text = cor_format("{%s}", members ?: "");
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    struct cor_error err;
    json_t *mapping = cor_json_parse(text, strlen(text), &err);
    ck_assert_ptr_nonnull(mapping);
    return mapping;
}

static void add_condition(json_t *object, const char *type, bool holds, const char *reason)
{
    json_t *condition = cor_object_new();
    cor_set_str(condition, type, "type");
    cor_set_str(condition, holds ? "True" : "False", "status");
    cor_set_str(condition, reason, "reason");
    cor_set_str(condition, type, "message");
    cor_push(object, condition, "status", "conditions");
}

static json_t *object_new(int i)
{
    json_t *object = mapping_new("'metadata':{'generation':2},'status':{'observedGeneration':2}");
    cor_put(object, mapping_new(looks[i].annotations), "metadata", "annotations");
    cor_put(object, mapping_new(looks[i].targets), "status", "perDeployerStatus");

    cor_auto_free char *conditions = cor_str_copy(looks[i].conditions);
    for (char *rest = conditions; rest && *rest;) {
        const char *type = strsep(&rest, "=");
        add_condition(object, type, true, strsep(&rest, " "));
    }
    bool is_ready =
        !cor_condition_of(object, "Stalled") && !cor_condition_of(object, "Reconciling");
    add_condition(object, "Ready", is_ready, "Any");
    return object;
}

static char *verdict_new(int i, const json_t *object)
{
    static const char *const words[] = {
        [PROGRESS_WAITING] = "waiting",
        [PROGRESS_DONE] = "done",
        [PROGRESS_HELD] = "held",
        [PROGRESS_FAILED] = "failed",
    };
    json_auto_t *state = mapping_new(looks[i].state);
    struct progress progress = progress_of(rollout_kinds[looks[i].kind], object, state);
    return cor_format("%s%s%.14s", words[progress.state], progress.message ? " " : "",
                      progress.message ?: "");
}

START_TEST(the_verdict_follows_the_conditions_and_annotations)
{
    json_auto_t *object = object_new(_i);
    cor_auto_free char *verdict = verdict_new(_i, object);
    ck_assert_str_eq(verdict, looks[_i].verdict);
}
END_TEST

START_TEST(a_status_of_an_older_generation_says_nothing)
{
    json_auto_t *object = object_new(_i);
    cor_set_int(object, 3, "metadata", "generation");
    cor_auto_free char *verdict = verdict_new(_i, object);
    ck_assert_str_eq(verdict, "waiting the controller");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, the_verdict_follows_the_conditions_and_annotations, looks);
    add_table_test(tests, a_status_of_an_older_generation_says_nothing, looks);
}
