#include "poll/poller.h"

#include "base/log.h"
#include "base/loop.h"
#include "cache/fields.h"
#include "cache/scanner.h"
#include "client/resource.h"
#include "controller/predicate.h"
#include "controller/view.h"
#include "poll/samples.h"

#include <coracle/names.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    PERIOD_MS = 60000,
    MOST_REQUESTS = 4,
    MOST_CAUSES = 8,
    SLICE_MS = 5,
    TIMEOUT_MS = 10000,
    REPLY_LIMIT = 16 << 20,
    ELEMENT_LIMIT = 256 << 10, /* after pruning; its tree takes ten times that */
};

/* A request under way, and what has been read of its reply. */
struct request {
    struct cor_call *call;
    struct cor_scanner scanner;
    size_t received;
    struct cor_error stream_error; /* found in the body */
};

/*
 * An object that is polled, such as a Node. It is dropped once no primary object has it as its
 * target.
 */
struct target {
    struct cor_poller *poller;
    struct cor_samples samples;
    struct request request;
    json_t *causes; /* logged since it last succeeded, as the keys of a mapping */
    char name[];
};

struct cor_poller {
    const struct cor_controller_context *context;
    const struct cor_poll *poll;
    struct cor_fields *fields; /* of the poll */
    struct cor_sample_table table;
    struct cor_map targets;
    bool is_running;

    uint64_t due_ms; /* of the next round */
    struct cor_timer round;
    struct cor_timer slice;
    struct cor_vec unassigned; /* entries whose target is not known yet, the next one last */
    struct cor_vec waiting;    /* targets whose request is not sent yet, the next one last */
    size_t requests;
};

static struct target *target_make(struct cor_poller *poller, const char *name)
{
    struct target *target = cor_map_get(&poller->targets, name);
    if (target)
        return target;

    target = cor_map_add(&poller->targets, name, struct target, name);
    target->poller = poller;
    target->samples.table = &poller->table;
    return target;
}

static void request_release(struct request *request)
{
    cor_call_cancel(request->call);
    cor_scanner_release(&request->scanner);
    *request = (struct request){0};
}

static void target_free(struct target *target)
{
    request_release(&target->request);
    cor_samples_release(&target->samples);
    json_decref(target->causes);
    free(target);
}

/* Ports and durations differ from one attempt to the next, so numbers do not make a new cause. */
static char *cause_new(const struct cor_error *failure)
{
    struct cor_buf cause = {0};
    cor_buf_printf(&cause, "%d ", failure->code);
    for (const char *at = failure->message; *at; at++) {
        if (!isdigit((unsigned char)*at))
            cor_buf_add_char(&cause, *at);
    }
    return cor_buf_take(&cause);
}

static void log_failure(struct target *target, const struct cor_error *failure)
{
    cor_auto_free char *cause = cause_new(failure);
    if (cor_has(target->causes, cause) || cor_len(target->causes) == MOST_CAUSES)
        return;
    target->causes = target->causes ?: cor_object_new();
    cor_set_bool(target->causes, true, cause);
    cor_log_warn("cannot poll; retrying", "controller", target->poller->context->controller->name,
                 "kind", target->poller->poll->kind->name, "object", target->name, "error",
                 failure->message);
}

static void log_recovery(struct target *target)
{
    if (target->causes)
        cor_log_info("polling again", "controller", target->poller->context->controller->name,
                     "kind", target->poller->poll->kind->name, "object", target->name);
    json_decref(cor_take(&target->causes));
}

static void conclude(struct target *target, const struct cor_error *failure)
{
    cor_samples_settle(&target->samples, !failure);
    if (failure)
        log_failure(target, failure);
    else
        log_recovery(target);
}

static bool take_element(void *arg, struct cor_span text, struct cor_error *err)
{
    struct target *target = arg;
    const struct cor_poll *poll = target->poller->poll;
    cor_auto_buf kept = {0};
    if (!cor_fields_prune(target->poller->fields, text, &kept,
                          (struct cor_span[COR_IDENTITY_COUNT]){0}))
        return cor_fail(err, COR_E_INVALID, "an element of '%s' is malformed", poll->list);
    if (kept.len > ELEMENT_LIMIT)
        return cor_fail(err, COR_E_INVALID, "an element of '%s' has over %d KiB to read",
                        poll->list, ELEMENT_LIMIT >> 10);

    json_auto_t *element = cor_json_parse(kept.data, kept.len, err);
    if (!element)
        return cor_wrap(err, "cannot read an element of '%s'", poll->list);
    poll->read(element, &target->samples);
    return true;
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct target *target = arg;
    struct request *request = &target->request;
    struct cor_error *err = &request->stream_error;
    request->received += len;
    if (request->received > REPLY_LIMIT)
        return cor_fail(err, COR_E_INVALID, "the reply is over %d MiB", REPLY_LIMIT >> 20);
    return cor_scan_list(&request->scanner, data, len, take_element, target, err);
}

static const struct cor_error *failure_of(struct request *request, const char *list,
                                          const struct cor_response *response)
{
    if (request->stream_error.code != COR_OK)
        return &request->stream_error;
    if (response->error.code != COR_OK)
        return &response->error;
    if (cor_span_get(cor_scanned_envelope(&request->scanner), list).data)
        return NULL;
    cor_fail(&request->stream_error, COR_E_INVALID, "the reply has no complete '%s'", list);
    return &request->stream_error;
}

static void send_waiting(struct cor_poller *poller);

static void on_response(void *arg, const struct cor_response *response)
{
    struct target *target = arg;
    struct cor_poller *poller = target->poller;
    target->request.call = NULL;
    conclude(target, failure_of(&target->request, poller->poll->list, response));
    request_release(&target->request);
    poller->requests--;
    send_waiting(poller);
}

static bool add_path(struct cor_buf *out, const struct cor_poll *poll, const char *target,
                     struct cor_error *err)
{
    /* In a proxy's path, "https:name:22" would choose a scheme and a port. */
    if (!cor_is_dns_subdomain(target))
        return cor_fail(err, COR_E_INVALID, "no %s can have that name", poll->kind->name);

    struct cor_resource resource = cor_resource_of(poll->kind);
    if (!cor_object_path(out, &resource, (struct cor_key){"", target}, err))
        return false;
    cor_buf_printf(out, "/%s/%s", poll->subresource, poll->path);
    return true;
}

static void send_request(struct cor_poller *poller, struct target *target)
{
    struct cor_error err;
    cor_auto_buf path = {0};
    if (!add_path(&path, poller->poll, target->name, &err)) {
        conclude(target, &err);
        return;
    }

    struct cor_request request = {
        .method = "GET",
        .target = path.data,
        .is_proxied = true,
        .timeout_ms = TIMEOUT_MS,
        .on_data = on_data,
        .on_done = on_response,
        .arg = target,
    };
    target->request.call = cor_client_send(poller->context->cluster->client, &request);
    poller->requests++;
}

static void send_waiting(struct cor_poller *poller)
{
    while (poller->waiting.len > 0 && poller->requests < MOST_REQUESTS)
        send_request(poller, cor_vec_pop(&poller->waiting));
    if (poller->requests == 0)
        cor_timer_start_at(&poller->round, poller->due_ms);
}

static int compare_backwards(const void *a, const void *b)
{
    return strcmp(((const struct target *)b)->name, ((const struct target *)a)->name);
}

static void start_requests(struct cor_poller *poller)
{
    cor_vec_release(&poller->unassigned);
    cor_sample_table_sweep(&poller->table);

    cor_auto_vec idle = {0};
    cor_map_each (const struct target, target, &poller->targets)
        cor_vec_push(target->samples.members.len > 0 ? &poller->waiting : &idle, target);
    cor_vec_each (struct target, target, &idle)
        target_free(cor_map_remove(&poller->targets, target->name));
    cor_vec_sort(&poller->waiting, compare_backwards);
    send_waiting(poller);
}

/*
 * Asks the controller for the target of the object at `key`. Returns false if its view failed. Each
 * object has a view of its own, so that what was parsed for it is freed before the next.
 */
static bool assign_target(struct cor_poller *poller, const char *key)
{
    const struct cor_controller_context *context = poller->context;
    const struct cor_shared_informer *primaries = cor_primary_source(&context->sources)->informer;
    const struct cor_entry *entry = cor_shared_informer_get(primaries, key);
    if (!entry || cor_predicate_excludes(context, entry))
        return true;

    json_auto_t *primary = cor_source_object_new(cor_primary_source(&context->sources), entry);
    cor_auto(cor_view) view =
        cor_view_new(&context->sources, NULL, cor_loop_unix_seconds(context->loop));
    cor_auto_free char *name = poller->poll->target_new(view, primary);
    if (cor_view_first_fault(view)) {
        cor_log_warn("cutting a poll short", "controller", context->controller->name, "error",
                     cor_view_first_fault(view));
        return false;
    }
    if (name)
        cor_samples_add(&target_make(poller, name)->samples, entry);
    return true;
}

static void drop_unassigned(struct cor_poller *poller)
{
    cor_vec_each (struct cor_entry, entry, &poller->unassigned)
        cor_entry_free(entry);
    cor_vec_release(&poller->unassigned);
}

static void assign_slice(void *arg)
{
    struct cor_poller *poller = arg;
    struct cor_slice slice = cor_slice_of(poller->context->loop, SLICE_MS, COR_SLICE_STEPS);

    while (poller->unassigned.len > 0) {
        cor_auto(cor_entry) entry = cor_vec_pop(&poller->unassigned);
        if (!assign_target(poller, cor_entry_key(entry)))
            drop_unassigned(poller);
        if (poller->unassigned.len > 0 && !cor_slice_goes_on(&slice)) {
            cor_timer_start(&poller->slice, 0);
            return;
        }
    }
    start_requests(poller);
}

static void start_round(void *arg)
{
    struct cor_poller *poller = arg;
    poller->due_ms = cor_loop_now_ms(poller->context->loop) + PERIOD_MS;
    cor_map_each (struct target, target, &poller->targets)
        cor_samples_release(&target->samples);

    cor_auto_vec entries = {0};
    cor_shared_informer_list(cor_primary_source(&poller->context->sources)->informer, &entries);
    while (entries.len > 0)
        cor_vec_push(&poller->unassigned, cor_entry_ref(cor_vec_pop(&entries)));
    cor_timer_start(&poller->slice, 0);
}

static void stop(struct cor_poller *poller)
{
    cor_timer_stop(&poller->round);
    cor_timer_stop(&poller->slice);
    drop_unassigned(poller);
    cor_vec_release(&poller->waiting);
    cor_map_each (struct target, target, &poller->targets)
        target_free(target);
    cor_map_release(&poller->targets);
    poller->requests = 0;
    cor_sample_table_sweep(&poller->table);
}

struct cor_poller *cor_poller_new(struct cor_controller_context *context,
                                  struct cor_workqueue *queue)
{
    const struct cor_poll *poll = context->controller->poll;
    if (!poll || !context->may_poll || !cor_has(context->sources.settings, poll->flag->name))
        return NULL;

    struct cor_poller *poller = cor_alloc(sizeof *poller);
    *poller = (struct cor_poller){.context = context, .poll = poll, .table.queue = queue};
    poller->fields = cor_fields_new(poll->fields);
    cor_timer_init(&poller->round, context->loop, start_round, poller);
    cor_timer_init(&poller->slice, context->loop, assign_slice, poller);
    context->sources.samples = &poller->table;
    return poller;
}

void cor_poller_free(struct cor_poller *poller)
{
    if (!poller)
        return;

    stop(poller);
    cor_fields_free(poller->fields);
    free(poller);
}

void cor_poller_run(struct cor_poller *poller, bool is_wanted)
{
    if (!poller || poller->is_running == is_wanted)
        return;
    poller->is_running = is_wanted;
    if (is_wanted)
        cor_timer_start(&poller->round, 0);
    else
        stop(poller);
}
