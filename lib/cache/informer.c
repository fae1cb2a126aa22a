#include "cache/informer.h"

#include "base/log.h"
#include "cache/fields.h"
#include "cache/mutation_cache.h"
#include "cache/scanner.h"
#include "client/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    WATCH_SHORTEST_S = 300,
    WATCH_GRACE_S = 30,
    BRIEF_WATCH_SHORTEST_S = COR_SILENCE_LIMIT_S / 2,
    BRIEF_WATCH_SPREAD_S = COR_SILENCE_LIMIT_S / 4,
    HEALTHY_WATCH_MS = 1000,
    ACCEPTED_WATCH_MS = 30000, /* a busy server can take 15 s to refuse one */
    LONGEST_LEAD_MS = 60000,
    PAGED_ATTEMPTS = 2,
    LONGEST_BACKOFF_MS = 30000,
    LONGEST_ASKED_PAUSE_MS = 60000,
    SHORTEST_PAUSE_MS = 800,
    RECALL_SPREAD_MS = 1000,
    RECALL_GAP_MS = 10000,
    RECALL_GRACE_MS = 15000,
};

#define PAGE_SIZE "500"
#define METADATA_ONLY(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1,application/json"

enum phase {
    LIST,
    WATCH,

    /*
     * A server restored from a backup accepts a watch from a version that it has not reached, and
     * stays silent. So after a broken connection, ask where it stands before watching again. If it
     * is out of reach even for that, it may be past our version by the time it is back: list.
     */
    CHECK,
};

struct cor_informer {
    struct cor_informer_options options;
    enum cor_informer_state state;
    struct cor_mutation_cache cache;

    enum phase phase;       /* under way, or next */
    struct cor_timer pause; /* before the next */
    struct cor_call *call;
    struct cor_scanner scanner;
    struct cor_error stream_error; /* found in the body */

    uint64_t started_ms; /* of the latest request */
    bool limits_silence; /* see struct cor_response */
    bool has_seen_event;
    unsigned expiries; /* in a row, of lists or watches */
    struct cor_backoff backoff;
    struct cor_timer lead_check;
    struct cor_error failure; /* as last logged */
    enum phase failed_phase;
    bool is_adrift; /* it has failed, and nothing but a check has succeeded since */
    uint64_t adrift_since_ms;
    struct cor_timer acceptance; /* of the latest watch */

    bool is_cut_off;
    uint64_t asked_until_ms; /* the end of a pause that the server asked for */
    struct cor_timer grace;  /* from the first recall */
    size_t resumptions;
};

static void on_done(void *arg, const struct cor_response *response);

static void log_failure(struct cor_informer *informer, const struct cor_error *err)
{
    if (informer->failure.code == COR_OK || !cor_str_equal(informer->failure.message, err->message))
        cor_log_warn("cannot watch; retrying", "kind", informer->options.kind, "error",
                     err->message);
    if (!informer->is_adrift)
        informer->adrift_since_ms = cor_loop_now_ms(informer->options.loop);
    informer->is_adrift = true;
    informer->failure = *err;
    informer->failed_phase = informer->phase;
}

static void log_recovery(struct cor_informer *informer)
{
    if (informer->failure.code != COR_OK)
        cor_log_info("watching again", "kind", informer->options.kind);
    informer->failure.code = COR_OK;
    informer->is_adrift &= informer->phase == CHECK;
}

/* A quiet kind may send no event or bookmark for hours, so a watch that stands must do. */
static void check_acceptance(void *arg)
{
    struct cor_informer *informer = arg;
    if (informer->phase == WATCH && informer->call)
        log_recovery(informer);
}

static bool is_wanted(const struct cor_informer *informer, const struct cor_entry *entry)
{
    const char *const *only_with = informer->options.only_with;
    cor_auto_buf room = {0};
    return !only_with || cor_meets_any_term(only_with, cor_entry_text(entry, &room));
}

static bool take_item(void *arg, struct cor_span item, struct cor_error *err)
{
    struct cor_informer *informer = arg;
    if (informer->phase == CHECK)
        return true;
    cor_auto(cor_entry) entry = cor_entry_new(informer->options.fields, item);
    if (!entry)
        return cor_fail(err, COR_E_INVALID, "a list has an item that is not a named object");
    if (is_wanted(informer, entry))
        cor_mutation_cache_stage(&informer->cache, entry);
    return true;
}

static bool take_bookmark(struct cor_informer *informer, struct cor_span object)
{
    cor_auto_free char *version =
        cor_span_str_new(cor_span_get(cor_span_get(object, "metadata"), "resourceVersion"));
    if (!version || !*version)
        return false;
    cor_mutation_cache_advance(&informer->cache, version);
    return true;
}

static bool take_change(struct cor_informer *informer, struct cor_span type, struct cor_span object)
{
    bool is_deleted = cor_span_is(type, "DELETED");
    if (!is_deleted && !cor_span_is(type, "MODIFIED") && !cor_span_is(type, "ADDED"))
        return false;
    cor_auto(cor_entry) entry = cor_entry_new(informer->options.fields, object);
    if (!entry || !*cor_entry_version(entry))
        return false;
    cor_mutation_cache_apply(&informer->cache, entry, is_deleted || !is_wanted(informer, entry));
    return true;
}

static bool take_event(void *arg, struct cor_span line, struct cor_error *err)
{
    struct cor_informer *informer = arg;
    struct cor_span type = cor_span_get(line, "type");
    struct cor_span object = cor_span_get(line, "object");
    if (cor_span_is(type, "ERROR") && object.data) {
        cor_status_decode(0, object.data, object.len, err);
        return false;
    }
    if (!(cor_span_is(type, "BOOKMARK") ? take_bookmark(informer, object)
                                        : take_change(informer, type, object)))
        return cor_fail(err, COR_E_INVALID, "the watch sent a line that is not an event");

    log_recovery(informer);
    informer->has_seen_event = true;
    informer->expiries = 0;
    return true;
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct cor_informer *informer = arg;
    struct cor_error *err = &informer->stream_error;
    if (informer->phase == WATCH)
        return cor_scan_lines(&informer->scanner, data, len, take_event, informer, err);
    return cor_scan_list(&informer->scanner, data, len, take_item, informer, err);
}

/* `query` is names and values in turn, and ends at the first NULL name. */
static void ask(struct cor_informer *informer, const char *const *query, uint64_t timeout_ms)
{
    const struct cor_informer_options *options = &informer->options;
    cor_auto_buf target = {0};
    cor_collection_path(&target, &options->resource, options->ns, &informer->stream_error);
    cor_query_add(&target, "labelSelector", options->label_selector);
    cor_query_add(&target, "fieldSelector", options->field_selector);
    for (; *query; query += 2)
        cor_query_add(&target, query[0], query[1]);

    bool is_watch = informer->phase == WATCH;
    struct cor_request request = {
        .method = "GET",
        .target = target.data,
        .is_watch = is_watch,
        .timeout_ms = timeout_ms,
        .on_data = on_data,
        .on_done = on_done,
        .arg = informer,
    };
    if (cor_fields_are_metadata(options->fields))
        request.accept = is_watch ? METADATA_ONLY("PartialObjectMetadata")
                                  : METADATA_ONLY("PartialObjectMetadataList");

    cor_scanner_release(&informer->scanner);
    informer->stream_error.code = COR_OK;
    informer->started_ms = cor_loop_now_ms(options->loop);
    informer->call = cor_client_send(options->client, &request);
}

/* No list names a resource version: only that is a consistent read. */
static void ask_for_page(struct cor_informer *informer, const char *token)
{
    /* Over a slow link, pages may always expire before the last has come. One reply cannot. */
    const char *limit = informer->expiries < PAGED_ATTEMPTS ? PAGE_SIZE : NULL;
    if (!limit)
        informer->expiries = PAGED_ATTEMPTS - 1;
    ask(informer, COR_STRINGS("limit", limit, "continue", token), 0);
}

/* Where a quiet watch cannot be told from a dead one, its end is the sign of life. */
static uint64_t watch_seconds(const struct cor_informer *informer)
{
    struct cor_loop *loop = informer->options.loop;
    if (informer->limits_silence)
        return BRIEF_WATCH_SHORTEST_S + cor_loop_random(loop, BRIEF_WATCH_SPREAD_S + 1);
    return WATCH_SHORTEST_S + cor_loop_random(loop, WATCH_SHORTEST_S + 1);
}

static void ask_for_events(struct cor_informer *informer)
{
    uint64_t seconds = watch_seconds(informer);
    cor_auto_free char *timeout = cor_format("%" PRIu64, seconds);
    informer->has_seen_event = false;
    if (informer->is_adrift)
        cor_timer_start(&informer->acceptance, ACCEPTED_WATCH_MS);
    ask(informer,
        COR_STRINGS("watch", "true", "allowWatchBookmarks", "true", "resourceVersion",
                    cor_buf_str(&informer->cache.cursor), "timeoutSeconds", timeout),
        (seconds + WATCH_GRACE_S) * 1000);
}

static void start_phase(void *arg)
{
    struct cor_informer *informer = arg;
    switch (informer->phase) {
    case LIST:
        cor_mutation_cache_begin_list(&informer->cache);
        ask_for_page(informer, NULL);
        break;
    case WATCH:
        ask_for_events(informer);
        break;
    case CHECK:
        ask(informer, COR_STRINGS("limit", "1"), 0);
        break;
    }
}

static void go_on(struct cor_informer *informer, enum phase phase, uint64_t pause_ms)
{
    informer->phase = phase;
    cor_timer_start(&informer->pause, pause_ms);
}

/* Nothing but a retry shows that a refusal is over, so this bounds how late we learn of it. */
static uint64_t backoff_ms(struct cor_informer *informer)
{
    uint64_t delay_ms = cor_backoff_next_ms(&informer->backoff, informer->options.loop);
    return delay_ms > LONGEST_BACKOFF_MS ? delay_ms / 2 : delay_ms;
}

static uint64_t lasted_ms(const struct cor_informer *informer)
{
    return cor_loop_now_ms(informer->options.loop) - informer->started_ms;
}

/* Waiting for a reply that never came was a pause too. */
static uint64_t rest_of_backoff_ms(struct cor_informer *informer)
{
    uint64_t delay_ms = backoff_ms(informer);
    uint64_t least_ms = SHORTEST_PAUSE_MS + delay_ms % SHORTEST_PAUSE_MS;
    return MAX(least_ms, delay_ms - MIN(delay_ms, lasted_ms(informer)));
}

static void set_cut_off(struct cor_informer *informer, bool is_cut_off)
{
    informer->is_cut_off = is_cut_off;
    informer->options.on_state(informer->options.arg);
}

/* The server answers others, so the trouble is this kind's own, and need hold nobody up. */
static void end_grace(void *arg)
{
    set_cut_off(arg, false);
}

static void resume(struct cor_informer *informer)
{
    informer->resumptions++;
    cor_timer_stop(&informer->grace);
    set_cut_off(informer, false);
    go_on(informer, WATCH, 0);
}

static void enter(struct cor_informer *informer, enum cor_informer_state state)
{
    if (informer->state == state)
        return;
    informer->state = state;
    informer->options.on_state(informer->options.arg);
}

static void recover(struct cor_informer *informer, const struct cor_error *err,
                    const struct cor_response *response)
{
    if (err->code == COR_E_NOT_FOUND) {
        enter(informer, COR_INFORMER_UNSERVED);
        return;
    }
    if (err->code == COR_E_EXPIRED) {
        /* Routine: every restart of the server causes it. */
        go_on(informer, LIST, informer->expiries++ ? backoff_ms(informer) : 0);
        return;
    }

    log_failure(informer, err);
    if (informer->state != COR_INFORMER_SYNCED)
        enter(informer,
              err->code == COR_E_FORBIDDEN ? COR_INFORMER_FORBIDDEN : COR_INFORMER_FAILING);

    enum phase next = LIST;
    bool is_link_down = err != &informer->stream_error && response->status < 300;
    if (err->code == COR_E_THROTTLED)
        next = informer->phase;
    else if (is_link_down && informer->phase == WATCH)
        next = CHECK;
    if (is_link_down && informer->state == COR_INFORMER_SYNCED)
        set_cut_off(informer, true);

    uint64_t asked_ms = MIN(response->retry_after_ms, LONGEST_ASKED_PAUSE_MS);
    uint64_t pause_ms = is_link_down ? rest_of_backoff_ms(informer) : backoff_ms(informer);
    informer->asked_until_ms = cor_loop_now_ms(informer->options.loop) + asked_ms;
    go_on(informer, next, MAX(pause_ms, asked_ms));
}

static void end_page(struct cor_informer *informer, struct cor_span metadata, const char *version)
{
    cor_auto_free char *token = cor_span_str_new(cor_span_get(metadata, "continue"));
    if (token && *token) {
        ask_for_page(informer, token);
        return;
    }
    cor_mutation_cache_commit_list(&informer->cache, version);
    enter(informer, COR_INFORMER_SYNCED);
    resume(informer);
}

static void end_list(struct cor_informer *informer, const struct cor_response *response)
{
    struct cor_span metadata = cor_scanned_metadata(&informer->scanner);
    cor_auto_free char *version = cor_span_str_new(cor_span_get(metadata, "resourceVersion"));
    if (!version || !*version) {
        cor_fail(&informer->stream_error, COR_E_INVALID, "the reply is not a complete list");
        recover(informer, &informer->stream_error, response);
        return;
    }

    if (informer->phase == CHECK || informer->failed_phase != WATCH)
        log_recovery(informer); /* being allowed to list says nothing about watching */
    if (informer->phase == LIST)
        end_page(informer, metadata, version);
    else if (cor_version_reaches(version, cor_buf_str(&informer->cache.cursor)))
        resume(informer);
    else
        go_on(informer, LIST, 0);
}

static void end_watch(struct cor_informer *informer)
{
    if (informer->scanner.partial.len > 0) {
        go_on(informer, CHECK, backoff_ms(informer));
    } else if (informer->has_seen_event || lasted_ms(informer) >= HEALTHY_WATCH_MS) {
        log_recovery(informer);
        informer->expiries = 0;
        go_on(informer, WATCH, 0);
    } else {
        go_on(informer, WATCH, backoff_ms(informer));
    }
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct cor_informer *informer = arg;
    informer->call = NULL;
    informer->limits_silence = response->limits_silence;
    if (informer->stream_error.code != COR_OK)
        recover(informer, &informer->stream_error, response);
    else if (response->error.code != COR_OK)
        recover(informer, &response->error, response);
    else if (informer->phase == WATCH)
        end_watch(informer);
    else
        end_list(informer, response);
}

/* A watch that has not shown our own write within a minute is not showing anything. */
static void check_leads(void *arg)
{
    struct cor_informer *informer = arg;
    uint64_t since_ms;
    if (!cor_mutation_cache_is_ahead(&informer->cache, &since_ms))
        return;

    uint64_t age_ms = cor_loop_now_ms(informer->options.loop) - since_ms;
    if (age_ms < LONGEST_LEAD_MS) {
        cor_timer_start(&informer->lead_check, LONGEST_LEAD_MS - age_ms);
        return;
    }
    cor_timer_start(&informer->lead_check, LONGEST_LEAD_MS);
    if (informer->phase != LIST) {
        cor_log_warn("the watch lags behind our writes; listing", "kind", informer->options.kind);
        cor_call_cancel(cor_take(&informer->call));
        go_on(informer, LIST, 0);
    }
}

struct cor_informer *cor_informer_new(const struct cor_informer_options *options)
{
    struct cor_informer *informer = cor_alloc(sizeof *informer);
    informer->options = *options;
    informer->cache.store =
        cor_store_new(options->kind, options->indexes, options->on_change, options->arg);
    cor_timer_init(&informer->pause, options->loop, start_phase, informer);
    cor_timer_init(&informer->lead_check, options->loop, check_leads, informer);
    cor_timer_init(&informer->acceptance, options->loop, check_acceptance, informer);
    cor_timer_init(&informer->grace, options->loop, end_grace, informer);
    go_on(informer, LIST, 0);
    return informer;
}

void cor_informer_free(struct cor_informer *informer)
{
    if (!informer)
        return;
    cor_call_cancel(informer->call);
    cor_timer_stop(&informer->pause);
    cor_timer_stop(&informer->lead_check);
    cor_timer_stop(&informer->acceptance);
    cor_timer_stop(&informer->grace);
    cor_scanner_release(&informer->scanner);
    cor_mutation_cache_release(&informer->cache);
    cor_store_free(informer->cache.store);

    free(informer);
}

enum cor_informer_state cor_informer_state(const struct cor_informer *informer)
{
    return informer->state;
}

const struct cor_error *cor_informer_failure(const struct cor_informer *informer)
{
    bool is_stuck =
        informer->state == COR_INFORMER_FAILING || informer->state == COR_INFORMER_FORBIDDEN;
    return is_stuck ? &informer->failure : NULL;
}

bool cor_informer_is_failing(const struct cor_informer *informer)
{
    return informer->failure.code != COR_OK;
}

bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms)
{
    return cor_informer_is_failing(informer) &&
           cor_loop_now_ms(informer->options.loop) - informer->adrift_since_ms > duration_ms;
}

bool cor_informer_is_cut_off(const struct cor_informer *informer)
{
    return informer->is_cut_off;
}

size_t cor_informer_resumptions(const struct cor_informer *informer)
{
    return informer->resumptions;
}

/* Where watches break at once and checks succeed, informers would recall each other without end. */
static uint64_t recall_delay_ms(const struct cor_informer *informer)
{
    uint64_t gap_ms = informer->phase == CHECK ? RECALL_GAP_MS : 0;
    return gap_ms - MIN(gap_ms, lasted_ms(informer)) +
           cor_loop_random(informer->options.loop, RECALL_SPREAD_MS);
}

void cor_informer_recall(struct cor_informer *informer)
{
    struct cor_loop *loop = informer->options.loop;
    if (!informer->is_cut_off)
        return;
    cor_timer_hasten(&informer->grace, RECALL_GRACE_MS);
    if (cor_timer_is_running(&informer->pause) && cor_loop_now_ms(loop) >= informer->asked_until_ms)
        cor_timer_hasten(&informer->pause, recall_delay_ms(informer));
}

const struct cor_store *cor_informer_store(const struct cor_informer *informer)
{
    return informer->cache.store;
}

void cor_informer_relist(struct cor_informer *informer)
{
    cor_call_cancel(cor_take(&informer->call));
    enter(informer, COR_INFORMER_STARTING);
    go_on(informer, LIST, 0);
}

void cor_informer_learn(struct cor_informer *informer, const struct cor_entry *entry)
{
    if (!is_wanted(informer, entry)) {
        cor_informer_learn_gone(informer, cor_entry_key(entry), cor_entry_uid(entry),
                                cor_entry_version(entry));
        return;
    }
    cor_mutation_cache_learn(&informer->cache, entry, cor_loop_now_ms(informer->options.loop));
    cor_timer_hasten(&informer->lead_check, LONGEST_LEAD_MS);
}

void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version)
{
    cor_mutation_cache_learn_gone(&informer->cache, key, uid, version,
                                  cor_loop_now_ms(informer->options.loop));
    cor_timer_hasten(&informer->lead_check, LONGEST_LEAD_MS);
}
