#include "rollouts/rollouts.h"

#include "link.h"
#include "others.h"
#include "rollouts/audit.h"
#include "rollouts/user.h"

#include "base/log.h"
#include "controller/controller.h"
#include "controller/manager.h"
#include "fake/sandbox.h"

#include "shared/rollout/rollout.h"

enum {
    START_SECONDS = 1700000000,
    MOST_ACTS = 8,
    LONGEST_DOWN_MS = 600, /* after a crash */
    MOST_STEPS = 2000,     /* of the loop, in one millisecond */
    TICK_MS = 1000,
    QUIET_MS = 100000,    /* beyond any soak or deadline */
    PATIENCE_MS = 600000, /* beyond the longest wait of a watch, and a few rollouts */
};

struct run {
    const json_t *family;
    struct faults *faults;
    struct cor_buf *verdict;

    struct cor_sandbox *sandbox; /* for its loop and its server */
    struct cor_loop *loop;
    struct cor_storage *hub;
    struct link link;

    const struct cor_controller *controllers[2];
    struct cor_manager_options options;
    struct cor_observer observer;
    struct cor_client *client;   /* NULL while the process is down */
    struct cor_manager *manager; /* likewise */
    struct cor_timer restart;
    bool has_concluded; /* its last reconcile left nothing to retry */

    struct targets *targets;
    struct user user;
    struct record record;
    struct rollout_audit *audit; /* NULL until the first version runs */
};

static uint64_t now_ms(const struct run *run)
{
    return cor_loop_now_ms(run->loop);
}

static bool is_well(const struct run *run)
{
    return run->verdict->len == 0;
}

/* The process. */

static void start_process(void *arg)
{
    struct run *run = arg;
    run->client = cor_client_new(run->loop, &run->link.transport);
    run->manager = cor_manager_new(run->loop, run->client, &run->options);
}

static void kill_process(struct run *run)
{
    cor_timer_stop(&run->restart);
    cor_manager_free(cor_take(&run->manager));
    cor_client_free(cor_take(&run->client));
    run->link.is_down = false;
    run->has_concluded = false;
}

static void on_write(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step)
{
    (void)observer, (void)controller, (void)key, (void)step;
}

static void on_reconcile(struct cor_observer *observer, const struct cor_controller *controller,
                         const char *key, const struct cor_reconcile_result *result)
{
    (void)controller, (void)key;
    struct run *run = cor_container_of(observer, struct run, observer);
    run->has_concluded = result->retry == COR_RETRY_NONE && !result->is_inconclusive;
}

/* It does not ask whether a change has woken the controller: to miss one is a fault. */
static bool has_caught_up(const struct run *run)
{
    if (!run->has_concluded || targets_are_busy(run->targets) || !link_is_calm(&run->link))
        return false;
    const struct cor_controller_instance *instance =
        cor_manager_controllers(run->manager)->items[0];
    return cor_controller_is_started(instance) && !cor_controller_is_busy(instance) &&
           !cor_sources_are_stale(cor_manager_sources(run->manager, run->controllers[0]));
}

static int before_write(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    (void)message;
    struct run *run = arg;
    if (write->stored && fault_strikes(run->faults, FAULT_CONFLICT))
        touch(run->hub, write->stored);
    return 0;
}

/* Time. */

static struct facts facts_of(const struct run *run)
{
    return (struct facts){&run->user.spec, targets_truth(run->targets), &run->record, now_ms(run)};
}

static void log_record(const struct record *record, const struct record *earlier)
{
    if (record->phase == earlier->phase && cor_equal(record->state, earlier->state))
        return;
    json_auto_t *state = cor_object_new();
    cor_each_member (key, value, record->state) {
        if (!cor_is_among(key, COR_STRINGS("stages", "policy")))
            cor_set(state, value, key);
    }
    cor_auto_buf text = {0};
    cor_json_write(&text, state);
    cor_log_info("stored", "phase", rollout_phase_name(record->phase), "state", text.data);
}

static void check(struct run *run)
{
    if (run->audit && run->link.forbidden > 0)
        rollout_audit_refusal(run->audit);
    if (!targets_refresh(run->targets))
        return;

    struct record earlier = run->record;
    run->record = record_read(run->family, run->hub);
    log_record(&run->record, &earlier);
    record_release(&earlier);

    struct facts facts = facts_of(run);
    if (run->audit)
        rollout_audit_change(run->audit, &facts);
}

static bool step(struct run *run, uint64_t horizon_ms)
{
    if (!is_well(run) || !cor_loop_step(run->loop, horizon_ms))
        return false;
    check(run);
    if (run->link.is_down) {
        kill_process(run);
        cor_timer_start(&run->restart, dice_roll(&run->faults->dice, LONGEST_DOWN_MS));
    }
    return true;
}

/* The controller can only be said to have caught up once all that is due now has happened. */
static void end_moment(struct run *run)
{
    for (int steps = 0; step(run, 0); steps++) {
        if (steps == MOST_STEPS)
            cor_buf_add_str(run->verdict, "the controller reconciles without end");
    }
    if (!run->audit || !is_well(run) || !has_caught_up(run))
        return;
    struct facts facts = facts_of(run);
    rollout_audit_caught_up(run->audit, &facts);
    run->link.forbidden = 0;
}

/* Call it after the user has acted, even with no delay. */
static void advance(struct run *run, uint64_t delay_ms)
{
    uint64_t end_ms = now_ms(run) + delay_ms;
    check(run);
    do
        end_moment(run);
    while (step(run, end_ms - now_ms(run)));
    if (!is_well(run))
        return;
    cor_loop_advance(run->loop, end_ms - now_ms(run));
    end_moment(run);
}

/* The story. */

static bool has_finished(const struct run *run)
{
    const struct spec *spec = &run->user.spec;
    each_target (target) {
        const struct truth *truth = &targets_truth(run->targets)[target];
        int image = version_image_at(spec->version, target);
        if (spec->members & BIT(target) && (truth->image != image || truth->healthy != image))
            return false;
    }
    return has_caught_up(run) && run->record.phase == ROLLOUT_COMPLETE &&
           version_equal(run->record.good, spec->version);
}

/* The auditor objects to a halt that had no cause, so retrying hides nothing. */
static void finish(struct run *run)
{
    uint64_t end_ms = now_ms(run) + PATIENCE_MS;
    for (advance(run, TICK_MS); is_well(run) && !has_finished(run); advance(run, TICK_MS)) {
        if (now_ms(run) > end_ms)
            cor_buf_printf(run->verdict, "a good version does not finish, and stays %s",
                           rollout_phase_name(run->record.phase));
        else if (has_caught_up(run) && record_says_halted(&run->record))
            user_retry(&run->user);
        else if (has_caught_up(run))
            user_approve(&run->user, &run->record);
    }
}

/* The first version has no stages to go through, so no time is spent on faults there. */
static void begin(struct run *run, struct milestones *milestones)
{
    unsigned crash_period = run->faults->crash_period;
    run->faults->crash_period = 0;
    user_begin(&run->user);
    finish(run);
    run->faults->crash_period = crash_period;

    struct facts facts = facts_of(run);
    run->audit = rollout_audit_new(&facts, milestones, run->verdict);
    user_start_rollout(&run->user);
}

/* Some acts race with the last one, and others find that a soak or a deadline has run out. */
static void wait_a_while(struct run *run)
{
    static const uint64_t longest_waits_ms[] = {300, 3000, 3000, 10000, 10000, 30000};
    struct dice *dice = &run->user.dice;
    run->faults->are_on = !dice_one_in(dice, 3);
    uint64_t longest_ms = longest_waits_ms[dice_roll(dice, COR_COUNT(longest_waits_ms))];
    advance(run, dice_roll(dice, longest_ms));
}

static void play(struct run *run)
{
    struct dice *dice = &run->user.dice;
    for (uint64_t acts = 1 + dice_roll(dice, MOST_ACTS); acts > 0 && is_well(run); acts--) {
        wait_a_while(run);
        if (has_caught_up(run) && cor_has(run->record.state, "approval") && !dice_one_in(dice, 4))
            user_approve(&run->user, &run->record);
        else if (is_well(run))
            user_act(&run->user, &run->record);
    }
    wait_a_while(run);
    run->faults->are_on = false;
}

static void check_silence(struct run *run)
{
    size_t writes = run->link.writes;
    advance(run, QUIET_MS);
    cor_log_info("a last restart");
    kill_process(run);
    start_process(run);
    advance(run, TICK_MS);
    if (is_well(run) && run->link.writes != writes)
        cor_buf_add_str(run->verdict, "the controller writes after the rollout has finished");
}

static void end(struct run *run)
{
    user_clear_the_way(&run->user);
    if (!version_is_good(run->user.spec.version)) {
        advance(run, QUIET_MS);
        user_mend_version(&run->user, &run->record);
    }
    finish(run);

    /* A target may have been disturbed so lately that it has yet to show. */
    advance(run, QUIET_MS);
    finish(run);
    check_silence(run);
}

static const struct cor_controller *controller_named(const char *name)
{
    const struct cor_controller *const *controller = controller_set;
    while (!cor_str_equal((*controller)->name, name))
        controller++;
    return *controller;
}

static void run_init(struct run *run)
{
    run->controllers[0] = controller_named(cor_get_str(run->family, "controller"));
    run->observer = (struct cor_observer){on_write, on_reconcile};
    run->options.controllers = run->controllers;
    run->options.observer = &run->observer;
    run->sandbox = cor_sandbox_new(run->controllers, START_SECONDS);
    run->loop = cor_sandbox_loop(run->sandbox);

    struct cor_fake_server *server = cor_sandbox_server(run->sandbox);
    run->hub = cor_fake_server_storage(server);
    run->targets = targets_new(run->family, run->loop, run->hub, run->faults);
    run->user = (struct user){
        {dice_roll(&run->faults->dice, UINT32_MAX)}, run->family, server, run->targets};
    cor_fake_server_on_write(server, before_write, run);
    link_init(&run->link, run->loop, cor_fake_server_transport(server), run->faults);
    cor_timer_init(&run->restart, run->loop, start_process, run);
    cor_timer_start(&run->restart, 0);
}

static void run_release(struct run *run)
{
    kill_process(run);
    link_release(&run->link);
    rollout_audit_free(run->audit);
    record_release(&run->record);
    user_release(&run->user);
    targets_free(run->targets);
    cor_sandbox_free(run->sandbox);
}

size_t rollouts_run(const json_t *family, struct faults *faults, struct milestones *milestones,
                    struct cor_buf *verdict)
{
    struct run run = {family, faults, verdict};
    run_init(&run);
    begin(&run, milestones);
    play(&run);
    if (is_well(&run))
        end(&run);
    run_release(&run);
    return run.link.writes;
}
