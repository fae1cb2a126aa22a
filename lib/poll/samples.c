#include "poll/samples.h"

#include "object/object.h"

#include <stdlib.h>
#include <string.h>

struct reading {
    bool is_known;
    int64_t value;
};

struct sample {
    const struct cor_samples *reporter; /* or NULL */
    struct reading shown;               /* to views */
    struct reading found;               /* in the reply under way */
    char *uid;
    char key[];
};

static void show(const struct cor_sample_table *table, struct sample *sample,
                 struct reading reading)
{
    if (reading.is_known != sample->shown.is_known || reading.value != sample->shown.value)
        cor_workqueue_add(table->queue, sample->key);
    sample->shown = reading;
}

static void drop(struct cor_sample_table *table, struct sample *sample)
{
    show(table, sample, (struct reading){0});
    cor_map_remove(&table->by_key, sample->key);
    free(sample->uid);
    free(sample);
}

void cor_sample_table_sweep(struct cor_sample_table *table)
{
    cor_auto_vec unreported = {0};
    cor_map_each (const struct sample, sample, &table->by_key) {
        if (!sample->reporter)
            cor_vec_push(&unreported, sample);
    }
    cor_vec_each (struct sample, sample, &unreported)
        drop(table, sample);
    if (table->by_key.len == 0)
        cor_map_release(&table->by_key);
}

static struct sample *sample_at(const struct cor_sample_table *table, struct cor_key key)
{
    cor_auto_free char *text = cor_key_text_new(key);
    return cor_map_get(&table->by_key, text);
}

bool cor_sample_table_get(const struct cor_sample_table *table, const json_t *primary,
                          int64_t *value)
{
    const struct sample *sample = sample_at(table, cor_key_of(primary));
    if (!sample || !sample->shown.is_known || !cor_str_equal(sample->uid, cor_uid(primary)))
        return false;
    *value = sample->shown.value;
    return true;
}

static struct sample *sample_make(struct cor_sample_table *table, const char *key, const char *uid)
{
    struct sample *sample = cor_map_get(&table->by_key, key);
    if (sample && cor_str_equal(sample->uid, uid))
        return sample;
    if (sample)
        drop(table, sample);

    sample = cor_map_add(&table->by_key, key, struct sample, key);
    sample->uid = cor_str_copy(uid);
    return sample;
}

void cor_samples_add(struct cor_samples *samples, const struct cor_entry *primary)
{
    struct sample *sample =
        sample_make(samples->table, cor_entry_key(primary), cor_entry_uid(primary));
    sample->reporter = samples;
    sample->found = (struct reading){0};
    cor_vec_push(&samples->members, sample);
}

void cor_samples_release(struct cor_samples *samples)
{
    cor_vec_each (struct sample, sample, &samples->members)
        sample->reporter = NULL;
    cor_vec_release(&samples->members);
}

void cor_sample(struct cor_samples *samples, struct cor_key key, int64_t value)
{
    struct sample *sample = sample_at(samples->table, key);
    if (!sample || sample->reporter != samples)
        return;
    if (!sample->found.is_known || value > sample->found.value)
        sample->found = (struct reading){true, value};
}

void cor_samples_settle(struct cor_samples *samples, bool is_whole)
{
    cor_vec_each (struct sample, sample, &samples->members)
        show(samples->table, sample, is_whole ? sample->found : (struct reading){0});
}
