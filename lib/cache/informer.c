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
    /* A watch asks to last between this and twice this, so that watches do not all end together. */
    WATCH_SHORTEST_S = 300,
    WATCH_OVERRUN_S = 30,      /* after which we end one that the server has not */
    HEALTHY_WATCH_MS = 1000,   /* one that ends sooner with no event is retried with backoff */
    ACCEPTED_WATCH_MS = 30000, /* a busy server can take 15 s to refuse one */
    LONGEST_WATCH_LAG_MS = 60000,

    SHORTEST_PAUSE_MS = 800,
    LONGEST_BACKOFF_MS = 30000,
    LONGEST_CHECK_PAUSE_MS = 10000, /* shorter, because controllers wait for the check */
    LONGEST_RETRY_AFTER_MS = 60000,

    PAGED_ATTEMPTS = 2,
    STALE_ATTEMPTS = 4,
};

#define PAGE_SIZE "500"
#define METADATA_ONLY(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1,application/json"

enum phase {
    LIST,
    WATCH,

    /*
     * Asks which resource version the server has reached, after a watch has lost its connection.
     *
     * A server that was restored from a backup has gone back to an earlier version. It accepts a
     * watch from our later one and sends nothing, so the cache would stay wrong for good. The check
     * shows this only while the server is still behind us. So if the check fails too, or the server
     * was down, it may have passed our version meanwhile, and only a list is safe.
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
    bool has_seen_event; /* in the latest watch */
    unsigned expiries;   /* in a row, of lists or watches */
    struct cor_backoff backoff;
    uint64_t retry_after_ms; /* the time before which the server asked us not to try again */
    struct cor_timer lag_check;

    enum cor_server_state server;
    bool has_seen_outage; /* since its last list began, so that a check would prove nothing */
    bool is_stale;
    unsigned stale_failures; /* since it became stale, while other kinds were watched well */

    /* What it tells others about its failures. None of these decides what it sends. */
    struct cor_error failure; /* COR_OK once it has recovered */
    enum phase failed_phase;
    bool is_troubled; /* it has failed, and nothing but a check has succeeded since */
    uint64_t troubled_since_ms;
    struct cor_timer acceptance; /* of the latest watch */
};

static void on_done(void *arg, const struct cor_response *response);

static void set_state(struct cor_informer *informer, enum cor_informer_state state, bool is_stale)
{
    if (informer->state == state && informer->is_stale == is_stale)
        return;
    informer->state = state;
    informer->is_stale = is_stale;
    informer->stale_failures = 0;
    informer->options.on_state(informer->options.arg);
}

static void mark_stale(struct cor_informer *informer)
{
    set_state(informer, informer->state, informer->state == COR_INFORMER_SYNCED);
}

static void log_failure(struct cor_informer *informer, const struct cor_error *err)
{
    if (informer->failure.code == COR_OK || !cor_str_equal(informer->failure.message, err->message))
        cor_log_warn("cannot watch; retrying", "kind", informer->options.kind, "error",
                     err->message);
    if (!informer->is_troubled)
        informer->troubled_since_ms = cor_loop_now_ms(informer->options.loop);
    informer->is_troubled = true;
    informer->failure = *err;
    informer->failed_phase = informer->phase;
}

static void log_recovery(struct cor_informer *informer)
{
    if (informer->failure.code != COR_OK)
        cor_log_info("watching again", "kind", informer->options.kind);
    informer->failure.code = COR_OK;
    informer->is_troubled &= informer->phase == CHECK;
}

/*
 * A kind that is not changing may send no event or bookmark for hours. So a watch that has stayed
 * open for longer than a refusal takes also counts as a recovery.
 */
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

/* A list that named a resource version could be answered from an old copy in the server. */
static void ask_for_page(struct cor_informer *informer, const char *token)
{
    /*
     * The server forgets a list after some minutes. Over a slow link, that may happen every time
     * before the last page has come. So then we ask for everything in one reply, which cannot
     * expire.
     */
    const char *limit = informer->expiries < PAGED_ATTEMPTS ? PAGE_SIZE : NULL;
    if (!limit)
        informer->expiries = PAGED_ATTEMPTS - 1;
    ask(informer, COR_STRINGS("limit", limit, "continue", token), 0);
}

/*
 * Over HTTP/1.1 nothing tells a quiet watch from a dead connection, so the transport gives up on
 * any long silence. There a watch asks the server to end it well before that.
 */
static uint64_t watch_seconds(const struct cor_informer *informer)
{
    struct cor_loop *loop = informer->options.loop;
    if (informer->limits_silence)
        return COR_SILENCE_LIMIT_S / 2 + cor_loop_random(loop, COR_SILENCE_LIMIT_S / 4 + 1);
    return WATCH_SHORTEST_S + cor_loop_random(loop, WATCH_SHORTEST_S + 1);
}

static void ask_for_events(struct cor_informer *informer)
{
    uint64_t seconds = watch_seconds(informer);
    cor_auto_free char *timeout = cor_format("%" PRIu64, seconds);
    informer->has_seen_event = false;
    if (informer->is_troubled)
        cor_timer_start(&informer->acceptance, ACCEPTED_WATCH_MS);
    ask(informer,
        COR_STRINGS("watch", "true", "allowWatchBookmarks", "true", "resourceVersion",
                    cor_buf_str(&informer->cache.cursor), "timeoutSeconds", timeout),
        (seconds + WATCH_OVERRUN_S) * 1000);
}

static void start_phase(void *arg)
{
    struct cor_informer *informer = arg;
    if (informer->server == COR_SERVER_DOWN) {
        /* cor_informer_set_server_state() starts it again. */
        struct cor_error err;
        cor_fail(&err, COR_E_UNAVAILABLE, "the API server is down");
        if (!cor_informer_is_failing(informer))
            log_failure(informer, &err);
        mark_stale(informer);
        return;
    }

    switch (informer->phase) {
    case LIST:
        informer->has_seen_outage = false;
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

/* The pause is at most 30 s, because only a retry can show us that a refusal has ended. */
static uint64_t backoff_ms(struct cor_informer *informer)
{
    uint64_t delay_ms = cor_backoff_next_ms(&informer->backoff, informer->options.loop);
    return delay_ms > LONGEST_BACKOFF_MS ? delay_ms / 2 : delay_ms;
}

static uint64_t lasted_ms(const struct cor_informer *informer)
{
    return cor_loop_now_ms(informer->options.loop) - informer->started_ms;
}

/* The time spent waiting for a reply that never came counts towards the pause. */
static uint64_t rest_of_backoff_ms(struct cor_informer *informer)
{
    uint64_t delay_ms = backoff_ms(informer);
    uint64_t least_ms = SHORTEST_PAUSE_MS + delay_ms % SHORTEST_PAUSE_MS;
    return MAX(least_ms, delay_ms - MIN(delay_ms, lasted_ms(informer)));
}

static void watch_from_here(struct cor_informer *informer)
{
    set_state(informer, COR_INFORMER_SYNCED, false);
    go_on(informer, WATCH, 0);
}

/*
 * A stale cache holds up every controller that reads it. If this kind alone keeps failing, as
 * behind a broken aggregated API, that could last for ever. So the kind then counts as not synced,
 * and controllers for which it is optional go on without it. If all kinds fail, they all stay
 * stale: otherwise the first to recover would let controllers run without the rest.
 */
static void note_failure(struct cor_informer *informer, enum cor_code code)
{
    if (code == COR_E_UNAVAILABLE)
        mark_stale(informer);
    if (informer->is_stale && informer->server == COR_SERVER_WORKS)
        informer->stale_failures++;

    if (informer->state != COR_INFORMER_SYNCED || informer->stale_failures == STALE_ATTEMPTS)
        set_state(informer,
                  code == COR_E_FORBIDDEN ? COR_INFORMER_FORBIDDEN : COR_INFORMER_CANNOT_LIST,
                  false);
}

static void recover(struct cor_informer *informer, const struct cor_error *err,
                    const struct cor_response *response)
{
    if (err->code == COR_E_NOT_FOUND) {
        set_state(informer, COR_INFORMER_UNSERVED, false);
        return;
    }
    if (err->code == COR_E_EXPIRED) {
        /* This is not logged, because every restart of the server causes it. */
        mark_stale(informer);
        go_on(informer, LIST, informer->expiries++ ? backoff_ms(informer) : 0);
        return;
    }

    bool is_link_lost = err != &informer->stream_error && response->status < 300;
    log_failure(informer, err);
    note_failure(informer, err->code);

    enum phase next = LIST;
    if (err->code == COR_E_THROTTLED)
        next = informer->phase;
    else if (is_link_lost && informer->phase == WATCH)
        next = CHECK;

    uint64_t asked_ms = MIN(response->retry_after_ms, LONGEST_RETRY_AFTER_MS);
    uint64_t pause_ms = is_link_lost ? rest_of_backoff_ms(informer) : backoff_ms(informer);
    if (next == CHECK)
        pause_ms = MIN(pause_ms, LONGEST_CHECK_PAUSE_MS);
    informer->retry_after_ms = cor_loop_now_ms(informer->options.loop) + asked_ms;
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
    watch_from_here(informer);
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
    else if (!informer->has_seen_outage &&
             cor_version_is_at_least(version, cor_buf_str(&informer->cache.cursor)))
        watch_from_here(informer);
    else
        go_on(informer, LIST, 0);
}

static void end_watch(struct cor_informer *informer)
{
    if (informer->scanner.partial.len > 0) {
        /* It ended in mid-line, so something between us and the server cut it short. */
        mark_stale(informer);
        uint64_t pause_ms = backoff_ms(informer);
        go_on(informer, CHECK, MIN(pause_ms, LONGEST_CHECK_PAUSE_MS));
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

/*
 * Each of our own writes must come back through the watch. If one has not after a minute, the watch
 * is open but stuck, and is hiding other people's changes too.
 */
static void check_lag(void *arg)
{
    struct cor_informer *informer = arg;
    uint64_t since_ms;
    if (!cor_mutation_cache_is_ahead(&informer->cache, &since_ms))
        return;

    uint64_t age_ms = cor_loop_now_ms(informer->options.loop) - since_ms;
    if (age_ms < LONGEST_WATCH_LAG_MS) {
        cor_timer_start(&informer->lag_check, LONGEST_WATCH_LAG_MS - age_ms);
        return;
    }
    cor_timer_start(&informer->lag_check, LONGEST_WATCH_LAG_MS);
    if (informer->phase != LIST) {
        cor_log_warn("the watch lags behind our writes; listing", "kind", informer->options.kind);
        cor_call_cancel(cor_take(&informer->call));
        mark_stale(informer);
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
    cor_timer_init(&informer->lag_check, options->loop, check_lag, informer);
    cor_timer_init(&informer->acceptance, options->loop, check_acceptance, informer);
    go_on(informer, LIST, 0);
    return informer;
}

void cor_informer_free(struct cor_informer *informer)
{
    if (!informer)
        return;
    cor_call_cancel(informer->call);
    cor_timer_stop(&informer->pause);
    cor_timer_stop(&informer->lag_check);
    cor_timer_stop(&informer->acceptance);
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
        informer->state == COR_INFORMER_CANNOT_LIST || informer->state == COR_INFORMER_FORBIDDEN;
    return is_stuck ? &informer->failure : NULL;
}

bool cor_informer_is_failing(const struct cor_informer *informer)
{
    return informer->failure.code != COR_OK;
}

bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms)
{
    return cor_informer_is_failing(informer) &&
           cor_loop_now_ms(informer->options.loop) - informer->troubled_since_ms > duration_ms;
}

bool cor_informer_is_stale(const struct cor_informer *informer)
{
    return informer->is_stale;
}

/* A request that is still open is left alone: it has outlived the outage, or will fail by itself.
 */
void cor_informer_set_server_state(struct cor_informer *informer, enum cor_server_state server)
{
    bool is_back = informer->server == COR_SERVER_DOWN && server != COR_SERVER_DOWN;
    informer->server = server;
    informer->has_seen_outage |= server == COR_SERVER_DOWN;
    if (!is_back || informer->call || informer->state == COR_INFORMER_UNSERVED)
        return;

    /* The random pause keeps the informers of a whole fleet from listing in the same instant. */
    struct cor_loop *loop = informer->options.loop;
    uint64_t due_ms = cor_loop_now_ms(loop) + cor_loop_random(loop, SHORTEST_PAUSE_MS);
    mark_stale(informer);
    informer->stale_failures = 0;
    informer->failed_phase = LIST; /* so that this list counts as the recovery */
    informer->phase = LIST;
    cor_timer_start_at(&informer->pause, MAX(due_ms, informer->retry_after_ms));
}

const struct cor_store *cor_informer_store(const struct cor_informer *informer)
{
    return informer->cache.store;
}

void cor_informer_relist(struct cor_informer *informer)
{
    cor_call_cancel(cor_take(&informer->call));
    set_state(informer, COR_INFORMER_STARTING, false);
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
    cor_timer_hasten(&informer->lag_check, LONGEST_WATCH_LAG_MS);
}

void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version)
{
    cor_mutation_cache_learn_gone(&informer->cache, key, uid, version,
                                  cor_loop_now_ms(informer->options.loop));
    cor_timer_hasten(&informer->lag_check, LONGEST_WATCH_LAG_MS);
}
