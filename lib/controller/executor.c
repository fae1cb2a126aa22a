#include "controller/executor.h"

#include "base/log.h"
#include "client/resource.h"
#include "client/status.h"
#include "controller/task.h"
#include "object/object.h"

#include <stdlib.h>

enum {
    RUNNING_LIMIT = 16
};

static const struct {
    enum cor_operation operation;
    const char *infinitive;
    const char *past;
} verbs[] = {
    [COR_VERB_CREATE] = {COR_OP_CREATE, "create", "created"},
    [COR_VERB_UPDATE] = {COR_OP_MERGE, "update", "updated"},
    [COR_VERB_STATUS] = {COR_OP_MERGE_STATUS, "update the status of", "updated status"},
    [COR_VERB_DELETE] = {COR_OP_DELETE, "delete", "deleted"},
    [COR_VERB_DRY_RUN] = {COR_OP_MERGE_DRY_RUN, "update", NULL},
};

static struct cor_task *task_at(struct cor_link *link)
{
    return cor_container_of(link, struct cor_task, link);
}

void cor_executor_release(struct cor_executor *executor)
{
    for (struct cor_task *task; (task = task_at(cor_dlist_shift(&executor->running)));) {
        cor_call_cancel(task->call);
        free(task);
    }
    while (executor->waiting.len > 0)
        free(task_at(cor_dlist_shift(&executor->waiting)));
    if (executor->external_calls > 0)
        executor->context->external_waits->count--;
    executor->external_calls = 0;
}

static struct cor_task *add_task(struct cor_executor *executor)
{
    struct cor_task *task = cor_alloc(sizeof *task);
    task->executor = executor;
    cor_dlist_append(&executor->waiting, &task->link);
    return task;
}

void cor_executor_add_reads(struct cor_executor *executor)
{
    struct cor_live_reads *reads = executor->reads;
    while (reads->fetched < reads->in_order.len) {
        struct cor_live_read *read = reads->in_order.items[reads->fetched++];
        if (read->code == COR_E_PENDING)
            add_task(executor)->read = read;
    }
    cor_vec_each (struct cor_external_read, read, &reads->external->unsent)
        add_task(executor)->external_read = read;
    cor_vec_release(&reads->external->unsent);
}

void cor_executor_add_barrier(struct cor_executor *executor)
{
    add_task(executor);
}

void cor_task_go_on(struct cor_task *task)
{
    struct cor_executor *executor = task->executor;
    if (task->call)
        return;
    cor_dlist_remove(&executor->running, &task->link);
    free(task);
    if (!cor_executor_start(executor))
        executor->on_idle(executor->arg);
}

/* Sends `request` about the object of the task's read, or of its step. */
static bool send(struct cor_task *task, enum cor_operation operation, struct cor_request request,
                 struct cor_error *err)
{
    const struct cor_live_read *read = task->read;
    const struct cor_step *step = task->step;
    const struct cor_source *source = read ? read->source : step->source;
    struct cor_resource resource;
    if (!cor_source_resource(source, read ? read->api_version : step->api_version, &resource, err))
        return false;

    request.arg = task;
    task->call =
        cor_operation_send(source->cluster->client, operation, &resource,
                           read ? cor_live_read_key(read) : cor_step_key(step), request, err);
    return task->call != NULL;
}

/* The JSON object in a reply; absent, with `err` saying why, if it is a refusal or holds none. */
static struct cor_span object_in(const struct cor_response *response, struct cor_error *err)
{
    struct cor_span object = cor_span_of(response->body, response->body_len);
    *err = response->error;
    if (err->code == COR_OK && !cor_span_is_object(object))
        cor_fail(err, COR_E_UNAVAILABLE, "the reply is not a JSON object");
    return err->code == COR_OK ? object : (struct cor_span){0};
}

static void learn(const struct cor_source *source, struct cor_span object)
{
    cor_cluster_learn(source->cluster, source->watch->kind, object);
}

/* Reads. */

static void on_read(void *arg, const struct cor_response *response)
{
    struct cor_task *task = arg;
    task->call = NULL;

    struct cor_error err;
    struct cor_span object = object_in(response, &err);
    if (object.data) {
        learn(task->read->source, object);
        cor_live_read_succeed(task->read, object);
    } else {
        cor_live_read_fail(task->read, err.code, err.message);
    }
    cor_task_go_on(task);
}

static void start_read(struct cor_task *task)
{
    struct cor_error err;
    if (!send(task, COR_OP_GET, (struct cor_request){.on_done = on_read}, &err))
        cor_live_read_fail(task->read, err.code, err.message);
}

/* Writes. */

static void start_step(struct cor_task *task);

static void fail(struct cor_step *step, struct cor_error *err, bool was_answered)
{
    cor_wrap(err, "cannot %s %s '%s'", verbs[step->verb].infinitive, step->outcome.kind->name,
             step->name);
    cor_step_fail(step, err, was_answered);
}

/* `part` is the metadata, or the spec: a Namespace has finalizers in both. */
static bool has_finalizers(struct cor_span part)
{
    struct cor_walk finalizer = cor_walk_of(cor_span_get(part, "finalizers"));
    return cor_walk_next(&finalizer);
}

/*
 * Whether the write has removed the object. The reply does not say so plainly. A delete answers
 * with a Status or with the object, whether or not a finalizer keeps it. A patch that removes the
 * last finalizer answers with the object too, though it has just gone.
 */
static bool is_gone(const struct cor_step *step, struct cor_span object, struct cor_span metadata)
{
    if (!cor_span_get(metadata, "deletionTimestamp").data)
        return step->verb == COR_VERB_DELETE;

    struct cor_span grace = cor_span_get(metadata, "deletionGracePeriodSeconds");
    return !has_finalizers(metadata) && !has_finalizers(cor_span_get(object, "spec")) &&
           (!grace.data || *grace.data == '0');
}

static void update_cache(struct cor_executor *executor, struct cor_step *step,
                         struct cor_span object)
{
    struct cor_live_read *read =
        cor_live_reads_get(executor->reads, step->source, step->api_version, cor_step_key(step));
    struct cor_span metadata = cor_span_get(object, "metadata");
    if (is_gone(step, object, metadata)) {
        cor_auto_free char *key = cor_key_text_new(cor_step_key(step));
        cor_cluster_learn_gone(step->source->cluster, step->outcome.kind, key, step->uid,
                               step->resource_version);
        if (read)
            cor_live_read_fail(read, COR_E_NOT_FOUND, "it is gone");
        return;
    }

    learn(step->source, object);
    if (read)
        cor_live_read_succeed(read, object);

    free(step->resource_version);
    step->resource_version = cor_span_str_new(cor_span_get(metadata, "resourceVersion"));
}

/* The cache usually has the reply by now, unless the watch has brought something newer. */
static struct cor_entry *reply_new(const struct cor_step *step, const char *key,
                                   struct cor_span object)
{
    const struct cor_entry *cached = cor_shared_informer_get(step->source->informer, key);
    if (cached && cor_str_equal(cor_entry_version(cached), step->resource_version))
        return cor_entry_ref(cached);
    return cor_entry_new(step->source->needed_fields, object);
}

void cor_task_start_next_step(struct cor_task *task)
{
    cor_step_succeed(task->step);
    task->step = task->step->next;
    if (task->step)
        start_step(task);
}

static void succeed(struct cor_task *task, struct cor_span object)
{
    struct cor_executor *executor = task->executor;
    const struct cor_controller_context *context = executor->context;
    struct cor_step *step = task->step;
    cor_auto_free char *key = cor_key_text_new(cor_step_key(step));
    cor_log_info(verbs[step->verb].past, "controller", context->controller->name, "key",
                 executor->key, "kind", step->outcome.kind->name, "object", key, "why", step->why);
    if (context->observer)
        context->observer->on_write(context->observer, context->controller, executor->key, step);

    update_cache(executor, step, object);
    if (step->intent.len > 0 && step->verb != COR_VERB_STATUS && !step->apply.is_on)
        step->reply = reply_new(step, key, object);
    if (step->suffix)
        cor_expectations_forget(executor->expectations, step);
    step->suffix = NULL;
    free(cor_take(&step->body));
    cor_task_start_next_step(task);
}

/*
 * The reconciler planned without this object, perhaps because it is outside the watch's selector.
 * It runs once more with the object in its view. If it plans the same create again, that fails.
 */
static void show_name_clash(struct cor_executor *executor, struct cor_step *step,
                            struct cor_span object)
{
    struct cor_live_read *read =
        cor_live_reads_make(executor->reads, step->source, step->api_version, cor_step_key(step));
    executor->reads->fetched = executor->reads->in_order.len;
    learn(step->source, object);
    cor_live_read_succeed(read, object);

    struct cor_error err;
    bool was_shown = cor_vec_has(&executor->reads->name_clashes, read);
    if (!was_shown)
        cor_vec_push(&executor->reads->name_clashes, read);
    cor_fail(&err, was_shown ? COR_E_ALREADY_EXISTS : COR_E_PENDING, "it exists");
    fail(step, &err, true);
}

/* Whether `object`, which has the step's generated name, comes from an earlier attempt of ours. */
static bool is_earlier_attempt(const struct cor_step *step, struct cor_span object)
{
    struct cor_span sent = cor_span_get(cor_span_of(step->body, step->body_len), "metadata");
    struct cor_span found = cor_span_get(object, "metadata");
    return cor_span_equal(cor_span_get(sent, "generateName"),
                          cor_span_get(found, "generateName")) &&
           cor_span_equal(cor_span_get(cor_controller_ref_in(sent), "uid"),
                          cor_span_get(cor_controller_ref_in(found), "uid"));
}

/* A create found its name taken, and this is the reply to our GET of what has that name. */
static void on_name_clash(void *arg, const struct cor_response *response)
{
    struct cor_task *task = arg;
    struct cor_step *step = task->step;
    task->call = NULL;

    struct cor_error err;
    struct cor_span object = object_in(response, &err);
    if (!object.data) {
        if (err.code == COR_E_NOT_FOUND)
            err.code = COR_E_CONFLICT;
        fail(step, &err, response->status >= 300);
    } else if (!step->suffix) {
        show_name_clash(task->executor, step, object);
    } else if (is_earlier_attempt(step, object)) {
        succeed(task, object);
    } else {
        cor_expectations_forget(task->executor->expectations, step);
        cor_fail(&err, COR_E_CONFLICT, "the name is taken");
        fail(step, &err, true);
    }
    cor_task_go_on(task);
}

static void take_refusal(struct cor_task *task, struct cor_error *err, bool was_answered)
{
    struct cor_step *step = task->step;
    if (err->code == COR_E_NOT_FOUND && step->verb == COR_VERB_DELETE) {
        succeed(task, (struct cor_span){0});
        return;
    }
    if (err->code == COR_E_ALREADY_EXISTS && step->verb == COR_VERB_CREATE &&
        send(task, COR_OP_GET, (struct cor_request){.on_done = on_name_clash}, err))
        return;

    if (err->code == COR_E_NOT_FOUND && step->verb != COR_VERB_CREATE)
        err->code = COR_E_CONFLICT;
    fail(step, err, was_answered);
}

/* A patch that changes nothing is answered with the version that the object already had. */
static void note_new_version(struct cor_step *step, struct cor_span metadata)
{
    step->made_resource_version =
        !cor_span_is(cor_span_get(metadata, "resourceVersion"), step->resource_version);
    if (step->verb == COR_VERB_CREATE) {
        free(step->uid);
        step->uid = cor_span_str_new(cor_span_get(metadata, "uid"));
    }
}

static void on_written(void *arg, const struct cor_response *response)
{
    struct cor_task *task = arg;
    task->call = NULL;

    struct cor_error err;
    struct cor_span object = object_in(response, &err);
    if (object.data && task->step->verb == COR_VERB_DRY_RUN) {
        cor_task_start_next_step(task); /* The reply shows what was never stored. */
    } else if (object.data) {
        task->step->outcome.unknown_fields = cor_warned_fields_new(response->warnings);
        note_new_version(task->step, cor_span_get(object, "metadata"));
        succeed(task, object);
    } else {
        take_refusal(task, &err, response->status >= 300);
    }
    cor_task_go_on(task);
}

/* Starting. */

static enum cor_operation operation_of(const struct cor_step *step)
{
    if (step->apply.is_on)
        return step->apply.is_forced ? COR_OP_FORCE_APPLY : COR_OP_APPLY;
    return verbs[step->verb].operation;
}

static void start_step(struct cor_task *task)
{
    struct cor_step *step = task->step;
    if (step->verb == COR_VERB_FAIL)
        return;
    if (step->verb == COR_VERB_SEND) {
        cor_task_start_external_write(task);
        return;
    }
    if (step->suffix)
        cor_expectations_name(task->executor->expectations, step, task->executor->context->loop);

    struct cor_request request = {
        .body = step->body,
        .body_len = step->body_len,
        .on_done = on_written,
        .field_manager = cor_step_field_manager(step),
    };
    struct cor_error err;
    if (!send(task, operation_of(step), request, &err))
        fail(step, &err, true);
}

void cor_executor_add_steps(struct cor_executor *executor, struct cor_step *first)
{
    /*
     * If the cache has the object of an earlier attempt now, the reconciler saw it and still wants
     * a create: that is for another object, and needs a new name. If the object reaches the cache
     * only later, while the step waits its turn, the step is a retry and must keep the name.
     */
    for (struct cor_step *step = first; step; step = step->next) {
        if (step->suffix)
            cor_expectations_forget_if_cached(executor->expectations, step);
    }
    if (first)
        add_task(executor)->step = first;
}

static bool can_start_next(const struct cor_executor *executor)
{
    const struct cor_task *next = task_at(executor->waiting.first);
    bool is_barrier = next && !next->read && !next->external_read && !next->step;
    return next && executor->running.len < (is_barrier ? 1 : RUNNING_LIMIT);
}

bool cor_executor_start(struct cor_executor *executor)
{
    while (can_start_next(executor)) {
        struct cor_task *task = task_at(cor_dlist_shift(&executor->waiting));
        if (task->read)
            start_read(task);
        else if (task->external_read)
            cor_task_start_external_read(task);
        else if (task->step)
            start_step(task);

        if (task->call)
            cor_dlist_append(&executor->running, &task->link);
        else
            free(task);
    }
    return executor->running.len > 0;
}
