/* The rules of a rollout, on targets that are only letters. */
#include "support/test.h"

#include "shared/rollout/engine.h"

enum {
    MAX_TARGETS = 12
};

static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};

static struct rollout_policy *policy;
static struct rollout_input in;
static struct rollout_output out;

static struct rollout_policy *policy_new(const char *spec, struct cor_error *err)
{
    json_auto_t *object = cor_object_new();
    cor_put(object, json_of(spec), "spec");
    return rollout_policy_new(object, err);
}

static void use_policy(const char *spec)
{
    struct cor_error err;
    rollout_policy_free(policy);
    in.policy = policy = policy_new(spec, &err);
    ck_assert_msg(policy, "%s", err.message);
}

static void start(const char *spec)
{
    rollout_output_release(&out);
    out = (struct rollout_output){0};
    in = (struct rollout_input){.version = "v2", .can_roll_back = true, .now = 1000};
    use_policy(spec);
}

/*
 * A letter for each target. In capitals it has the wanted version: it is healthy (H), progressing
 * (P), failing (F) or unreachable (U). A dot is a target that the rollout does not affect.
 */
static struct rollout_target target_for(char letter, size_t index)
{
    struct rollout_target target = {names[index], names[index]};
    target.standing = letter == '.'   ? ROLLOUT_UNAFFECTED
                      : letter <= 'Z' ? ROLLOUT_UPDATED
                                      : ROLLOUT_OUTDATED;
    target.health.state = strchr("Pp", letter)    ? COR_HEALTH_PROGRESSING
                          : strchr("Ff.", letter) ? COR_HEALTH_FAILED
                          : strchr("Uu", letter)  ? COR_HEALTH_UNKNOWN
                                                  : COR_HEALTH_HEALTHY;
    return target;
}

/* Takes one step, and returns the names of the outdated targets that may change after it. */
static const char *turns(const char *letters)
{
    static char result[MAX_TARGETS + 1];
    struct rollout_target targets[MAX_TARGETS];
    size_t len = strlen(letters);
    for (size_t i = 0; i < len; i++)
        targets[i] = target_for(letters[i], i);

    struct rollout_output next = {0};
    rollout_advance(&in, targets, len, &next);
    rollout_output_release(&out);
    out = next;
    in.state = out.state;

    char *end = result;
    for (size_t i = 0; i < len; i++) {
        if (targets[i].standing == ROLLOUT_OUTDATED &&
            rollout_action_for(&in, names[i], ROLLOUT_OUTDATED) == ROLLOUT_UPDATE)
            *end++ = *names[i];
    }
    *end = '\0';
    return result;
}

#define assert_step(letters, expected_turns, expected_phase)                                       \
    do {                                                                                           \
        ck_assert_str_eq(turns(letters), expected_turns);                                          \
        ck_assert_int_eq(out.phase, expected_phase);                                               \
    } while (0)

#define CANARY "{'name':'canary','names':['a'],'soak':'1m'}"

START_TEST(a_slot_is_given_again_once_its_target_is_healthy)
{
    start("{'stages':[{'name':'all','maxConcurrent':'50%'}]}");
    assert_step("hhhhh", "ab", ROLLOUT_PROGRESSING);
    assert_step("PPhhh", "", ROLLOUT_PROGRESSING);
    assert_step("PHhhh", "c", ROLLOUT_PROGRESSING);
    assert_step("HHPhh", "d", ROLLOUT_PROGRESSING);
    assert_step("HHHHh", "e", ROLLOUT_PROGRESSING);
    assert_step("HHHHH", "", ROLLOUT_COMPLETE);
    ck_assert_uint_eq(cor_len(out.state), 0);
}

START_TEST(a_soak_starts_again_after_any_trouble)
{
    start("{'stages':[" CANARY "]}");
    assert_step("Hh", "", ROLLOUT_SOAKING);
    ck_assert_int_eq(out.wake_at, 1061);
    in.now = 1050;
    assert_step("Ph", "", ROLLOUT_PROGRESSING);
    assert_step("Hh", "", ROLLOUT_SOAKING);
    in.now = 1100;
    assert_step("Uh", "", ROLLOUT_WAITING);
    assert_step("Hh", "", ROLLOUT_SOAKING);
    in.now = 1160;
    assert_step("Hh", "", ROLLOUT_SOAKING);
    in.now = 1161;
    assert_step("Hh", "b", ROLLOUT_PROGRESSING);
}

START_TEST(an_unreachable_target_neither_fails_nor_takes_a_slot)
{
    start("{'stages':[{'name':'all','maxConcurrent':1}]}");
    assert_step("uhh", "b", ROLLOUT_PROGRESSING);
    assert_step("uPh", "", ROLLOUT_PROGRESSING);
    in.now += 3600;
    assert_step("uUh", "c", ROLLOUT_PROGRESSING);
    assert_step("hPH", "", ROLLOUT_PROGRESSING);
    ck_assert_int_eq(out.wake_at, in.now + 600);
    assert_step("hHH", "a", ROLLOUT_PROGRESSING);
}

START_TEST(failures_are_tolerated_up_to_the_limit)
{
    start("{'stages':[{'name':'all','maxConcurrent':1}],'maxFailures':'25%'}");
    assert_step("Fhhh", "b", ROLLOUT_PROGRESSING);
    assert_step("PHhh", "c", ROLLOUT_PROGRESSING);
    assert_step("PHFh", "", ROLLOUT_HALTED);
    assert_step("HHHh", "", ROLLOUT_HALTED);
}

START_TEST(a_stage_does_not_pass_on_failures_alone)
{
    start("{'stages':[" CANARY "],'maxFailures':1}");
    assert_step("Fh", "", ROLLOUT_WAITING);
}

START_TEST(a_canary_that_fails_later_still_rolls_back)
{
    start("{'stages':[{'name':'canary','names':['a']}],'onFailure':'Rollback'}");
    assert_step("Hhh", "bc", ROLLOUT_PROGRESSING);
    assert_step("FPh", "", ROLLOUT_ROLLED_BACK);
    ck_assert_int_eq(rollout_action_for(&in, "b", ROLLOUT_UPDATED), ROLLOUT_REVERT);
    in.version = "v3";
    ck_assert_int_eq(rollout_action_for(&in, "b", ROLLOUT_OUTDATED), ROLLOUT_KEEP);
}

START_TEST(an_approval_is_for_one_stage_of_one_version)
{
    start("{'stages':[{'name':'all','approval':'Manual'}]}");
    in.approved = "all@v1,other@v2";
    assert_step("hh", "", ROLLOUT_AWAITING_APPROVAL);
    in.approved = "all@v2";
    assert_step("hh", "ab", ROLLOUT_PROGRESSING);
    in.version = "v3";
    assert_step("hh", "", ROLLOUT_AWAITING_APPROVAL);
}

START_TEST(a_pause_stops_turns_but_not_a_halt)
{
    start("{'stages':[{'name':'all'}]}");
    assert_step("hh", "ab", ROLLOUT_PROGRESSING);
    in.is_paused = true;
    assert_step("Ph", "", ROLLOUT_IS_PAUSED);
    assert_step("Fh", "", ROLLOUT_HALTED);
}

START_TEST(a_new_edit_starts_again_and_counts_what_is_still_changing)
{
    start("{'stages':[{'name':'one','names':['a'],'maxConcurrent':1},{'name':'two'}]}");
    assert_step("Hhh", "bc", ROLLOUT_PROGRESSING);
    assert_step("HPP", "", ROLLOUT_PROGRESSING);
    in.version = "v3";
    in.now += 60;
    assert_step("hpp", "", ROLLOUT_PROGRESSING);
    assert_step("hhf", "a", ROLLOUT_PROGRESSING);
}

START_TEST(neither_deleting_nor_editing_the_policy_releases_the_rest)
{
    start("{'stages':[" CANARY "]}");
    assert_step("Hhhhhhhhhhh", "", ROLLOUT_SOAKING);
    in.policy = NULL;
    in.now += 3600;
    assert_step("Hhhhhhhhhhh", "", ROLLOUT_HELD);
    use_policy("{'stages':[{'name':'all'}]}");
    assert_step("Hhhhhhhhhhh", "bc", ROLLOUT_PROGRESSING);
    assert_step("HHPhhhhhhhh", "d", ROLLOUT_PROGRESSING);
}

START_TEST(latecomers_catch_up_within_the_limit)
{
    start("{'stages':[{'name':'all','maxConcurrent':2}]}");
    assert_step("Huuu", "", ROLLOUT_COMPLETE);
    in.version = NULL;
    assert_step(".hhh", "bc", ROLLOUT_PROGRESSING);
    assert_step(".HHh", "d", ROLLOUT_PROGRESSING);
    assert_step(".HHH", "", ROLLOUT_COMPLETE);
}

START_TEST(only_one_of_the_targets_that_were_still_changing_goes_on)
{
    start("{'stages':[{'name':'all','maxConcurrent':1}]}");
    assert_step("PP", "", ROLLOUT_PROGRESSING);
    in.version = "v3";
    assert_step("pp", "a", ROLLOUT_PROGRESSING);
}

START_TEST(a_rollout_that_ends_despite_a_failure_leaves_no_state)
{
    start("{'stages':[{'name':'all'}],'maxFailures':1}");
    assert_step("HF", "", ROLLOUT_COMPLETE);
    ck_assert_uint_eq(cor_len(out.state), 0);
}

START_TEST(moving_targets_into_a_stage_that_has_passed_completes_nothing)
{
    start("{'stages':[{'name':'one','names':['a']},{'name':'two','approval':'Manual'}]}");
    assert_step("Hhhh", "", ROLLOUT_AWAITING_APPROVAL);
    use_policy(_i ? "{'stages':[{'name':'one'}]}"
                  : "{'stages':[{'name':'one','names':['a','b','c','d']},{'name':'two'}]}");
    assert_step("Hhhh", "b", ROLLOUT_PROGRESSING);
    assert_step("HFhh", "", ROLLOUT_HALTED);
}

START_TEST(an_edit_before_the_first_turn_releases_no_more)
{
    start("{'stages':[{'name':'all','approval':'Manual'}]}");
    assert_step("hhh", "", ROLLOUT_AWAITING_APPROVAL);
    use_policy("{'stages':[{'name':'all'}]}");
    assert_step("hhh", "a", ROLLOUT_PROGRESSING);
}

START_TEST(a_latecomer_that_fails_halts_the_others)
{
    start("{'stages':[{'name':'all','maxConcurrent':1}],'onFailure':'Rollback'}");
    in.version = NULL;
    assert_step("hhu", "a", ROLLOUT_PROGRESSING);
    assert_step("Fhu", "", ROLLOUT_HALTED);
    assert_step("Hhu", "", ROLLOUT_HALTED);
    in.retry = "1";
    assert_step("Hhu", "b", ROLLOUT_PROGRESSING);
    assert_step("HFu", "", ROLLOUT_HALTED);
    assert_step("Hfu", "b", ROLLOUT_PROGRESSING);
}

START_TEST(a_retry_value_that_comes_back_is_no_retry)
{
    start("{'stages':[{'name':'all','maxConcurrent':1}]}");
    in.retry = "from-git";
    assert_step("Fh", "", ROLLOUT_HALTED);
    in.retry = "by-hand";
    assert_step("Fh", "", ROLLOUT_HALTED);
    in.retry = "from-git";
    assert_step("Hh", "", ROLLOUT_HALTED);
}

START_TEST(a_stage_that_was_skipped_counts_once_the_change_reaches_it)
{
    start("{'stages':[" CANARY ",{'name':'two','names':['b']},{'name':'three'}]}");
    assert_step("..h", "c", ROLLOUT_PROGRESSING);
    assert_step("hhP", "a", ROLLOUT_PROGRESSING);
    assert_step("HhP", "", ROLLOUT_SOAKING);
}

START_TEST(going_back_is_not_held_to_the_deadline_of_the_abandoned_version)
{
    start("{'stages':[{'name':'all'}]}");
    assert_step("P", "", ROLLOUT_PROGRESSING);
    in.version = NULL;
    in.now += 599;
    assert_step("p", "a", ROLLOUT_PROGRESSING);
    assert_step("P", "", ROLLOUT_COMPLETE);
    in.now += 1;
    assert_step(".", "", ROLLOUT_COMPLETE);
}

static const struct {
    const char *spec;
    const char *message;
} invalid[] = {
    {"{}", "'spec.stages' is required"},
    {"{'stages':[]}", "'spec.stages' must have at least 1 element"},
    {"{'stages':[{'name':'a','sook':'1m'}]}", "'spec.stages[0].sook' is not a known field"},
    {"{'stages':[{'name':'a','selector':{}}]}", "'spec.stages[0].selector': is empty"},
    {"{'stages':[{'name':'a','selector':{'ring':'x'}}]}", "selector.ring' is not a known field"},
    {"{'stages':[{'name':'a','selector':{'matchLabels':{'x':1}}}]}",
     "matchLabels[x]' must be a string"},
    {"{'stages':[{'name':'a','selector':{'matchLabels':{'x':'-'}}}]}", "selector' is malformed"},
    {"{'stages':[{'name':'a','names':[]}]}", "names' must have at least 1 element"},
    {"{'stages':[{'name':'a'},{'name':'b'}]}",
     "'spec.stages[0]': every stage but the last needs a selector"},
    {"{'stages':[{'name':'a','names':['x']},{'name':'a'}]}",
     "'spec.stages[0]': must not have two stages of one name"},
    {"{'stages':[{'name':'a','maxConcurrent':0}]}", "maxConcurrent' must be at least 1"},
    {"{'stages':[{'name':'a','maxConcurrent':'101%'}]}", "a percentage from 1% to 100%"},
    {"{'stages':[{'name':'a','soak':600}]}", "soak' must be a string"},
    {"{'stages':[{'name':'a','approval':'manual'}]}", "must be Automatic or Manual"},
    {"{'stages':[{'name':'a'}],'progressDeadline':'0s'}", "progressDeadline': must be more than 0"},
    {"{'stages':[{'name':'a'}],'maxFailures':-1}", "'spec.maxFailures' must be at least 0"},
};

START_TEST(an_invalid_policy_names_its_field)
{
    struct cor_error err;
    ck_assert_ptr_null(policy_new(invalid[_i].spec, &err));
    assert_contains(err.message, invalid[_i].message);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_slot_is_given_again_once_its_target_is_healthy);
    tcase_add_test(tests, a_soak_starts_again_after_any_trouble);
    tcase_add_test(tests, an_unreachable_target_neither_fails_nor_takes_a_slot);
    tcase_add_test(tests, failures_are_tolerated_up_to_the_limit);
    tcase_add_test(tests, a_stage_does_not_pass_on_failures_alone);
    tcase_add_test(tests, a_canary_that_fails_later_still_rolls_back);
    tcase_add_test(tests, an_approval_is_for_one_stage_of_one_version);
    tcase_add_test(tests, a_pause_stops_turns_but_not_a_halt);
    tcase_add_test(tests, a_new_edit_starts_again_and_counts_what_is_still_changing);
    tcase_add_test(tests, neither_deleting_nor_editing_the_policy_releases_the_rest);
    tcase_add_test(tests, latecomers_catch_up_within_the_limit);
    tcase_add_test(tests, only_one_of_the_targets_that_were_still_changing_goes_on);
    tcase_add_test(tests, a_rollout_that_ends_despite_a_failure_leaves_no_state);
    tcase_add_loop_test(tests, moving_targets_into_a_stage_that_has_passed_completes_nothing, 0, 2);
    tcase_add_test(tests, an_edit_before_the_first_turn_releases_no_more);
    tcase_add_test(tests, a_latecomer_that_fails_halts_the_others);
    tcase_add_test(tests, a_retry_value_that_comes_back_is_no_retry);
    tcase_add_test(tests, a_stage_that_was_skipped_counts_once_the_change_reaches_it);
    tcase_add_test(tests, going_back_is_not_held_to_the_deadline_of_the_abandoned_version);
    add_table_test(tests, an_invalid_policy_names_its_field, invalid);
}
