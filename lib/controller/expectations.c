#include "controller/expectations.h"

#include "object/object.h"

#include <stdlib.h>
#include <string.h>

enum {
    EXPIRY_MS = 5 * 60 * 1000,
};

struct write {
    struct cor_link link;
    enum cor_verb verb;
    const struct cor_source *source;
    char *api_version;
    char *ns;
    char *name;
    bool is_generated; /* its name is generated */
    uint64_t failed_ms;
    char id[];
};

static struct write *write_at(struct cor_link *link)
{
    return cor_container_of(link, struct write, link);
}

/* The attempts at one generated create share their group, and the name without its random end. */
static char *id_new(const struct cor_step *step)
{
    const char *group = step->suffix ? step->outcome.group : "";
    int name_len = (int)strlen(step->name) - (step->suffix ? COR_NAME_SUFFIX_LEN : 0);
    return cor_format("%s/%s.%s/%s/%.*s%s", group, step->outcome.kind->name,
                      step->outcome.kind->group, step->ns, name_len, step->name,
                      step->suffix ? "*" : "");
}

static struct write *find(const struct cor_expectations *expectations, const struct cor_step *step)
{
    cor_auto_free char *id = id_new(step);
    return cor_map_get(&expectations->by_id, id);
}

static void drop(struct cor_expectations *expectations, struct write *write)
{
    if (!write)
        return;
    cor_dlist_remove(&expectations->writes, &write->link);
    cor_map_remove(&expectations->by_id, write->id);
    free(write->api_version);
    free(write->ns);
    free(write->name);
    free(write);
}

static struct write *expect(struct cor_expectations *expectations, const struct cor_step *step)
{
    cor_auto_free char *id = id_new(step);
    struct write *write = cor_map_add(&expectations->by_id, id, struct write, id);
    write->verb = step->verb;
    write->source = step->source;
    write->api_version = cor_str_copy(step->api_version);
    write->ns = cor_str_copy(step->ns);
    write->name = cor_str_copy(step->name);
    write->is_generated = step->suffix != NULL;
    cor_dlist_append(&expectations->writes, &write->link);
    return write;
}

void cor_expectations_release(struct cor_expectations *expectations)
{
    while (expectations->writes.len > 0)
        drop(expectations, write_at(expectations->writes.first));
    cor_map_release(&expectations->by_id);
    expectations->expiry_ms = 0;
}

/* Creates with a generated name. */

static char *suffix_of(const char *name)
{
    return strchr(name, '\0') - COR_NAME_SUFFIX_LEN;
}

static void draw_name(struct cor_step *step, struct cor_loop *loop)
{
    static const char letters[] = COR_NAME_SUFFIX_LETTERS;
    do {
        for (char *letter = suffix_of(step->name); *letter; letter++)
            *letter = letters[cor_loop_random(loop, sizeof letters - 1)];
    } while (cor_source_get(step->source, cor_step_key(step)));
}

void cor_expectations_name(struct cor_expectations *expectations, struct cor_step *step,
                           struct cor_loop *loop)
{
    const struct write *write = find(expectations, step);
    if (!write) {
        draw_name(step, loop);
        write = expect(expectations, step);
    }
    memcpy(suffix_of(step->name), suffix_of(write->name), COR_NAME_SUFFIX_LEN);
    memcpy(step->suffix, suffix_of(write->name), COR_NAME_SUFFIX_LEN);
}

void cor_expectations_forget(struct cor_expectations *expectations, const struct cor_step *step)
{
    drop(expectations, find(expectations, step));
}

void cor_expectations_forget_if_cached(struct cor_expectations *expectations,
                                       const struct cor_step *step)
{
    struct write *write = find(expectations, step);
    if (write && cor_source_get(write->source, (struct cor_key){write->ns, write->name}))
        drop(expectations, write);
}

/* Writes by a controller with a finalizer. */

/* An object with a generated name has an owner, so the garbage collector will see to it. */
void cor_expectations_add(struct cor_expectations *expectations, const struct cor_step *step,
                          uint64_t now_ms)
{
    if (step->code != COR_E_UNAVAILABLE || !cor_step_is_write(step) || step->suffix ||
        !(step->source->watch->access & COR_READ))
        return;
    struct write *write = find(expectations, step) ?: expect(expectations, step);
    write->failed_ms = now_ms;
    if (step->verb == COR_VERB_DELETE)
        write->verb = COR_VERB_DELETE;
}

static bool check_write(const struct write *write, bool may_land, const struct cor_view *view,
                        const json_t *primary, struct cor_error *err)
{
    /* Our delete may still remove the child, which the reconciler would report as healthy. */
    bool is_deleting = cor_is_deleting(primary);
    if (may_land && write->verb == COR_VERB_DELETE && !is_deleting)
        return cor_fail(err, COR_E_CONFLICT, "an unanswered delete may yet land");

    /* The reply goes into the cache, where the reconciler finds it. */
    const struct cor_kind *kind = write->source->watch->kind;
    struct cor_key key = {write->ns, write->name};
    if (!cor_view_shows(view, kind))
        return true;
    const json_t *child = cor_view_read_as(view, kind, write->api_version, key, err);
    if (!child && err->code != COR_E_NOT_FOUND)
        return false;

    /*
     * If the child is missing or about to go, our create may still add it. The reconciler would
     * have removed its finalizer by then, and nobody would delete that child.
     */
    if (may_land && is_deleting && (!child || cor_is_deleting(child)))
        return cor_fail(err, COR_E_CONFLICT, "%s '%s' may yet appear", kind->name, key.name);
    return true;
}

bool cor_expectations_check_view(struct cor_expectations *expectations, const struct cor_view *view,
                                 const json_t *primary, uint64_t began_ms, struct cor_error *err)
{
    /* It goes on after a failure, so that all the reads are sent together. */
    bool is_safe = true;
    cor_auto_vec landed = {0};
    for (struct cor_link *link = expectations->writes.first; link; link = link->next) {
        const struct write *write = write_at(link);
        bool may_land = began_ms < write->failed_ms + COR_LANDING_MS;
        struct cor_error later;
        if (write->is_generated)
            continue;
        if (primary)
            is_safe &= check_write(write, may_land, view, primary, is_safe ? err : &later);
        if (!may_land)
            cor_vec_push(&landed, write);
    }
    if (!is_safe)
        return false;

    cor_vec_each (struct write, write, &landed)
        drop(expectations, write);
    return true;
}

/* Of the writes with fixed names, cor_expectations_check_view() has left those that may land. */
static bool may_one_land(const struct cor_expectations *expectations)
{
    cor_map_each (const struct write, write, &expectations->by_id) {
        if (!write->is_generated)
            return true;
    }
    return false;
}

/* A write that landed late could bring back what is deleted, or undo the reason for deleting it. */
bool cor_expectations_check_plan(const struct cor_expectations *expectations,
                                 const struct cor_plan *plan, struct cor_error *err)
{
    if (cor_is_deleting(plan->primary) || !may_one_land(expectations))
        return true;
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (step->verb == COR_VERB_DELETE)
            return cor_fail(err, COR_E_CONFLICT, "an unanswered write may yet land");
    }
    return true;
}

uint64_t cor_expectations_expire(struct cor_expectations *expectations, bool has_failed,
                                 uint64_t now_ms)
{
    if (has_failed || expectations->expiry_ms == 0)
        expectations->expiry_ms = now_ms + EXPIRY_MS;
    if (expectations->writes.len > 0 && now_ms < expectations->expiry_ms)
        return expectations->expiry_ms - now_ms;
    cor_expectations_release(expectations);
    return 0;
}
