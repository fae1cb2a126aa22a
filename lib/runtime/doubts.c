#include "runtime/doubts.h"

#include <stdlib.h>
#include <string.h>

enum {
    STRAGGLE_MS = 10000 /* for a create to land after its sender has given up on it */
};

struct doubt {
    char *id;
    const struct cor_kind *kind;
    char *api_version;
    char *ns;
    char *name;
};

void cor_doubts_release(struct cor_doubts *doubts)
{
    cor_map_each (struct doubt, doubt, &doubts->by_id) {
        free(doubt->id);
        free(doubt->api_version);
        free(doubt->ns);
        free(doubt->name);
        free(doubt);
    }
    cor_map_release(&doubts->by_id);
}

/* A generated name is the executor's business, and its object has an owner to be collected with. */
void cor_doubts_note(struct cor_doubts *doubts, const struct cor_step *step, uint64_t now_ms)
{
    bool may_add_child = step->verb == COR_VERB_CREATE || step->verb == COR_VERB_UPDATE;
    if (step->code != COR_E_UNAVAILABLE || !may_add_child || step->suffix ||
        !(step->source->watch->access & COR_READ))
        return;

    const struct cor_kind *kind = step->outcome.kind;
    cor_auto_free char *id =
        cor_format("%s/%s/%s/%s", kind->group, kind->name, step->ns, step->name);
    doubts->latest_ms = now_ms;
    if (cor_map_get(&doubts->by_id, id))
        return;
    struct doubt *doubt = cor_alloc(sizeof *doubt);
    *doubt = (struct doubt){cor_take(&id), kind, cor_str_copy(step->api_version),
                            cor_str_copy(step->ns), cor_str_copy(step->name)};
    cor_map_put(&doubts->by_id, doubt->id, doubt);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct doubt *)a)->id, ((const struct doubt *)b)->id);
}

static bool settle(const struct doubt *doubt, const struct cor_view *view, bool may_yet_land,
                   struct cor_error *err)
{
    struct cor_key key = {doubt->ns, doubt->name};
    if (!cor_view_shows(view, doubt->kind) ||
        cor_view_read_as(view, doubt->kind, doubt->api_version, key, err))
        return true;
    if (err->code == COR_E_NOT_FOUND && may_yet_land)
        return cor_fail(err, COR_E_CONFLICT, "%s '%s' may yet appear", doubt->kind->name, key.name);
    return err->code == COR_E_NOT_FOUND;
}

bool cor_doubts_settle(const struct cor_doubts *doubts, const struct cor_view *view,
                       uint64_t now_ms, struct cor_error *err)
{
    cor_auto_vec in_order = {0};
    cor_map_each (const struct doubt, doubt, &doubts->by_id)
        cor_vec_push(&in_order, doubt);
    cor_vec_sort(&in_order, compare_ids);

    /* It goes on after a failure, so that all the reads are asked for together. */
    bool is_settled = true;
    cor_vec_each (const struct doubt, doubt, &in_order) {
        struct cor_error later;
        is_settled &= settle(doubt, view, now_ms - doubts->latest_ms < STRAGGLE_MS,
                             is_settled ? err : &later);
    }
    return is_settled;
}
