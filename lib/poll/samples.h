/* What a controller's poll has found, by primary object. */
#ifndef COR_POLL_SAMPLES_H
#define COR_POLL_SAMPLES_H

#include "base/map.h"
#include "base/vec.h"
#include "cache/entry.h"
#include "controller/workqueue.h"

#include <coracle/poll.h>

/* Zeroed but for `queue`, in which it wakes the key of each sample that changes, it is ready. */
struct cor_sample_table {
    struct cor_workqueue *queue;
    struct cor_map by_key;
};

/* The share of a table that one target is asked about. Zeroed but for `table`, it is empty. */
struct cor_samples {
    struct cor_sample_table *table;
    struct cor_vec members;
};

/* Removes the samples that are in no share. */
void cor_sample_table_sweep(struct cor_sample_table *table);

/* See cor_view_sample(). */
bool cor_sample_table_get(const struct cor_sample_table *table, const json_t *primary,
                          int64_t *value);

/* `primary` must be in no share. What is known of it stands until this one is settled. */
void cor_samples_add(struct cor_samples *samples, const struct cor_entry *primary);

/* Empties the share. Its samples stay in the table until the next sweep. */
void cor_samples_release(struct cor_samples *samples);

/* Replaces the share's samples with what cor_sample() was given; with none, unless `is_whole`. */
void cor_samples_settle(struct cor_samples *samples, bool is_whole);

#endif
