#include "controller/fights.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECENT_SLOTS = 2048,
    FREE_ROUNDS = 5,
    FIRST_DELAY_MS = 1000,
    LONGEST_DELAY_MS = 5 * 60 * 1000,
    QUIET_MS = 60 * 1000,
};

struct fight {
    struct cor_intent intent; /* all that we have asked of the object during the fight */
    unsigned rounds;
    uint64_t delay_ms; /* between the last round and the next */
    uint64_t next_ms;  /* when the next round may go out */
    uint64_t end_ms;   /* when the fight is over, unless there is another round */
    bool is_waiting;   /* the reconcile under way has held a round back */
    char *warning;     /* NULL until a round has had to wait */

    /* The object. */
    const struct cor_source *source;
    char *api_version;
    char *ns;
    char *name;

    char id[];
};

void cor_recent_writes_release(struct cor_recent_writes *recent)
{
    free(cor_take(&recent->slots));
}

static void fight_free(struct fight *fight)
{
    if (!fight)
        return;
    cor_intent_release(&fight->intent);
    free(fight->warning);
    free(fight->api_version);
    free(fight->ns);
    free(fight->name);
    free(fight);
}

void cor_fights_release(struct cor_fights *fights)
{
    cor_map_each (struct fight, fight, &fights->by_id)
        fight_free(fight);
    cor_map_release(&fights->by_id);
}

/*
 * Names what a fight is about. An object's body, its status and its record of admission each have
 * their own fight, which includes the UID. Creates and deletes share one by the name alone, since
 * each new object has another UID.
 */
static char *id_new(const struct cor_step *step)
{
    const struct cor_kind *kind = step->outcome.kind;
    bool is_change = step->verb == COR_VERB_UPDATE || step->verb == COR_VERB_STATUS;
    const char *part = step->verb == COR_VERB_STATUS ? "status" : step->is_record ? "record" : "";
    return cor_format("%s/%s/%s/%s/%s/%s", kind->group, kind->name, step->ns, step->name,
                      is_change ? step->uid : "", part);
}

static uint32_t hash_of(const struct cor_step *step)
{
    cor_auto_free char *id = id_new(step);
    return cor_intent_hash(&step->intent, id);
}

/* The fight in which `step` is a round, or NULL. */
static struct fight *fight_of(const struct cor_fights *fights, const struct cor_step *step)
{
    if (fights->by_id.len == 0 || step->intent.len == 0)
        return NULL;
    cor_auto_free char *id = id_new(step);
    struct fight *fight = cor_map_get(&fights->by_id, id);
    return fight && cor_intent_covers(&fight->intent, &step->intent) ? fight : NULL;
}

/* Naming the other writer. */

/*
 * To name the other writer, we need the object's managed fields from before our next write. The
 * cache keeps none, and the reply to our write shows the fields as ours again.
 */
void cor_fights_ask_for_reads(const struct cor_fights *fights, struct cor_live_reads *reads)
{
    cor_map_each (const struct fight, fight, &fights->by_id) {
        if (fight->delay_ms == 0 || fight->warning || !(fight->source->watch->access & COR_READ))
            continue;
        struct cor_key key = {fight->ns, fight->name};
        cor_live_reads_make(reads, fight->source, fight->api_version, key)->wants_managers = true;
    }
}

/* Whether `managed`, a set of fields as in `fieldsV1`, has any that the merge patch sets. */
static bool manages_any(const json_t *managed, const json_t *patch)
{
    cor_each_member (key, value, patch) {
        cor_auto_free char *field = cor_format("f:%s", key);
        const json_t *part = cor_get(managed, field);
        if (part && (!cor_as_object(value) || manages_any(part, value)))
            return true;
    }
    return false;
}

/* The last other manager to write where `step` does, or NULL. Removing a field leaves no trace. */
static const char *other_manager(const struct cor_step *step, const struct cor_live_reads *reads)
{
    const struct cor_live_read *read =
        cor_live_reads_get(reads, step->source, step->api_version, cor_step_key(step));
    json_auto_t *patch = cor_json_parse(step->body, step->body_len, NULL);
    const json_t *last = NULL;
    cor_each (entry, read ? read->managers : NULL) {
        if (!cor_is(entry, cor_step_field_manager(step), "manager") &&
            manages_any(cor_get(entry, "fieldsV1"), patch) &&
            strcmp(cor_get_str_or(entry, "", "time"), cor_get_str_or(last, "", "time")) >= 0)
            last = entry;
    }
    return cor_get_str(last, "manager");
}

static char *warning_new(const struct cor_step *step, const struct cor_live_reads *reads)
{
    const char *manager = other_manager(step, reads);
    cor_auto_free char *who =
        manager ? cor_format("'%s'", manager) : cor_str_copy("another writer");
    const char *kind = step->outcome.kind->name;
    if (step->verb == COR_VERB_CREATE)
        return cor_format("%s keeps deleting %s '%s'; backing off", who, kind, step->name);
    return cor_format("%s keeps reverting %s of %s '%s'; backing off", who,
                      step->fields ?: "our changes", kind, step->name);
}

/* Holding back. */

static bool has_to_wait(const struct cor_fights *fights, const struct cor_step *step,
                        uint64_t now_ms)
{
    const struct fight *fight = fight_of(fights, step);
    return fight && now_ms < fight->next_ms;
}

static bool will_fail(const struct cor_fights *fights, const struct cor_step *step)
{
    return step->verb == COR_VERB_FAIL ||
           (cor_step_is_write(step) && hash_of(step) == fights->refused);
}

bool cor_fights_hold_back(struct cor_fights *fights, struct cor_step *first,
                          const struct cor_live_reads *reads, uint64_t now_ms)
{
    struct fight *fight = first ? fight_of(fights, first) : NULL;
    if (!fight || now_ms >= fight->next_ms)
        return false;
    for (const struct cor_step *step = first; step && !will_fail(fights, step); step = step->next) {
        if (!has_to_wait(fights, step, now_ms))
            return false;
    }

    if (!fight->warning) {
        fight->warning = warning_new(first, reads);
        cor_log_warn("writes are being reverted", "kind", first->outcome.kind->name, "namespace",
                     first->ns, "error", fight->warning);
    }
    fight->is_waiting = true;
    fight->end_ms = fight->next_ms + QUIET_MS;

    struct cor_error err;
    cor_fail(&err, COR_E_THROTTLED, "%s", fight->warning);
    cor_step_fail(first, &err, true);
    first->is_held_back = true;
    return true;
}

/* Counting rounds. */

/* Notes `step` as the latest write to its fields. Returns whether the one before asked the same. */
static bool note_write(struct cor_recent_writes *recent, const char *id,
                       const struct cor_step *step)
{
    recent->slots = recent->slots ?: cor_alloc(RECENT_SLOTS * sizeof *recent->slots);
    uint32_t *slot = &recent->slots[cor_intent_hash_paths(&step->intent, id) % RECENT_SLOTS];
    uint32_t before = *slot;
    *slot = cor_intent_hash(&step->intent, id);
    return *slot == before && step->intent.len > 0;
}

static struct fight *begin(struct cor_fights *fights, const char *id, const struct cor_step *step)
{
    struct fight *fight = cor_map_add(&fights->by_id, id, struct fight, id);
    cor_intent_merge(&fight->intent, &step->intent);
    fight->rounds = 1;
    fight->source = step->source;
    fight->api_version = cor_str_copy(step->api_version);
    fight->ns = cor_str_copy(step->ns);
    fight->name = cor_str_copy(step->name);
    return fight;
}

static void add_round(struct fight *fight, uint64_t now_ms)
{
    if (++fight->rounds >= FREE_ROUNDS)
        fight->delay_ms = fight->delay_ms * 2 ?: FIRST_DELAY_MS;
    if (fight->delay_ms > LONGEST_DELAY_MS)
        fight->delay_ms = LONGEST_DELAY_MS;
    fight->next_ms = now_ms + fight->delay_ms;
    fight->end_ms = now_ms + QUIET_MS;
}

void cor_fights_count(struct cor_fights *fights, struct cor_recent_writes *recent,
                      const struct cor_step *step, uint64_t now_ms)
{
    if (!step || !cor_step_is_write(step) || step->is_held_back)
        return;
    if (step->outcome.result == COR_FAILED)
        fights->refused = hash_of(step);

    /* A write that changed nothing gives nobody anything to undo. */
    if (step->outcome.result != COR_DONE ||
        (!step->made_resource_version && step->verb != COR_VERB_DELETE))
        return;

    cor_auto_free char *id = id_new(step);
    bool is_repeat = note_write(recent, id, step);
    struct fight *fight = cor_map_get(&fights->by_id, id);
    if (!fight) {
        if (is_repeat)
            add_round(begin(fights, id, step), now_ms);
    } else if (step->verb == COR_VERB_DELETE) {
        fight_free(cor_map_remove(&fights->by_id, id));
    } else if (fight_of(fights, step)) {
        add_round(fight, now_ms);
    } else {
        cor_intent_merge(&fight->intent, &step->intent);
    }
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct fight *)a)->id, ((const struct fight *)b)->id);
}

void cor_fights_report(struct cor_fights *fights, struct cor_plan *plan, uint64_t now_ms)
{
    cor_auto_vec all = {0};
    cor_map_each (const struct fight, fight, &fights->by_id)
        cor_vec_push(&all, fight);
    cor_vec_sort(&all, compare_ids);

    cor_vec_each (struct fight, fight, &all) {
        if (now_ms >= fight->end_ms) {
            fight_free(cor_map_remove(&fights->by_id, fight->id));
            continue;
        }
        if (fight->warning && plan->primary)
            cor_plan_warn(plan, "WritesReverted", "%s", fight->warning);

        uint64_t due_ms = fight->is_waiting ? fight->next_ms : fight->end_ms;
        cor_plan_recheck(plan, due_ms > now_ms ? due_ms - now_ms : 1);
        fight->is_waiting = false;
    }
}
