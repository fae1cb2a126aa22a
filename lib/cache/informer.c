/*
 * An informer goes through four phases. With no failure it needs only the first and the last.
 *
 *     LIST --------------------------------+
 *      | slow, or interrupted              v
 *      +--------> CHECK --> CATCH_UP --> WATCH
 *                   ^           ^          |
 *                   +-----------+----------+ a failure
 *
 * The cache is fresh in WATCH, and stale in every other phase.
 */
#include "cache/informer.h"

#include "base/log.h"
#include "cache/list_watch.h"
#include "cache/mutation_cache.h"
#include "cache/pager.h"
#include "cache/restore_check.h"
#include "cache/rewind.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A watch asks to last between this and twice this, so that watches do not all end together. */
    WATCH_SHORTEST_S = 1800,
    BOOKMARK_WATCH_S = 5,   /* the shortest watch that is sure to end with a bookmark */
    STEADY_WATCH_MS = 5000, /* a watch that lasts this long resets the backoff */
    LONGEST_WATCH_LAG_MS = 60000,

    SLOW_LIST_MS = 10000, /* a list that takes longer is out of date when it is complete */

    /* See has_caught_up(). */
    CATCH_UP_S = 1,
    SMALL_BACKLOG_BYTES = 32 << 10,
    PROMPT_CATCH_UP_MS = 5000,

    /* Between a failure and the next request. */
    SHORTEST_PAUSE_MS = 800,
    LONGEST_PAUSE_MS = 20000,
    LONGEST_RETRY_AFTER_MS = 60000,
    /* See counts_as_unsynced() and can_resume(). */
    MOST_FAILURES = 4,
    MOST_DENIALS = 2, /* a server that is starting can deny a request that its roles allow */
};

enum phase {
    LIST,
    CHECK,    /* looks one object up, for the restore check and to learn the server's version */
    CATCH_UP, /* watches for a second at a time, until it has what it missed */
    WATCH,
};

enum link {
    LINK_WORKS,
    LINK_LOST, /* its last request found the server unavailable, or got a 401 */
    LINK_HELD, /* see cor_informer_hold() */
};

/*
 * Its role in the restore check that the informers of a cluster share. It has one from
 * cor_informer_resume() to cor_informer_end_restore_check(), and is stale for that long.
 */
enum check_role {
    ROLE_NONE,
    ROLE_CHECKS,  /* it makes the check for the others */
    ROLE_GAVE_UP, /* it was to do so, but the server refused, or it had to list */
    ROLE_SKIPS,   /* it has skipped its own check, and relies on those that check */
    ROLE_WAITS,   /* it makes a check or a list of its own, and also waits for those */
};

/* The state of the phases CHECK and CATCH_UP. */
struct catch_up {
    bool needs_check;
    bool is_strict;       /* see cor_informer_catch_up() */
    char *server_version; /* as the check found it; or NULL */
    unsigned watches;     /* that have ended without catching up */
    struct cor_rewind rewind;
};

struct cor_informer {
    struct cor_informer_options options;
    enum cor_informer_state state;
    struct cor_mutation_cache cache;
    struct cor_list_watch list_watch;

    enum phase phase;       /* under way, or next */
    struct cor_timer pause; /* before the next request */
    struct cor_backoff backoff;
    uint64_t not_before_ms; /* from Retry-After: no request starts before this time */
    struct cor_timer lag_check;

    struct cor_pager pager;
    uint64_t list_started_ms;
    struct catch_up catch_up;
    struct cor_restore_check restore;
    struct cor_entry *found; /* by the look-up under way */
    bool wants_bookmark;     /* see watch_seconds() */

    struct cor_error failure; /* COR_OK once it has recovered */
    uint64_t failing_since_ms;
    bool has_expired;           /* the last request got a 410, so another 410 needs a backoff */
    unsigned failures;          /* in a row, with no progress between them */
    unsigned isolated_failures; /* those of them that came while other informers watched */

    /* What it and its cluster tell each other. */
    enum link link;
    bool are_others_watching;
    enum check_role role;
    bool has_found_restore;
};

static uint64_t now_ms(const struct cor_informer *informer)
{
    return cor_loop_now_ms(informer->options.loop);
}

static const char *cursor(const struct cor_informer *informer)
{
    return cor_buf_str(&informer->cache.cursor);
}

static void report_state(const struct cor_informer *informer)
{
    informer->options.on_state(informer->options.arg);
}

/* Sending. */

static void reset_catch_up(struct cor_informer *informer)
{
    free(informer->catch_up.server_version);
    cor_rewind_release(&informer->catch_up.rewind);
    informer->catch_up = (struct catch_up){0};
}

/*
 * The version that an earlier check found may be out of date by now, so it is no longer the goal.
 */
static void restart_catch_up(struct cor_informer *informer)
{
    free(cor_take(&informer->catch_up.server_version));
    informer->catch_up.watches = 0;
}

/* The server has been out of reach, and may have been restored meanwhile. */
static void require_restore_check(struct cor_informer *informer)
{
    informer->catch_up.needs_check = true;
    if (informer->phase != LIST)
        cor_rewind_begin(&informer->catch_up.rewind, informer->restore.newest, cursor(informer));
}

static void ask_for_page(struct cor_informer *informer)
{
    const struct cor_pager *pager = &informer->pager;
    if (!pager->token) {
        informer->list_started_ms = now_ms(informer);
        reset_catch_up(informer);
        cor_restore_check_release(&informer->restore);
        cor_mutation_cache_begin_list(&informer->cache);
    }
    cor_mutation_cache_unstage(&informer->cache, pager->items);
    cor_list_watch_list(&informer->list_watch, cor_pager_limit(pager), pager->token);
}

static void ask_for_newest(struct cor_informer *informer)
{
    const struct cor_entry *newest = informer->restore.newest;
    cor_entry_free(cor_take(&informer->found));
    cor_list_watch_look_up(&informer->list_watch, newest ? cor_entry_key(newest) : NULL);
}

/*
 * How long the next watch is to last.
 *
 * Over HTTP/1.1 nothing tells a quiet watch from a dead connection, so the transport gives up on
 * any long silence. There a watch asks the server to end it well before that.
 *
 * The server sends a bookmark only once a minute, and just before a watch ends. On a link that
 * breaks more often than that, none would arrive, and the cursor would grow too old to resume from.
 * So a short watch follows each catch-up.
 */
static uint64_t watch_seconds(const struct cor_informer *informer)
{
    struct cor_loop *loop = informer->options.loop;
    if (informer->wants_bookmark)
        return BOOKMARK_WATCH_S;
    if (informer->list_watch.limits_silence)
        return COR_SILENCE_LIMIT_S / 2 + cor_loop_random(loop, COR_SILENCE_LIMIT_S / 4 + 1);
    return WATCH_SHORTEST_S + cor_loop_random(loop, WATCH_SHORTEST_S + 1);
}

static void send_next(void *arg)
{
    struct cor_informer *informer = arg;
    if (informer->link == LINK_HELD)
        return;
    informer->link = LINK_WORKS;

    switch (informer->phase) {
    case LIST:
        ask_for_page(informer);
        break;
    case CHECK:
        ask_for_newest(informer);
        break;
    case CATCH_UP:
        cor_list_watch_watch(&informer->list_watch,
                             informer->catch_up.rewind.version ?: cursor(informer), CATCH_UP_S);
        break;
    case WATCH:
        if (!informer->options.lists_once)
            cor_list_watch_watch(&informer->list_watch, cursor(informer), watch_seconds(informer));
        break;
    }
}

/* Enters `phase`, and sends its request after `pause_ms`. */
static void schedule(struct cor_informer *informer, enum phase phase, uint64_t pause_ms)
{
    bool is_new_phase = phase != informer->phase;
    informer->phase = phase;
    cor_timer_start_at(&informer->pause, MAX(now_ms(informer) + pause_ms, informer->not_before_ms));
    if (is_new_phase)
        report_state(informer);
}

static void give_up_check(struct cor_informer *informer)
{
    if (cor_informer_is_checking(informer))
        informer->role = ROLE_GAVE_UP;
}

/*
 * If the restore check found an object missing, only a watch event can show that it was merely
 * deleted. A list brings no such event, so we must then assume a restore.
 */
static void start_list(struct cor_informer *informer, uint64_t pause_ms)
{
    informer->has_found_restore |= informer->restore.missing != NULL;
    cor_entry_free(cor_take(&informer->restore.missing));
    give_up_check(informer);
    cor_pager_rewind(&informer->pager, false);
    schedule(informer, LIST, pause_ms);
}

static void start_catch_up(struct cor_informer *informer, uint64_t pause_ms)
{
    schedule(informer, informer->catch_up.needs_check ? CHECK : CATCH_UP, pause_ms);
}

/* Receiving. */

/* As much of the object as the cache is to hold, or NULL for nothing. */
static struct cor_entry *kept_new(const struct cor_informer *informer,
                                  const struct cor_entry *entry)
{
    const struct cor_informer_options *options = &informer->options;
    cor_auto_buf room = {0};
    if (!options->only_with || cor_meets_any_term(options->only_with, cor_entry_text(entry, &room)))
        return cor_entry_ref(entry);
    return options->others_fields ? cor_entry_pruned_new(entry, options->others_fields) : NULL;
}

static void on_item(void *arg, const struct cor_entry *entry)
{
    struct cor_informer *informer = arg;
    if (informer->phase == CHECK) {
        cor_entry_free(informer->found);
        informer->found = cor_entry_ref(entry);
        return;
    }
    cor_restore_check_note(&informer->restore, entry, false);
    cor_auto(cor_entry) kept = kept_new(informer, entry);
    if (kept)
        cor_mutation_cache_stage(&informer->cache, kept);
}

static void on_change(void *arg, const struct cor_entry *entry, bool is_deleted)
{
    struct cor_informer *informer = arg;
    cor_rewind_release(&informer->catch_up.rewind);
    cor_restore_check_note(&informer->restore, entry, is_deleted);
    cor_auto(cor_entry) kept = kept_new(informer, entry);
    cor_mutation_cache_apply(&informer->cache, kept ?: entry, is_deleted || !kept);
}

static void on_bookmark(void *arg, const char *version)
{
    struct cor_informer *informer = arg;
    cor_rewind_release(&informer->catch_up.rewind);
    cor_mutation_cache_advance(&informer->cache, version);
}

/* Failures. */

static void log_failure(struct cor_informer *informer, const struct cor_error *err)
{
    if (informer->failure.code == COR_OK)
        informer->failing_since_ms = now_ms(informer);
    if (informer->failure.code == COR_OK || !cor_str_equal(informer->failure.message, err->message))
        cor_log_warn("cannot watch; retrying", "kind", informer->options.kind, "error",
                     err->message);
    informer->failure = *err;
}

static void reset_failure_counts(struct cor_informer *informer)
{
    informer->failures = informer->isolated_failures = 0;
}

static void note_progress(struct cor_informer *informer)
{
    reset_failure_counts(informer);
    informer->backoff = (struct cor_backoff){0};
}

/*
 * A delay that is too long is halved and not capped, which keeps its jitter. The time spent waiting
 * for a reply that never came counts towards the pause.
 */
static uint64_t backoff_ms(struct cor_informer *informer,
                           const struct cor_list_watch_result *result)
{
    uint64_t delay_ms = cor_backoff_next_ms(&informer->backoff, informer->options.loop);
    while (delay_ms > LONGEST_PAUSE_MS)
        delay_ms /= 2;
    uint64_t waited_ms = result->is_broken_off ? MIN(result->lasted_ms, delay_ms) : 0;
    return MAX(delay_ms - waited_ms, SHORTEST_PAUSE_MS);
}

/*
 * Whether to report the kind as not synced. An informer that has not synced does so as soon as the
 * server itself gives it an error.
 *
 * A cache that is stale, or still starting, holds up every controller that reads it. If this kind
 * alone keeps failing, as behind a broken aggregated API, that could last for ever. So the kind
 * then counts as not synced, and controllers for which it is optional go on without it. If all
 * kinds fail, they all wait: otherwise the first to recover would let controllers run without the
 * rest.
 */
static bool counts_as_unsynced(const struct cor_informer *informer,
                               const struct cor_list_watch_result *result)
{
    if (informer->state != COR_INFORMER_SYNCED && !result->is_broken_off)
        return true;
    unsigned most = result->error.code == COR_E_FORBIDDEN ? MOST_DENIALS : MOST_FAILURES;
    return informer->are_others_watching && informer->isolated_failures >= most;
}

static void note_failure(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    log_failure(informer, &result->error);
    informer->failures++;
    informer->isolated_failures += informer->are_others_watching;
    bool is_forbidden = result->error.code == COR_E_FORBIDDEN;
    if (counts_as_unsynced(informer, result))
        informer->state = is_forbidden ? COR_INFORMER_FORBIDDEN : COR_INFORMER_CANNOT_LIST;
}

/* Whether to retry from the same resource version or page. Otherwise a new list begins. */
static bool can_resume(const struct cor_informer *informer,
                       const struct cor_list_watch_result *result)
{
    enum cor_code code = result->error.code;
    if (code != COR_E_UNAVAILABLE)
        return code == COR_E_THROTTLED || code == COR_E_UNAUTHORIZED || code == COR_E_FORBIDDEN;

    /*
     * Repeated failures may be tied to our position. One event that the server cannot convert, or
     * that a proxy cuts, fails every watch that includes it. And a server that was restored during
     * a list can refuse its next page for ever. Only a page that the link broke off is always worth
     * asking for again.
     */
    return informer->failures < MOST_FAILURES || (informer->phase == LIST && result->is_broken_off);
}

static void retry(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    enum cor_code code = result->error.code;
    informer->not_before_ms =
        now_ms(informer) + MIN(result->retry_after_ms, LONGEST_RETRY_AFTER_MS);
    restart_catch_up(informer);
    if (!result->is_broken_off)
        give_up_check(informer);
    if (code == COR_E_UNAVAILABLE || code == COR_E_UNAUTHORIZED) {
        informer->link = informer->link == LINK_HELD ? LINK_HELD : LINK_LOST;
        require_restore_check(informer);
    }

    uint64_t pause_ms = backoff_ms(informer, result);
    if (!can_resume(informer, result))
        start_list(informer, pause_ms);
    else if (informer->phase == LIST)
        schedule(informer, LIST, pause_ms);
    else
        start_catch_up(informer, pause_ms);
}

static void recover(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    if (result->error.code == COR_E_NOT_FOUND) {
        informer->state = COR_INFORMER_UNSERVED;
        give_up_check(informer);
    } else if (result->error.code == COR_E_EXPIRED && informer->phase == CATCH_UP &&
               informer->catch_up.rewind.version) {
        cor_rewind_note_expiry(&informer->catch_up.rewind, &result->error, cursor(informer));
        schedule(informer, CATCH_UP, 0);
    } else if (result->error.code == COR_E_EXPIRED) {
        /* This is not logged, because every restart of the server causes it. */
        cor_pager_rewind(&informer->pager, true);
        start_list(informer, informer->has_expired ? backoff_ms(informer, result) : 0);
        informer->has_expired = true;
    } else {
        if (informer->phase == LIST && result->was_accepted && result->is_broken_off)
            cor_pager_note_break(&informer->pager);
        note_failure(informer, result);
        retry(informer, result);
    }
    report_state(informer);
}

/* Requests that succeed. */

static void become_fresh(struct cor_informer *informer)
{
    if (informer->failure.code != COR_OK)
        cor_log_info("watching again", "kind", informer->options.kind);
    informer->failure.code = COR_OK;
    reset_failure_counts(informer);
    informer->state = COR_INFORMER_SYNCED;
    informer->wants_bookmark =
        informer->phase == CATCH_UP && cor_list_watch_needs_bookmarks(&informer->list_watch);
    reset_catch_up(informer);
    schedule(informer, WATCH, 0);
}

static void end_page(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    if (result->token) {
        cor_pager_advance(&informer->pager, result->token, informer->cache.staged.len);
        note_progress(informer);
        schedule(informer, LIST, 0);
        return;
    }

    cor_pager_release(&informer->pager);
    cor_mutation_cache_commit_list(&informer->cache, result->version);
    informer->state = COR_INFORMER_SYNCED;
    reset_failure_counts(informer);

    /* Every page shows the state at the time of the first, which may be long ago by now. */
    bool is_outdated = informer->catch_up.needs_check ||
                       now_ms(informer) - informer->list_started_ms > SLOW_LIST_MS;
    if (is_outdated && !informer->options.lists_once)
        start_catch_up(informer, 0);
    else
        become_fresh(informer);
}

/*
 * An aggregated API's resource versions may have no order. Then any change fails the check, so a
 * failed check is no sign of a restore.
 */
static bool can_find_restore(const struct cor_informer *informer)
{
    return cor_version_is_ordered(cursor(informer));
}

static void end_check(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    cor_auto(cor_entry) found = cor_take(&informer->found);
    if (!cor_restore_check_passes(&informer->restore, cursor(informer), result->version, found)) {
        informer->has_found_restore = can_find_restore(informer);
        start_list(informer, 0);
        return;
    }
    informer->catch_up.needs_check = false;
    free(informer->catch_up.server_version);
    informer->catch_up.server_version = cor_str_copy(result->version);
    schedule(informer, CATCH_UP, 0);
}

/*
 * A resumed watch first replays what we missed, and nothing marks where the replay ends.
 *
 * If the cursor has reached the server's version, we have caught up. But all kinds share that
 * counter, so a quiet kind never reaches it. For those we ask the server to end the watch after a
 * second, which is ample time to send a small backlog. That proves nothing if many events came, or
 * if the end arrived late over a crowded link: the server may have run out of time. Each further
 * watch is allowed to end later, so that even the slowest link catches up.
 */
static bool has_caught_up(const struct cor_informer *informer,
                          const struct cor_list_watch_result *result)
{
    const struct catch_up *catch_up = &informer->catch_up;
    if (catch_up->server_version &&
        cor_version_is_at_least(cursor(informer), catch_up->server_version))
        return true;
    return result->lasted_ms >= COR_SHORTEST_WATCH_MS &&
           result->lasted_ms <= (catch_up->watches + 1) * (uint64_t)PROMPT_CATCH_UP_MS &&
           result->change_bytes <= (catch_up->is_strict ? 0 : SMALL_BACKLOG_BYTES);
}

/* How long the oldest of our own writes has been waiting for its watch event; 0 if none is. */
static uint64_t lag_ms(const struct cor_informer *informer)
{
    uint64_t since_ms;
    bool is_ahead = cor_mutation_cache_is_ahead(&informer->cache, &since_ms);
    return is_ahead ? MAX(now_ms(informer) - since_ms, 1) : 0;
}

static void end_catch_up(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    struct catch_up *catch_up = &informer->catch_up;
    if (!has_caught_up(informer, result)) {
        /* A busy kind always has events, so only the server's version can end its catch-up. */
        catch_up->needs_check = result->change_bytes > 0 && !catch_up->server_version;
        catch_up->watches++;
        start_catch_up(informer, 0);
    } else if (informer->restore.missing) {
        start_list(informer, 0);
    } else if (lag_ms(informer) >= LONGEST_WATCH_LAG_MS) {
        cor_log_warn("the watch lags behind our writes; listing", "kind", informer->options.kind);
        start_list(informer, 0);
    } else {
        become_fresh(informer);
    }
}

static void end_watch(struct cor_informer *informer, const struct cor_list_watch_result *result)
{
    informer->has_expired = informer->wants_bookmark = false;
    if (informer->phase == CATCH_UP)
        end_catch_up(informer, result);
    else
        schedule(informer, WATCH, 0);
}

static void on_done(void *arg, const struct cor_list_watch_result *result)
{
    struct cor_informer *informer = arg;
    bool was_steady =
        informer->phase == WATCH && result->was_accepted && result->lasted_ms >= STEADY_WATCH_MS;
    if (was_steady || result->change_bytes > 0) {
        note_progress(informer);
        informer->has_expired = false;
    }

    if (result->error.code != COR_OK)
        recover(informer, result);
    else if (informer->phase == LIST)
        end_page(informer, result);
    else if (informer->phase == CHECK)
        end_check(informer, result);
    else
        end_watch(informer, result);
}

/*
 * Each of our own writes must come back through the watch. If one has not after a minute, the watch
 * is open but stuck, and is hiding other people's changes too.
 */
static void check_lag(void *arg)
{
    struct cor_informer *informer = arg;
    uint64_t age_ms = lag_ms(informer);
    if (age_ms == 0)
        return;
    cor_timer_start(&informer->lag_check, LONGEST_WATCH_LAG_MS - age_ms % LONGEST_WATCH_LAG_MS);
    if (age_ms >= LONGEST_WATCH_LAG_MS && informer->phase == WATCH)
        cor_informer_catch_up(informer);
}

struct cor_informer *cor_informer_new(const struct cor_informer_options *options)
{
    static const struct cor_list_watch_handler handler = {on_item, on_change, on_bookmark, on_done};
    struct cor_informer *informer = cor_alloc(sizeof *informer);
    informer->options = *options;
    informer->list_watch = (struct cor_list_watch){
        .options = &informer->options, .handler = &handler, .arg = informer};
    informer->cache.store =
        cor_store_new(options->kind, options->indexes, options->on_change, options->arg);
    cor_timer_init(&informer->pause, options->loop, send_next, informer);
    cor_timer_init(&informer->lag_check, options->loop, check_lag, informer);
    start_list(informer, 0);
    return informer;
}

void cor_informer_free(struct cor_informer *informer)
{
    if (!informer)
        return;
    cor_list_watch_cancel(&informer->list_watch);
    cor_timer_stop(&informer->pause);
    cor_timer_stop(&informer->lag_check);
    cor_pager_release(&informer->pager);
    reset_catch_up(informer);
    cor_restore_check_release(&informer->restore);
    cor_entry_free(informer->found);
    cor_mutation_cache_release(&informer->cache);
    cor_store_free(informer->cache.store);
    free(informer);
}

enum cor_informer_state cor_informer_state(const struct cor_informer *informer)
{
    return informer->state;
}

bool cor_informer_is_failing(const struct cor_informer *informer)
{
    return informer->failure.code != COR_OK;
}

const struct cor_error *cor_informer_failure(const struct cor_informer *informer)
{
    bool is_stuck = cor_informer_is_failing(informer) && informer->state != COR_INFORMER_SYNCED &&
                    informer->state != COR_INFORMER_UNSERVED;
    return is_stuck ? &informer->failure : NULL;
}

bool cor_informer_has_failed_for(const struct cor_informer *informer, uint64_t duration_ms)
{
    return cor_informer_is_failing(informer) &&
           now_ms(informer) - informer->failing_since_ms > duration_ms;
}

bool cor_informer_is_stale(const struct cor_informer *informer)
{
    return informer->state == COR_INFORMER_SYNCED &&
           (informer->phase != WATCH || informer->role != ROLE_NONE);
}

const struct cor_store *cor_informer_store(const struct cor_informer *informer)
{
    return informer->cache.store;
}

/* Cancels the watch and starts a check. A list goes on, and is checked when it is complete. */
static void interrupt(struct cor_informer *informer)
{
    restart_catch_up(informer);
    informer->catch_up.needs_check = true;
    if (informer->phase == LIST || informer->state == COR_INFORMER_UNSERVED)
        return;
    cor_list_watch_cancel(&informer->list_watch);
    start_catch_up(informer, 0);
}

/*
 * The check is a consistent read, so the version that it finds is past every write so far. A quiet
 * kind never reaches that version, and relies on the watch cache being less than a second behind.
 */
void cor_informer_catch_up(struct cor_informer *informer)
{
    informer->catch_up.is_strict = true;
    interrupt(informer);
}

void cor_informer_relist(struct cor_informer *informer)
{
    if (informer->state == COR_INFORMER_UNSERVED)
        informer->state = COR_INFORMER_STARTING;
    cor_list_watch_cancel(&informer->list_watch);
    start_list(informer, 0);
    informer->has_found_restore = false;
}

void cor_informer_learn(struct cor_informer *informer, const struct cor_entry *entry)
{
    cor_auto(cor_entry) kept = kept_new(informer, entry);
    if (!kept) {
        cor_informer_learn_gone(informer, cor_entry_key(entry), cor_entry_uid(entry),
                                cor_entry_version(entry));
        return;
    }
    if (!cor_version_is_at_least(cursor(informer), cor_entry_version(entry)))
        cor_restore_check_note(&informer->restore, entry, false);
    cor_mutation_cache_learn(&informer->cache, kept, now_ms(informer));
    cor_timer_hasten(&informer->lag_check, LONGEST_WATCH_LAG_MS);
}

void cor_informer_learn_gone(struct cor_informer *informer, const char *key, const char *uid,
                             const char *version)
{
    cor_mutation_cache_learn_gone(&informer->cache, key, uid, version, now_ms(informer));
    cor_timer_hasten(&informer->lag_check, LONGEST_WATCH_LAG_MS);
}

/* Outages. */

bool cor_informer_has_lost_link(const struct cor_informer *informer)
{
    return informer->link != LINK_WORKS;
}

void cor_informer_hold(struct cor_informer *informer, bool is_server_down)
{
    informer->link = LINK_HELD;
    if (!is_server_down)
        return;

    /* Its failures so far were the outage's, and must not delay it once that is over. */
    note_progress(informer);
    require_restore_check(informer);
    interrupt(informer);
    cor_timer_stop(&informer->pause);
    if (!cor_informer_is_failing(informer)) {
        struct cor_error err;
        cor_fail(&err, COR_E_UNAVAILABLE, "the API server is down");
        log_failure(informer, &err);
    }
}

void cor_informer_resume(struct cor_informer *informer, bool must_check)
{
    informer->link = LINK_WORKS;
    informer->role = must_check ? ROLE_CHECKS : ROLE_WAITS;
    if (!must_check && cor_informer_newest_version(informer) && !informer->catch_up.is_strict) {
        informer->role = ROLE_SKIPS;
        informer->catch_up.needs_check = false;
        informer->phase = CATCH_UP;
    }
    bool is_waiting = !informer->list_watch.call && !cor_timer_is_running(&informer->pause);
    if (is_waiting && informer->state != COR_INFORMER_UNSERVED)
        schedule(informer, informer->phase, 0);
}

void cor_informer_check_alone(struct cor_informer *informer)
{
    if (informer->role == ROLE_SKIPS)
        interrupt(informer);
    if (informer->role == ROLE_SKIPS || informer->role == ROLE_GAVE_UP)
        informer->role = ROLE_WAITS;
}

void cor_informer_end_restore_check(struct cor_informer *informer)
{
    informer->role = ROLE_NONE;
}

const char *cor_informer_newest_version(const struct cor_informer *informer)
{
    if (informer->phase != CHECK || informer->state != COR_INFORMER_SYNCED ||
        !can_find_restore(informer))
        return NULL;
    return informer->restore.newest ? cor_entry_version(informer->restore.newest) : "1";
}

bool cor_informer_is_checking(const struct cor_informer *informer)
{
    return informer->role == ROLE_CHECKS && (informer->phase == CHECK || informer->restore.missing);
}

bool cor_informer_has_given_up_check(const struct cor_informer *informer)
{
    return informer->role == ROLE_GAVE_UP;
}

bool cor_informer_has_found_restore(const struct cor_informer *informer)
{
    return informer->has_found_restore;
}

bool cor_informer_is_watching(const struct cor_informer *informer)
{
    return informer->state == COR_INFORMER_SYNCED && informer->phase == WATCH;
}

void cor_informer_set_others_watching(struct cor_informer *informer, bool are_others_watching)
{
    informer->are_others_watching = are_others_watching;
}
