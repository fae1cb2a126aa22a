/* What a controller's poll has found, by primary object. */
#ifndef COR_POLL_SAMPLES_H
#define COR_POLL_SAMPLES_H

#include "base/map.h"
#include "base/vec.h"
#include "cache/entry.h"
#include "controller/workqueue.h"

#include <coracle/poll.h>

/* Set `queue`, and zero the rest. When a sample changes, its key is added to that queue. */
struct cor_sample_table {
    struct cor_workqueue *queue;
    struct cor_map by_key;
};

/* The samples that one target reports on. Set `table`, and zero the rest. */
struct cor_samples {
    struct cor_sample_table *table;
    struct cor_vec members;
};

/* Removes the samples that no target reports on. */
void cor_sample_table_sweep(struct cor_sample_table *table);

/* See cor_view_sample(). */
bool cor_sample_table_get(const struct cor_sample_table *table, const json_t *primary,
                          int64_t *value);

/* `primary` must not have another target. Its old value shows until cor_samples_settle(). */
void cor_samples_add(struct cor_samples *samples, const struct cor_entry *primary);

/* Empties `samples`. Its members stay in the table until the next sweep. */
void cor_samples_release(struct cor_samples *samples);

/*
 * Call it when the reply has ended. If it `is_whole`, views now show the values that cor_sample()
 * was given. Otherwise they show none for these samples.
 */
void cor_samples_settle(struct cor_samples *samples, bool is_whole);

#endif
