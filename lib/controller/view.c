/* A view's lifetime, what it notes during a reconcile, and what it shows besides objects. */
#include "controller/view_internal.h"

#include "base/text.h"
#include "controller/dependencies.h"
#include "poll/samples.h"

#include <stdlib.h>

struct cor_view *cor_view_new(const struct cor_sources *sources, struct cor_live_reads *reads,
                              int64_t now)
{
    struct cor_view *view = cor_alloc(sizeof *view);
    *view = (struct cor_view){
        .sources = sources,
        .reads = reads,
        .now = now,
        .memo = cor_alloc(sizeof(struct cor_view_memo)),
    };
    return view;
}

struct cor_view *cor_view_scope_new(const struct cor_view *view)
{
    struct cor_view *scope = cor_view_new(view->sources, view->reads, view->now);
    scope->lookups = view->lookups;
    scope->outcomes = view->outcomes;
    scope->checked_controller = view->checked_controller;
    scope->outer = view->outer ?: view;
    return scope;
}

void cor_view_free(struct cor_view *view)
{
    if (!view)
        return;
    struct cor_view_memo *memo = view->memo;
    for (size_t i = 0; i < memo->source_count; i++)
        cor_map_release(&memo->objects[i]);
    free(memo->objects);
    cor_vec_each (struct cor_tracked_object, tracked, &memo->tracked)
        cor_tracked_object_free(tracked);
    cor_vec_release(&memo->tracked);
    cor_vec_each (json_t, json, &memo->lent)
        json_decref(json);
    cor_vec_release(&memo->lent);
    cor_vec_each (struct cor_live_read, read, &memo->borrowed)
        cor_live_read_return(read);
    cor_vec_release(&memo->borrowed);
    cor_buf_release(&memo->fault);
    json_decref(memo->unreadable);
    free(memo);
    free(view);
}

void cor_view_fault(const struct cor_view *view, const char *format, ...)
{
    struct cor_buf *fault = &cor_view_root_memo(view)->fault;
    if (fault->len > 0)
        return;
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(fault, format, args);
    va_end(args);
}

const char *cor_view_first_fault(const struct cor_view *view)
{
    return cor_view_root_memo(view)->fault.data;
}

struct cor_live_reads *cor_view_reads(const struct cor_view *view)
{
    return view->reads;
}

void cor_view_record_lookups(struct cor_view *view, struct cor_lookups *lookups)
{
    view->lookups = lookups;
}

void cor_view_check_fields(struct cor_view *view, const char *controller)
{
    if (cor_field_check_is_on())
        view->checked_controller = controller;
}

struct cor_tracked_object *cor_view_tracked_new(const struct cor_view *view,
                                                const struct cor_source *source,
                                                const json_t *object,
                                                const struct cor_fields *visited)
{
    const char *controller = view->checked_controller;
    return controller ? cor_tracked_object_new(object, controller, source, visited) : NULL;
}

void cor_view_track(const struct cor_view *view, const struct cor_source *source,
                    const json_t *object)
{
    if (view->checked_controller && object)
        cor_vec_push(&view->memo->tracked, cor_view_tracked_new(view, source, object, NULL));
}

void cor_view_record(const struct cor_view *view, struct cor_lookup lookup)
{
    if (view->lookups)
        cor_lookups_add(view->lookups, lookup);
}

int64_t cor_view_now(const struct cor_view *view)
{
    return view->now;
}

const char *cor_view_setting(const struct cor_view *view, const char *name)
{
    if (view->checked_controller)
        cor_field_check_setting(view->sources->controller, name);
    const char *value = cor_get_str(view->sources->settings, name);
    return value && *value ? value : NULL;
}

json_t *cor_view_lend(const struct cor_view *view, json_t *json)
{
    cor_vec_push(&view->memo->lent, json);
    return json;
}

void cor_view_note_if_unreadable(const struct cor_view *view, const json_t *object)
{
    if (!cor_is_unreadable(object))
        return;
    struct cor_view_memo *memo = cor_view_root_memo(view);
    memo->unreadable = memo->unreadable ?: cor_array_new();
    cor_list_add(memo->unreadable, object);
}

const json_t *cor_view_unreadable(const struct cor_view *view)
{
    return view->memo->unreadable;
}

const json_t *cor_view_cycle(const struct cor_view *view, struct cor_key key)
{
    const struct cor_dependencies *dependencies = view->sources->dependencies;
    return dependencies ? cor_dependencies_cycle(dependencies, key) : NULL;
}

bool cor_view_sample(const struct cor_view *view, const json_t *primary, int64_t *value)
{
    const struct cor_sample_table *samples = view->sources->samples;
    return samples && cor_sample_table_get(samples, primary, value);
}

void cor_view_show_outcomes(struct cor_view *view, const struct cor_vec *outcomes)
{
    view->outcomes = outcomes;
}

const struct cor_outcome *cor_view_outcome(const struct cor_view *view, size_t index)
{
    return view->outcomes && index < view->outcomes->len ? view->outcomes->items[index] : NULL;
}

char *cor_view_failures_new(const struct cor_view *view, cor_wording_fn *word, const void *arg)
{
    struct cor_buf message = {0};
    cor_each_outcome (outcome, view) {
        if (outcome->result != COR_FAILED)
            continue;
        cor_auto_free char *failure = word ? word(outcome, arg) : cor_str_copy(outcome->message);
        if (failure) {
            cor_buf_separate(&message, "; ");
            cor_buf_add_str(&message, failure);
        }
    }
    return cor_buf_take(&message);
}
