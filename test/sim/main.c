/* Runs stories with faults, and compares each with the same story undisturbed. */
#include "cli/flags.h"
#include "others.h"
#include "pair/pair.h"
#include "planted.h"
#include "rollouts/rollouts.h"
#include "story.h"
#include "world.h"

#include "base/heap.h"
#include "base/log.h"
#include "controller/setup.h"

#include <inttypes.h>
#include <registry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct cor_flag seed_flag = {
    .name = "--seed",
    .value_name = "N",
    .fallback = "0",
    .help = "The seed of the first run",
};

static const struct cor_flag runs_flag = {
    .name = "--runs",
    .value_name = "N",
    .fallback = "1",
    .help = "How many seeds to run",
};

static const struct cor_flag step_flag = {
    .name = "--step",
    .value_name = "N",
    .fallback = "1",
    .help = "From one seed to the next",
};

static const struct cor_flag agent_flag = {
    .name = "--agent",
    .help = "Run the stories of the real agent, with a hub and one managed cluster",
};

static const struct cor_flag rollouts_flag = {
    .name = "--rollouts",
    .help = "Run staged rollouts of sets and Deployables, and audit them",
};

static const struct cor_flag reach_all_flag = {
    .name = "--reach-all",
    .help = "Fail unless the rollouts reach each of the cases that are counted",
};

/* Its choices are in the order of enum bug. */
static const struct cor_flag plant_flag = {
    .name = "--plant",
    .choices = COR_STRINGS("nothing", "no-write-overlay", "no-delete-precondition",
                           "unsynced-is-empty", "missed-wake-up", "foreign-is-ours", "no-grace",
                           "forgotten-slots", "unbroken-soak", "forgotten-halt", "endless-soak"),
    .fallback = "nothing",
    .help = "Put in a bug, and succeed at the first run that fails with it and not without",
};

static const struct cor_flag trace_flag = {
    .name = "--trace",
    .help = "Log each act, fault and write of the disturbed runs, and of others that fail",
};

static const struct cor_flag keep_going_flag = {
    .name = "--keep-going",
    .help = "Do not stop at the first failure",
};

static const struct cor_flag *const *const flags =
    COR_FLAGS(&seed_flag, &runs_flag, &step_flag, &agent_flag, &rollouts_flag, &reach_all_flag,
              &plant_flag, &trace_flag, &keep_going_flag);

enum mode {
    CONTROLLERS,
    AGENT,
    ROLLOUTS,
};

static const struct {
    const char *flag; /* with a space before it */
    const char *families;
    struct faults (*faults_of)(uint64_t seed);
} modes[] = {
    [CONTROLLERS] = {"", SIM_DIR "/families", faults_of},
    [AGENT] = {" --agent", SIM_DIR "/pair/families", agent_faults_of},
    [ROLLOUTS] = {" --rollouts", SIM_DIR "/rollouts/families", rollout_faults_of},
};

struct campaign {
    const struct cor_args *args;
    enum mode mode;
    const json_t *families;

    uint64_t story_number;
    json_t *story;     /* NULL at first */
    json_t *essences;  /* of the undisturbed run, after each round */
    json_t *deletions; /* likewise */

    uint64_t runs;
    uint64_t failures;
    bool has_caught_bug;
    uint64_t writes;
    uint64_t struck[FAULT_COUNT];
    struct milestones milestones;
};

static enum cor_log_level log_level(const struct campaign *campaign)
{
    return cor_args_value(campaign->args, &trace_flag) ? COR_LOG_INFO : COR_LOG_NONE;
}

static void run_undisturbed(struct campaign *campaign, uint64_t number, enum cor_log_level level,
                            struct cor_buf *verdict)
{
    json_decref(campaign->story);
    json_decref(campaign->essences);
    json_decref(campaign->deletions);
    campaign->story_number = number;
    campaign->story = story_new(campaign->families, number);
    campaign->essences = cor_array_new();
    campaign->deletions = cor_array_new();

    planted_bug = NO_BUG;
    cor_log_configure(level, COR_LOG_TEXT);
    struct faults none = {0};
    cor_auto(world) world = world_new(cor_get(campaign->story, "family"), &none, verdict);
    cor_each (round, cor_get(campaign->story, "rounds")) {
        world_play(world, round);
        cor_push(campaign->essences, world_rest(world));
        cor_append(campaign->deletions, world_deleted(world));
    }
}

/* A workload that is deleted and made again ends the same, but its pods have restarted. */
static void check_deletions(const struct world *world, const json_t *needed,
                            struct cor_buf *verdict)
{
    cor_each_member (id, unused, world_deleted(world)) {
        if (verdict->len == 0 && !cor_has(needed, id))
            cor_buf_printf(verdict, "%s is deleted without need", id);
    }
}

/* Returns the number of writes. */
static size_t compare(const struct campaign *campaign, struct faults *faults,
                      struct cor_buf *verdict)
{
    cor_auto(world) world = world_new(cor_get(campaign->story, "family"), faults, verdict);
    const json_t *expected = NULL;
    cor_each (round, cor_get(campaign->story, "rounds")) {
        if (verdict->len > 0)
            break;
        expected = cor_has(round, "races") ? NULL : cor_at(campaign->essences, cor_index_of(round));
        world_play(world, round);
        world_reach(world, expected);
        if (expected && cor_len(cor_get(round, "acts")) == 1)
            check_deletions(world, cor_at(campaign->deletions, cor_index_of(round)), verdict);
    }
    world_end(world, expected);
    return world_writes(world);
}

/* Returns the number of writes. */
static size_t play(struct campaign *campaign, struct faults *faults, struct cor_buf *verdict)
{
    switch (campaign->mode) {
    case AGENT:
        return pair_run(campaign->story, faults, verdict);
    case ROLLOUTS:
        return rollouts_run(cor_get(campaign->story, "family"), faults, &campaign->milestones,
                            verdict);
    default:
        return compare(campaign, faults, verdict);
    }
}

static void run_disturbed(struct campaign *campaign, uint64_t seed, enum bug bug,
                          struct cor_buf *verdict)
{
    planted_bug = bug;
    cor_log_configure(log_level(campaign), COR_LOG_TEXT);
    struct faults faults = modes[campaign->mode].faults_of(seed);
    campaign->writes += play(campaign, &faults, verdict);
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        campaign->struck[fault] += faults.struck[fault];
}

static bool passes(struct campaign *campaign, uint64_t seed)
{
    cor_auto_buf verdict = {0};
    run_disturbed(campaign, seed, NO_BUG, &verdict);
    return verdict.len == 0;
}

/* The agent's runs are not compared with another, so each can have a story of its own. */
static void draw_story(struct campaign *campaign, uint64_t seed)
{
    json_decref(campaign->story);
    campaign->story = story_new(campaign->families, dice_roll(&(struct dice){seed}, UINT32_MAX));
}

/* What the user does in a rollout depends on how far it has come, so it is drawn on the way. */
static void draw_family(struct campaign *campaign, uint64_t seed)
{
    json_decref(campaign->story);
    campaign->story = cor_object_new();
    cor_set(campaign->story, cor_at(campaign->families, seed % cor_len(campaign->families)),
            "family");
}

static void run(struct campaign *campaign, uint64_t seed)
{
    cor_auto_buf verdict = {0};
    if (campaign->mode == AGENT)
        draw_story(campaign, seed);
    else if (campaign->mode == ROLLOUTS)
        draw_family(campaign, seed);
    else if (!campaign->story || campaign->story_number != seed / VARIANTS)
        run_undisturbed(campaign, seed / VARIANTS, COR_LOG_NONE, &verdict);
    const char *which = verdict.len > 0 ? ", undisturbed" : "";
    enum bug bug = (enum bug)cor_args_choice(campaign->args, &plant_flag);
    if (verdict.len == 0) {
        run_disturbed(campaign, seed, bug, &verdict);
        campaign->has_caught_bug |= bug != NO_BUG && verdict.len > 0 && passes(campaign, seed);
    } else if (log_level(campaign) != COR_LOG_NONE) {
        cor_auto_buf again = {0};
        run_undisturbed(campaign, seed / VARIANTS, log_level(campaign), &again);
    }

    campaign->runs++;
    if (verdict.len == 0)
        return;
    campaign->failures++;
    printf("seed %" PRIu64 " (%s%s): %s\n", seed, cor_get_str(campaign->story, "family", "family"),
           which, verdict.data);
    fflush(stdout);

    /* A story that has failed undisturbed leaves nothing to compare its next seed with. */
    if (*which)
        json_decref(cor_take(&campaign->story));
}

static uint64_t number_of(const struct cor_args *args, const struct cor_flag *flag)
{
    const char *text = cor_args_value(args, flag);
    if (!*text || text[strspn(text, "0123456789")]) {
        fprintf(stderr, "%s takes a whole number\n", flag->name);
        exit(2);
    }
    return strtoull(text, NULL, 10);
}

static void report(const struct campaign *campaign)
{
    printf("%" PRIu64 " runs, %" PRIu64 " failures, %" PRIu64 " writes", campaign->runs,
           campaign->failures, campaign->writes);
    for (int fault = 0; fault < FAULT_COUNT; fault++) {
        if (campaign->struck[fault] > 0)
            printf(", %" PRIu64 " %s", campaign->struck[fault], fault_names[fault]);
    }
    if (campaign->failures)
        printf("\nReplay one with%s --seed=N --trace.", modes[campaign->mode].flag);
    puts("");
}

/* Returns false if every case had to come up, and one never did. */
static bool report_milestones(const struct campaign *campaign)
{
    cor_auto_buf text = {0};
    milestones_describe(&campaign->milestones, &text);
    printf("They reached %s\n", text.data);

    const char *missing = milestones_missing(&campaign->milestones);
    if (!missing || !cor_args_value(campaign->args, &reach_all_flag))
        return true;
    printf("There were no %s, so the runs prove too little.\n", missing);
    return false;
}

static enum mode mode_of(const struct cor_args *args)
{
    if (cor_args_value(args, &rollouts_flag))
        return ROLLOUTS;
    return cor_args_value(args, &agent_flag) ? AGENT : CONTROLLERS;
}

int main(int argc, char **argv)
{
    struct cor_error err;
    cor_auto(cor_args) args = cor_args_new(flags, argc, argv, &err);
    if (!args || cor_args_value(args, &cor_flag_help)) {
        cor_auto_buf help = {0};
        cor_flags_describe(&help, flags);
        fprintf(stderr, "%s\n%s", args ? "Flags:" : err.message, help.data);
        return 2;
    }

    cor_heap_pool_json(); /* as the daemon does */
    uint64_t first_seed = number_of(args, &seed_flag);
    uint64_t runs = number_of(args, &runs_flag);
    uint64_t step = number_of(args, &step_flag);

    cor_auto(cor_controller_set) all = cor_controller_set_new(builtin_controllers, NULL, &err);
    controller_set = cor_controller_set_controllers(all);
    json_auto_t *families = families_new(modes[mode_of(args)].families);
    struct campaign campaign = {args, mode_of(args), families};
    for (uint64_t i = 0; i < runs; i++) {
        if (campaign.failures == 0 || cor_args_value(args, &keep_going_flag))
            run(&campaign, first_seed + i * step);
    }
    report(&campaign);
    bool was_idle = campaign.mode == ROLLOUTS && !report_milestones(&campaign);
    json_decref(campaign.story);
    json_decref(campaign.essences);
    json_decref(campaign.deletions);
    return cor_args_choice(args, &plant_flag) == NO_BUG ? campaign.failures > 0 || was_idle
                                                        : !campaign.has_caught_bug;
}
