#include "world.h"

#include "arrival.h"
#include "essence.h"
#include "fleet.h"
#include "link.h"
#include "others.h"
#include "safety.h"

#include "base/log.h"
#include "controller/manager.h"
#include "fake/sandbox.h"

#include "builtin/kinds.h"

#include <stdlib.h>
#include <string.h>

enum {
    START_SECONDS = 1700000000,
    TICK_MS = 250,
    FAULTY_MS = 4000,       /* after a round's last act */
    LONGEST_DOWN_MS = 600,  /* after a crash */
    RESEND_MS = 1500,       /* beyond the pause after a 429 */
    WATCH_RETRY_MS = 65000, /* beyond the longest wait of a watch, or of discovery */
    KEY_RETRY_MS = 1100000, /* beyond the longest wait of a key that keeps failing */
    PATIENCE_MS = 2 * KEY_RETRY_MS,
};

struct world {
    struct cor_manager_options options;
    const json_t *family;
    struct faults *faults;
    struct cor_buf *verdict;

    struct cor_sandbox *sandbox; /* for its loop and its server */
    struct cor_loop *loop;
    struct cor_fake_server *server;
    struct link link;
    struct cor_client *client;   /* NULL while the process is down */
    struct cor_manager *manager; /* likewise */
    struct cor_timer restart;
    struct fleet *fleet;
    struct safety *safety;

    json_t *strangers; /* as stored, by kind and key */
    json_t *deleted;   /* what Coracle has asked to delete in this round, by plain name */
    bool has_created;  /* since the last check */
    size_t stragglers; /* writes, when the last round began */
    uint64_t checked_version;
    uint64_t tidied_version;
    uint64_t changed_ms;
};

static uint64_t now_ms(const struct world *world)
{
    return cor_loop_now_ms(world->loop);
}

static uint64_t version_of(const struct world *world)
{
    return cor_storage_version(cor_fake_server_storage(world->server)) +
           fleet_version(world->fleet);
}

static bool is_well(const struct world *world)
{
    return world->verdict->len == 0;
}

/* Whether a write has landed in this round after its sender had given it up. */
static bool has_had_straggler(const struct world *world)
{
    return world->link.stragglers != world->stragglers;
}

/* The process. */

static void start_process(void *arg)
{
    struct world *world = arg;

    /* What a dead process creates after its successor has let a finalizer go, nobody can undo. */
    if (cor_has(world->family, "finalizers") && world->link.strays > 0) {
        cor_timer_start(&world->restart, TICK_MS);
        return;
    }
    world->client = cor_client_new(world->loop, &world->link.transport);
    world->manager = cor_manager_new(world->loop, world->client, &world->options);
}

static void kill_process(struct world *world)
{
    cor_timer_stop(&world->restart);
    cor_manager_free(cor_take(&world->manager));
    cor_client_free(cor_take(&world->client));
    world->link.is_down = false;
}

/* What must hold at every moment. */

static void check_strangers(struct world *world)
{
    cor_each_member (id, stranger, world->strangers) {
        if (is_well(world) && stored_as(world->server, stranger) != stranger)
            cor_buf_printf(world->verdict, "the stranger's %s was changed or deleted", id);
    }
}

static void check_no_twins(struct world *world)
{
    json_auto_t *objects = cor_fake_server_objects_new(world->server);
    json_auto_t *seen = cor_object_new();
    cor_each (object, objects) {
        const char *prefix = cor_get_str(object, "metadata", "generateName");
        const char *owner = cor_get_str(cor_controller_of(object), "uid");
        if (!prefix || !owner || cor_is_deleting(object))
            continue;
        if (is_well(world) && cor_has(seen, owner, cor_kind_name(object), prefix))
            cor_buf_printf(world->verdict, "%s '%s' is doubled", cor_kind_name(object), prefix);
        cor_set_bool(seen, true, owner, cor_kind_name(object), prefix);
    }
}

static void check(struct world *world)
{
    if (world->checked_version == version_of(world))
        return;
    if (cor_has(world->family, "conditions"))
        default_statuses(world->server);
    world->checked_version = version_of(world);
    world->changed_ms = now_ms(world);
    check_strangers(world);
    fleet_wake(world->fleet);
    safety_check(world->safety);

    /* Nothing can fence off a create that lands late. Its twin must go by the round's end. */
    if (world->has_created && !has_had_straggler(world))
        check_no_twins(world);
    world->has_created = false;
}

static int before_write(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct world *world = arg;
    world->has_created |= cor_has(write->body, "metadata", "generateName");
    if (!write->stored)
        return 0;
    if (cor_str_equal(write->verb, "delete") && !has_had_straggler(world))
        essence_note(world->deleted, write->stored);
    if (!cor_annotation(write->stored, STRANGER) && fault_strikes(world->faults, FAULT_CONFLICT))
        touch(cor_fake_server_storage(world->server), write->stored);

    if (cor_kind_equal(write->kind, &cor_kind_job) && cor_has(write->body, "spec", "template")) {
        *message = "spec.template: Invalid value: field is immutable";
        return 422;
    }
    return 0;
}

/* Time. */

static void advance(struct world *world, uint64_t delay_ms)
{
    uint64_t end_ms = now_ms(world) + delay_ms;
    while (is_well(world) && cor_loop_step(world->loop, end_ms - now_ms(world))) {
        check(world);
        if (world->link.is_down) {
            kill_process(world);
            cor_timer_start(&world->restart, dice_roll(&world->faults->dice, LONGEST_DOWN_MS));
        }
    }
    if (is_well(world))
        cor_loop_advance(world->loop, end_ms - now_ms(world));
}

static void tick(struct world *world)
{
    advance(world, TICK_MS);
    if (world->tidied_version == version_of(world))
        return;
    world->tidied_version = version_of(world);
    do_chores(world->server, cor_has(world->family, "pods"));
    check(world);
}

static bool is_quiet_for(const struct world *world, uint64_t duration_ms)
{
    return world->manager && world->link.strays == 0 && !fleet_is_busy(world->fleet) &&
           now_ms(world) - world->changed_ms >= duration_ms;
}

static void wait_for_quiet(struct world *world, uint64_t duration_ms)
{
    uint64_t end_ms = now_ms(world) + PATIENCE_MS;
    world->changed_ms = now_ms(world);
    while (is_well(world) && !is_quiet_for(world, duration_ms)) {
        tick(world);
        if (now_ms(world) > end_ms)
            cor_buf_add_str(world->verdict, "the writes never stop");
    }
}

/* Rounds. */

static char *id_new(const json_t *object)
{
    return cor_format("%s %s/%s", cor_kind_name(object), cor_namespace(object), cor_name(object));
}

static void note_act(struct world *world)
{
    fleet_wake(world->fleet);
    safety_note_act(world->safety);
}

static bool try_act(struct world *world, const json_t *act)
{
    bool is_done = perform(world->server, act);
    note_act(world);
    check(world);
    return is_done;
}

static void play_act(struct world *world, const json_t *act)
{
    const json_t *object =
        cor_get(act, "put") ?: cor_get(act, "set") ?: cor_get(act, "delete") ?: cor_get(act, "serve");
    cor_auto_free char *id = id_new(object);
    cor_auto_buf text = {0};
    cor_json_write(&text, cor_get(act, "value") ?: json_null());
    cor_log_info(cor_has(act, "put")      ? "user puts"
                 : cor_has(act, "delete") ? "user deletes"
                                          : "user sets",
                 "object", id, "path", cor_get_str_or(act, "its CRD", "path"), "value", text.data);

    cor_unset(world->strangers, id);
    for (int ticks = 0; is_well(world) && !try_act(world, act); ticks++) {
        world->faults->are_on &= ticks < FAULTY_MS / TICK_MS;
        tick(world);
        if (ticks > PATIENCE_MS / TICK_MS)
            cor_buf_printf(world->verdict, "%s is never let go", id);
    }
    if (is_well(world) && cor_has(act, "put") && cor_annotation(object, STRANGER))
        json_object_set(world->strangers, id, (json_t *)stored_as(world->server, object));
}

static void lose_a_child(struct world *world, const json_t *kinds)
{
    json_auto_t *objects = cor_fake_server_objects_new(world->server);
    json_auto_t *children = cor_array_new();
    cor_each (object, objects) {
        cor_each (kind, kinds) {
            if (cor_is(object, cor_as_str(kind), "kind") && !cor_annotation(object, STRANGER))
                cor_list_add(children, object);
        }
    }
    if (cor_len(children) == 0 || !fault_strikes(world->faults, FAULT_LOST_CHILD))
        return;
    const json_t *child = dice_pick(&world->faults->dice, children);
    cor_log_info("lost child", "kind", cor_kind_name(child), "name", cor_name(child));
    delete_politely(world->server, child);
    note_act(world);
}

static const struct cor_kind *stop_serving_a_kind(struct world *world)
{
    json_auto_t *objects = cor_fake_server_objects_new(world->server);
    const json_t *object = cor_len(objects) ? dice_pick(&world->faults->dice, objects) : NULL;
    if (!strchr(cor_get_str_or(object, "", "apiVersion"), '.') ||
        !fault_strikes(world->faults, FAULT_UNSERVED_KIND))
        return NULL;
    cor_log_info("unserved", "kind", cor_kind_name(object));
    cor_fake_server_serve(world->server, kind_of(object), false);
    safety_note_unserved(world->safety, kind_of(object));
    return kind_of(object);
}

void world_play(struct world *world, const json_t *round)
{
    cor_log_info("a round begins");
    world->stragglers = world->link.stragglers;
    world->faults->are_on = true;
    json_object_clear(world->deleted);
    safety_begin_round(world->safety);
    int64_t played_ms = 0;
    cor_each (act, cor_get(round, "acts")) {
        if (cor_get_int(act, 0, "at") > played_ms)
            advance(world, (uint64_t)(cor_get_int(act, 0, "at") - played_ms));
        played_ms = cor_get_int(act, 0, "at");
        play_act(world, act);
    }

    advance(world, dice_roll(&world->faults->dice, TICK_MS));
    lose_a_child(world, cor_get(round, "restores"));

    /*
     * A finalizer does not wait for children of a kind that is unserved, or uninstalling the kind
     * would leave it stuck. So a deletion at such a time rightly ends another way.
     */
    bool takes_unserved_for_gone = cor_has(world->family, "finalizers");
    const struct cor_kind *unserved =
        takes_unserved_for_gone && cor_has(round, "deletes") ? NULL : stop_serving_a_kind(world);
    for (int ticks = 0; ticks < FAULTY_MS / TICK_MS; ticks++)
        tick(world);
    world->faults->are_on = false;
    if (unserved) {
        cor_fake_server_serve(world->server, unserved, true);
        wait_for_quiet(world, WATCH_RETRY_MS);
    }
}

static json_t *whole_essence_new(const struct world *world)
{
    json_t *essence = essence_new(world->server);
    fleet_add_essence(world->fleet, essence);
    return essence;
}

static bool has_arrived(const struct world *world, struct cor_buf *why)
{
    return !cor_has(world->family, "races") || have_all_arrived(world->fleet, why);
}

json_t *world_rest(struct world *world)
{
    wait_for_quiet(world, WATCH_RETRY_MS);
    json_auto_t *failures = is_well(world) ? cor_manager_failures_new(world->manager) : NULL;
    if (cor_len(failures) > 0)
        wait_for_quiet(world, KEY_RETRY_MS);
    if (is_well(world))
        has_arrived(world, world->verdict);
    return whole_essence_new(world);
}

/* Or the next round could meet a view of this one, and rightly end another way. */
static bool has_caught_up(const struct world *world)
{
    return is_quiet_for(world, link_is_calm(&world->link) ? RESEND_MS : 2 * WATCH_RETRY_MS);
}

/* If not, it adds the reason to `why`. */
static bool is_as_expected(const struct world *world, const json_t *expected, struct cor_buf *why)
{
    json_auto_t *actual = expected ? whole_essence_new(world) : NULL;
    if (cor_equal(actual, expected))
        return has_arrived(world, why);
    cor_buf_add_str(why, "it does not end as an undisturbed run does:");
    essence_explain(why, expected, actual);
    return false;
}

void world_reach(struct world *world, const json_t *expected)
{
    uint64_t end_ms = now_ms(world) + PATIENCE_MS;
    uint64_t compared_version = 0;
    for (; is_well(world); tick(world)) {
        bool is_late = now_ms(world) > end_ms;
        if (!is_late && (!has_caught_up(world) || compared_version == version_of(world)))
            continue;
        compared_version = version_of(world);
        cor_auto_buf why = {0};
        if (is_as_expected(world, expected, &why))
            return;
        if (is_late)
            cor_buf_add_str(world->verdict, why.data);
    }
}

void world_end(struct world *world, const json_t *expected)
{
    for (uint64_t version = 0; is_well(world) && version != version_of(world);) {
        world_reach(world, expected);
        version = version_of(world);
        wait_for_quiet(world, WATCH_RETRY_MS);
    }
    if (!is_well(world))
        return;

    cor_log_info("a last restart");
    size_t writes = world->link.writes;
    kill_process(world);
    start_process(world);
    advance(world, FAULTY_MS);
    if (is_well(world) && world->link.writes != writes)
        cor_buf_add_str(world->verdict, "a new process writes to the converged cluster");
}

const json_t *world_deleted(const struct world *world)
{
    return world->deleted;
}

size_t world_writes(const struct world *world)
{
    return world->link.writes;
}

struct world *world_new(const json_t *family, struct faults *faults, struct cor_buf *verdict)
{
    struct world *world = cor_alloc(sizeof *world);
    *world = (struct world){
        .options.controllers = controller_set,
        .family = family,
        .faults = faults,
        .verdict = verdict,
        .sandbox = cor_sandbox_new(controller_set, START_SECONDS),
        .strangers = cor_object_new(),
        .deleted = cor_object_new(),
    };
    world->loop = cor_sandbox_loop(world->sandbox);
    world->server = cor_sandbox_server(world->sandbox);
    cor_each_member (name, object, cor_get(family, "objects")) {
        const struct cor_kind *kind = kind_of(object);
        cor_fake_server_serve(world->server, kind, true);
        if (kind->successor)
            cor_fake_server_serve(world->server, kind->successor, false);
    }

    world->fleet = fleet_new(family, world->loop, cor_fake_server_storage(world->server), faults);
    world->safety = safety_new(world->fleet, verdict);

    cor_fake_server_on_write(world->server, before_write, world);
    link_init(&world->link, world->loop, cor_fake_server_transport(world->server), faults);
    cor_timer_init(&world->restart, world->loop, start_process, world);
    cor_timer_start(&world->restart, 0);
    return world;
}

void world_free(struct world *world)
{
    kill_process(world);
    link_release(&world->link);
    safety_free(world->safety);
    fleet_free(world->fleet);
    cor_sandbox_free(world->sandbox);
    json_decref(world->strangers);
    json_decref(world->deleted);
    free(world);
}
