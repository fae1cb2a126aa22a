#include "events/correlator.h"

#include "base/dlist.h"
#include "base/map.h"

#include <stdlib.h>
#include <string.h>

enum {
    TABLE_ROWS = 4096,
    ID_LEN = 23, /* hex digits of a hash, so that a row's size does not depend on a message's */
    COMBINE_FROM = 10,
    COMBINE_GAP_MS = 600 * 1000,
    BURST = 25,
    REFILL_MS = 300 * 1000,
};

struct row {
    struct cor_link link;
    int64_t count;
    int64_t time;
    char id[ID_LEN + 1];
};

struct table {
    struct cor_map rows;
    struct cor_dlist by_use;
};

struct cor_correlator {
    struct cor_loop *loop;
    struct table budgets;  /* by object and type; `time` is when the budget is full again */
    struct table reasons;  /* and reason; how many messages, and when the last came */
    struct table messages; /* and message; how many repeats, and when the first came */
    int64_t latest_unix_ns;
};

struct cor_correlator *cor_correlator_new(struct cor_loop *loop)
{
    struct cor_correlator *correlator = cor_alloc(sizeof *correlator);
    correlator->loop = loop;
    return correlator;
}

static void drop_oldest(struct table *table)
{
    struct row *row = cor_container_of(cor_dlist_shift(&table->by_use), struct row, link);
    free(cor_map_remove(&table->rows, row->id));
}

static void table_release(struct table *table)
{
    while (table->by_use.len > 0)
        drop_oldest(table);
    cor_map_release(&table->rows);
}

void cor_correlator_free(struct cor_correlator *correlator)
{
    if (!correlator)
        return;
    table_release(&correlator->budgets);
    table_release(&correlator->reasons);
    table_release(&correlator->messages);
    free(correlator);
}

/* A new row is zeroed. */
static struct row *row_make(struct table *table, const struct cor_buf *identity)
{
    struct cor_sha256 hash = cor_sha256(identity->data, identity->len);
    hash.hex[ID_LEN] = '\0';

    struct row *row = cor_map_get(&table->rows, hash.hex);
    if (row) {
        cor_dlist_remove(&table->by_use, &row->link);
    } else {
        if (table->by_use.len == TABLE_ROWS)
            drop_oldest(table);
        row = cor_alloc(sizeof *row);
        memcpy(row->id, hash.hex, sizeof row->id);
        cor_map_put(&table->rows, row->id, row);
    }
    cor_dlist_append(&table->by_use, &row->link);
    return row;
}

static bool spend(struct row *budget, int64_t now_ms)
{
    int64_t full_ms = (budget->time > now_ms ? budget->time : now_ms) + REFILL_MS;
    if (full_ms - now_ms > (int64_t)BURST * REFILL_MS)
        return false;
    budget->time = full_ms;
    return true;
}

static bool is_one_of_many(struct row *reason, bool is_new_message, int64_t now_ms)
{
    if (now_ms - reason->time > COMBINE_GAP_MS)
        reason->count = 0;
    reason->time = now_ms;
    reason->count += is_new_message;
    return reason->count >= COMBINE_FROM;
}

static int64_t unique_unix_ns(struct cor_correlator *correlator)
{
    int64_t now_ns = cor_loop_unix_ns(correlator->loop);
    if (now_ns <= correlator->latest_unix_ns)
        now_ns = correlator->latest_unix_ns + 1;
    return correlator->latest_unix_ns = now_ns;
}

struct cor_correlation cor_correlate(struct cor_correlator *correlator, const char *controller,
                                     const struct cor_event *event)
{
    int64_t now_ms = (int64_t)cor_loop_now_ms(correlator->loop);
    cor_auto_buf identity = {0};
    cor_buf_printf(&identity, "%s %s %d", controller, cor_get_str_or(event->subject, "", "uid"),
                   event->type);
    if (!spend(row_make(&correlator->budgets, &identity), now_ms))
        return (struct cor_correlation){.is_dropped = true};

    cor_buf_printf(&identity, " %s", event->reason);
    size_t without_message = identity.len;
    struct row *reason = row_make(&correlator->reasons, &identity);
    cor_buf_printf(&identity, "\n%s", event->message);
    struct row *message = row_make(&correlator->messages, &identity);

    bool is_combined = is_one_of_many(reason, message->count == 0, now_ms);
    if (is_combined) {
        cor_buf_truncate(&identity, without_message);
        message = row_make(&correlator->messages, &identity);
    }
    if (message->count++ == 0)
        message->time = unique_unix_ns(correlator);
    return (struct cor_correlation){
        .is_combined = is_combined,
        .count = message->count,
        .first_unix_ns = message->time,
    };
}
