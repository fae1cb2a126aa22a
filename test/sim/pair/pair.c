#include "pair/pair.h"

#include "nodes.h"
#include "others.h"
#include "pair/outcome.h"
#include "pair/process.h"
#include "pair/works.h"

#include "base/log.h"

#include "hybrid/kinds.h"

enum {
    TICK_MS = 250,
    FAULTY_MS = 4000,      /* after a round's last act */
    LONGEST_CUT_MS = 8000, /* of a link, within a round */
    REPAIR_MS = 10000,     /* for drift */
    QUIET_MS = 65000,      /* beyond the longest wait of a watch, or of discovery */
    PATIENCE_MS = 2200000, /* beyond twice the longest wait of a key that keeps failing */
    GRACE_MS = 3600000,    /* for which the agent keeps what the hub has lost */
};

/* How a cut link fails: see link_cut(). */
static const int cut_statuses[] = {0, 0, 401, 403, 503};

struct pair {
    const json_t *family;
    struct faults *faults;
    struct cor_buf *verdict;

    struct servers servers;
    struct process daemon;
    struct process agent;
    struct audit *audit;
    struct cor_timer chores;
    struct cor_timer mending;

    uint64_t changes;  /* when it last looked */
    size_t stragglers; /* likewise, the agent's writes that have reached the cluster late */
    bool has_restored;
};

static uint64_t now_ms(const struct pair *pair)
{
    return cor_loop_now_ms(pair->servers.loop);
}

static uint64_t roll(const struct pair *pair, uint64_t bound)
{
    return dice_roll(&pair->faults->dice, bound);
}

static bool is_well(const struct pair *pair)
{
    return pair->verdict->len == 0;
}

/* Time. */

static void do_all_chores(void *arg)
{
    struct pair *pair = arg;
    struct servers *servers = &pair->servers;
    bool is_busy = nodes_take_turn(&servers->hub_site, pair->faults);
    is_busy |= nodes_take_turn(&servers->cluster_site, pair->faults);
    collect_garbage(servers->hub);
    collect_garbage(servers->cluster);
    audit_check_step(pair->audit);

    /* Whoever deletes a namespace or a CRD has answered for that, and not for what is in it. */
    cluster_follow_definitions(servers);
    audit_note_act(pair->audit);
    if (is_busy)
        cor_timer_start(&pair->chores, TICK_MS);
}

static void notice_changes(struct pair *pair)
{
    if (pair->changes == audit_changes(pair->audit))
        return;
    default_statuses(pair->servers.hub);
    audit_check_step(pair->audit);
    pair->changes = audit_changes(pair->audit);
    cor_timer_hasten(&pair->chores, roll(pair, TICK_MS));
}

static void note_act(struct pair *pair)
{
    audit_note_act(pair->audit);
    notice_changes(pair);
}

static void check_step(struct pair *pair)
{
    if (pair->stragglers == pair->agent.to_cluster.stragglers)
        audit_check_step(pair->audit);
    else
        audit_check_late_write(pair->audit);
    pair->stragglers = pair->agent.to_cluster.stragglers;
    notice_changes(pair);
}

static void advance(struct pair *pair, uint64_t delay_ms)
{
    struct cor_loop *loop = pair->servers.loop;
    uint64_t end_ms = now_ms(pair) + delay_ms;
    while (is_well(pair) && cor_loop_step(loop, end_ms - now_ms(pair))) {
        check_step(pair);
        process_restart_if_crashed(&pair->daemon);
        process_restart_if_crashed(&pair->agent);
    }
    if (is_well(pair))
        cor_loop_advance(loop, end_ms - now_ms(pair));
}

/* Faults beyond those of a single request. */

static void mend_links(void *arg)
{
    struct pair *pair = arg;
    cor_log_info("the links are mended");
    cor_timer_stop(&pair->mending);
    link_mend(&pair->daemon.to_hub);
    link_mend(&pair->agent.to_hub);
    link_mend(&pair->agent.to_cluster);
}

static void cut(struct pair *pair, struct link *link)
{
    int status = cut_statuses[roll(pair, COR_COUNT(cut_statuses))];
    cor_auto_free char *text = cor_format("%d", status);
    cor_log_info("a link is cut", "of", link == &pair->daemon.to_hub ? "daemon" : "agent", "to",
                 link == &pair->agent.to_cluster ? CLUSTER : HUB, "status", text);
    link_cut(link, status);
}

static void cut_a_link(struct pair *pair)
{
    struct link *links[] = {&pair->daemon.to_hub, &pair->agent.to_hub, &pair->agent.to_cluster};
    cut(pair, links[roll(pair, COR_COUNT(links))]);
    cor_timer_hasten(&pair->mending, roll(pair, LONGEST_CUT_MS));
}

static void restore(struct pair *pair)
{
    link_cut(&pair->daemon.to_hub, 0);
    link_cut(&pair->agent.to_hub, 0);
    cor_timer_hasten(&pair->mending, roll(pair, LONGEST_CUT_MS));
    hub_restore(&pair->servers);
    audit_note_restore(pair->audit);
    pair->has_restored = true;
}

/* Lets that much time pass, with a chance of each such fault on the way. */
static void endure(struct pair *pair, uint64_t duration_ms)
{
    uint64_t first_ms = roll(pair, duration_ms + 1);
    advance(pair, first_ms);
    if (fault_strikes(pair->faults, FAULT_CUT_LINK))
        cut_a_link(pair);
    if (fault_strikes(pair->faults, FAULT_DRIFT))
        cluster_drift(&pair->servers);
    if (pair->servers.backup && fault_strikes(pair->faults, FAULT_RESTORE))
        restore(pair);
    else if (pair->faults->odds[FAULT_RESTORE] && roll(pair, pair->servers.backup ? 12 : 3) == 0)
        hub_take_backup(&pair->servers);
    note_act(pair);
    advance(pair, duration_ms - first_ms);
}

/* Rounds. */

static void play_act(struct pair *pair, const json_t *act)
{
    const json_t *object = cor_get(act, "put") ?: cor_get(act, "set") ?: cor_get(act, "delete");
    cor_auto_free char *id = object_id_new(object);
    cor_auto_buf text = {0};
    cor_json_write(&text, cor_get(act, "value") ?: json_null());
    cor_log_info(cor_has(act, "put")      ? "user puts"
                 : cor_has(act, "delete") ? "user deletes"
                                          : "user sets",
                 "object", id, "path", cor_get_str(act, "path"), "value", text.data);

    bool is_in_cluster = cor_annotation(object, STRANGER) != NULL;
    for (uint64_t waited_ms = 0; is_well(pair); waited_ms += TICK_MS) {
        bool is_done = perform(is_in_cluster ? pair->servers.cluster : pair->servers.hub, act);
        note_act(pair);
        if (is_done)
            return;
        pair->faults->are_on &= waited_ms < FAULTY_MS;
        advance(pair, TICK_MS);
        if (waited_ms > PATIENCE_MS)
            cor_buf_printf(pair->verdict, "%s is never let go", id);
    }
}

static void play_round(struct pair *pair, const json_t *round)
{
    cor_log_info("a round begins");
    pair->faults->are_on = true;
    int64_t played_ms = 0;
    cor_each (act, cor_get(round, "acts")) {
        if (cor_get_int(act, 0, "at") > played_ms)
            endure(pair, (uint64_t)(cor_get_int(act, 0, "at") - played_ms));
        played_ms = cor_get_int(act, 0, "at");
        play_act(pair, act);
    }
    for (uint64_t step_ms = TICK_MS; step_ms < FAULTY_MS; step_ms *= 2)
        endure(pair, step_ms);
    pair->faults->are_on = false;
}

/* For an hour the agent keeps what a restore has lost, and the reports that nobody wants. */
static bool has_arrived(struct pair *pair, bool is_end, struct cor_buf *why)
{
    struct outcome outcome = {&pair->servers, pair->audit, why};
    json_auto_t *works = cor_storage_list_new(pair->servers.hub_site.ledger, &kind_manifest_work);
    return is_delivered(&outcome, works) && is_reported(&outcome) &&
           ((pair->has_restored && !is_end) || is_tidy(&outcome)) &&
           (!is_end || are_records_tidy(&outcome));
}

static uint64_t activity(const struct pair *pair)
{
    return pair->changes + pair->daemon.to_hub.idle_writes + pair->agent.to_hub.idle_writes +
           pair->agent.to_cluster.idle_writes;
}

static bool stays_quiet(struct pair *pair)
{
    uint64_t before = activity(pair);
    advance(pair, QUIET_MS);
    return activity(pair) == before && !process_is_unsettled(&pair->daemon) &&
           !process_is_unsettled(&pair->agent);
}

static void settle(struct pair *pair, bool is_end)
{
    uint64_t end_ms = now_ms(pair) + PATIENCE_MS + (is_end ? GRACE_MS : 0);
    while (is_well(pair)) {
        cor_auto_buf why = {0};
        if (!stays_quiet(pair))
            cor_buf_add_str(&why, "the writes never stop");
        else if (has_arrived(pair, is_end, &why))
            break;
        if (is_well(pair) && now_ms(pair) > end_ms)
            cor_buf_add_str(pair->verdict, why.data);
    }
    if (!pair->has_restored)
        audit_note_caught_up(pair->audit);
}

/* Between rounds, when all has settled. */

static bool strikes_at_rest(struct pair *pair, enum fault fault)
{
    pair->faults->are_on = true;
    bool strikes = is_well(pair) && fault_strikes(pair->faults, fault);
    pair->faults->are_on = false;
    return strikes;
}

static void send_hub_away(struct pair *pair)
{
    if (roll(pair, 4)) {
        cut(pair, &pair->agent.to_hub);
    } else {
        cor_log_info("the hub stops serving works");
        cor_fake_server_serve(pair->servers.hub, &kind_manifest_work, false);
    }
    if (roll(pair, 2))
        process_restart(&pair->agent);
    advance(pair, roll(pair, 8) ? roll(pair, QUIET_MS) : GRACE_MS + QUIET_MS);
}

/* A hub that answers has the agent back off, and one that is down does not. */
static void bring_hub_back(struct pair *pair)
{
    const struct link *link = &pair->agent.to_hub;
    bool was_down = link->is_cut && link->cut_status != 401 && link->cut_status != 403;
    mend_links(pair);
    cor_fake_server_serve(pair->servers.hub, &kind_manifest_work, true);
    advance(pair, was_down ? REPAIR_MS : QUIET_MS);
    struct outcome outcome = {&pair->servers, pair->audit, pair->verdict};
    if (is_well(pair) && !is_reported(&outcome))
        cor_buf_add_str(pair->verdict, ", well after the hub is back");
}

static void drift_with_hub_away(struct pair *pair)
{
    json_auto_t *works = cor_storage_list_new(pair->servers.hub_site.ledger, &kind_manifest_work);
    send_hub_away(pair);
    cluster_drift(&pair->servers);
    note_act(pair);
    advance(pair, REPAIR_MS);
    struct outcome outcome = {&pair->servers, pair->audit, pair->verdict};
    if (is_well(pair) && !is_delivered(&outcome, works))
        cor_buf_add_str(pair->verdict, " while the hub is away");
    bring_hub_back(pair);
    settle(pair, false);
}

static void lose_record(struct pair *pair)
{
    cluster_lose_record(&pair->servers);
    note_act(pair);
    settle(pair, false);
}

static void restart_all(struct pair *pair)
{
    if (cor_has(pair->family, "controllers"))
        process_restart(&pair->daemon);
    process_restart(&pair->agent);
}

static void end(struct pair *pair)
{
    settle(pair, true);
    cor_log_info("a last restart");
    uint64_t before = activity(pair);
    restart_all(pair);
    advance(pair, REPAIR_MS);
    if (is_well(pair) && activity(pair) != before)
        cor_buf_add_str(pair->verdict, "a new process writes to the converged clusters");
}

/* The works are deleted once the agent's rights have gone, or along with their namespace. */
static void unjoin(struct pair *pair)
{
    bool is_revoked = roll(pair, 2);
    cor_log_info(is_revoked ? "the cluster is unjoined" : "the cluster's namespace is deleted");
    if (is_revoked)
        link_cut(&pair->agent.to_hub, 403);
    hub_delete_works(&pair->servers, !is_revoked);
    audit_note_unjoin(pair->audit);
    note_act(pair);

    /* An agent that is forbidden to read the namespace has to take it for being well. */
    pair->faults->odds[FAULT_REFUSAL] = 0;
    pair->faults->are_on = true;
    advance(pair, FAULTY_MS);
    pair->faults->are_on = false;
    advance(pair, roll(pair, 4) ? QUIET_MS : GRACE_MS + 2 * QUIET_MS);
}

static void init(struct pair *pair)
{
    servers_init(&pair->servers, pair->faults, cor_has(pair->family, "confined"));
    process_init_daemon(&pair->daemon, &pair->servers);
    process_init_agent(&pair->agent, &pair->servers);
    pair->audit = audit_new(&pair->servers, pair->verdict);
    cor_timer_init(&pair->chores, pair->servers.loop, do_all_chores, pair);
    cor_timer_init(&pair->mending, pair->servers.loop, mend_links, pair);
    restart_all(pair);
}

static void release(struct pair *pair)
{
    cor_timer_stop(&pair->chores);
    cor_timer_stop(&pair->mending);
    audit_free(pair->audit);
    process_release(&pair->agent);
    process_release(&pair->daemon);
    servers_release(&pair->servers);
}

size_t pair_run(const json_t *story, struct faults *faults, struct cor_buf *verdict)
{
    struct pair pair = {.family = cor_get(story, "family"), .faults = faults, .verdict = verdict};
    init(&pair);
    cor_each (round, cor_get(story, "rounds")) {
        if (!is_well(&pair))
            break;
        play_round(&pair, round);
        settle(&pair, false);
        if (strikes_at_rest(&pair, FAULT_HUB_AWAY))
            drift_with_hub_away(&pair);

        /* Deleting an AppliedManifestWork releases its objects, also those yet to be pruned. */
        if (!pair.has_restored && strikes_at_rest(&pair, FAULT_LOST_RECORD))
            lose_record(&pair);
    }
    end(&pair);
    if (strikes_at_rest(&pair, FAULT_UNJOIN))
        unjoin(&pair);

    size_t writes = pair.agent.to_hub.writes + pair.agent.to_cluster.writes;
    release(&pair);
    return writes;
}
