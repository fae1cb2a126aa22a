#include "controller/expectations.h"

enum {
    STRAGGLE_MS = 10000 /* for a write to land after its sender has given up on it */
};

void cor_doubts_release(struct cor_doubts *doubts)
{
    cor_live_reads_release(&doubts->objects);
    doubts->has_delete = false;
}

bool cor_doubts_are_empty(const struct cor_doubts *doubts)
{
    return doubts->objects.in_order.len == 0;
}

/* A generated name is the executor's business, and its object has an owner to be collected with. */
void cor_doubts_note(struct cor_doubts *doubts, const struct cor_step *step, uint64_t now_ms)
{
    bool is_write = step->verb == COR_VERB_CREATE || step->verb == COR_VERB_UPDATE ||
                    step->verb == COR_VERB_DELETE;
    if (step->code != COR_E_UNAVAILABLE || !is_write || step->suffix ||
        !(step->source->watch->access & COR_READ))
        return;

    cor_live_reads_make(&doubts->objects, step->source, step->api_version, cor_step_key(step));
    doubts->latest_ms = now_ms;
    doubts->has_delete |= step->verb == COR_VERB_DELETE;
}

static bool settle(const struct cor_live_read *doubt, const struct cor_view *view,
                   bool awaits_missing, struct cor_error *err)
{
    const struct cor_kind *kind = doubt->source->watch->kind;
    struct cor_key key = cor_live_read_key(doubt);
    if (!cor_view_shows(view, kind) || cor_view_read_as(view, kind, doubt->api_version, key, err))
        return true;
    if (err->code == COR_E_NOT_FOUND && awaits_missing)
        return cor_fail(err, COR_E_CONFLICT, "%s '%s' may yet appear", kind->name, key.name);
    return err->code == COR_E_NOT_FOUND;
}

bool cor_doubts_may_land(const struct cor_doubts *doubts, uint64_t now_ms)
{
    return !cor_doubts_are_empty(doubts) && now_ms < doubts->latest_ms + STRAGGLE_MS;
}

bool cor_doubts_settle(const struct cor_doubts *doubts, const struct cor_view *view,
                       bool awaits_missing, struct cor_error *err)
{
    /* It goes on after a failure, so that all the reads are asked for together. */
    bool is_settled = true;
    cor_vec_each (const struct cor_live_read, doubt, &doubts->objects.in_order) {
        struct cor_error later;
        is_settled &= settle(doubt, view, awaits_missing, is_settled ? err : &later);
    }
    return is_settled;
}
