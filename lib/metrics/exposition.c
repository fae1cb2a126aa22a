#include "metrics/exposition.h"

#include "base/heap.h"
#include "base/text.h"
#include "base/vec.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

void cor_histogram_observe(struct cor_histogram *histogram, const struct cor_buckets *buckets,
                           double seconds)
{
    size_t i = 0;
    while (buckets->bounds[i] > 0 && seconds > buckets->bounds[i])
        i++;
    histogram->counts[i]++;
    histogram->sum_seconds += seconds;
}

double cor_stopwatch_seconds(void)
{
    return (double)uv_hrtime() / 1e9;
}

enum {
    CHUNK_BYTES = 1 << 20
};

/*
 * The lines of one metric. Those of a large cluster take tens of megabytes. They are held in
 * chunks, so that neither adding to them nor printing them needs a second copy of them all.
 */
struct family {
    const struct cor_metric *metric;
    const char *type;
    struct cor_vec chunks; /* owned strings */
    struct cor_buf text;   /* the lines after those */
};

static void family_free(struct family *family)
{
    cor_vec_each (char, chunk, &family->chunks)
        free(chunk);
    cor_vec_release(&family->chunks);
    cor_buf_release(&family->text);
    free(family);
}

static void add_text(struct family *family, const char *text)
{
    if (family->text.len >= CHUNK_BYTES) {
        cor_vec_push(&family->chunks, cor_str_copy(family->text.data));
        cor_buf_truncate(&family->text, 0);
    }
    cor_buf_add_str(&family->text, text);
}

struct cor_page {
    struct cor_vec families;
};

struct cor_page *cor_page_new(void)
{
    return cor_alloc(sizeof(struct cor_page));
}

void cor_page_free(struct cor_page *page)
{
    if (!page)
        return;
    cor_vec_each (struct family, family, &page->families)
        family_free(family);
    cor_vec_release(&page->families);
    free(page);
}

/* `special` lists the characters to escape. Prometheus drops a scrape with bad UTF-8 in it. */
static void add_escaped(struct cor_buf *out, const char *text, const char *special)
{
    for (;; text++) {
        size_t plain = strcspn(text, special);
        cor_buf_add_utf8(out, text, plain);
        text += plain;
        if (!*text)
            return;
        cor_buf_add(out, (char[]){'\\', *text == '\n' ? 'n' : *text}, 2);
    }
}

/* As few digits as read back the same: "0.55", not "0.55000000000000004". */
static void add_number(struct cor_buf *out, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number)
        snprintf(text, sizeof text, "%.17g", number);
    cor_buf_add_str(out, text);
}

static struct family *find_family(const struct cor_page *page, const struct cor_metric *metric)
{
    cor_vec_each (struct family, family, &page->families) {
        if (family->metric == metric)
            return family;
    }
    return NULL;
}

static struct family *find_or_add_family(struct cor_page *page, const struct cor_metric *metric,
                                         const char *type)
{
    struct family *family = find_family(page, metric);
    if (family)
        return family;
    family = cor_alloc(sizeof *family);
    *family = (struct family){.metric = metric, .type = type};
    cor_vec_push(&page->families, family);
    return family;
}

static void add_label(struct cor_buf *labels, const char *name, const char *value)
{
    cor_buf_separate(labels, ",");
    cor_buf_add_str(labels, name);
    cor_buf_add_str(labels, "=\"");
    add_escaped(labels, value, "\\\n\"");
    cor_buf_add_char(labels, '"');
}

static struct cor_buf labels_of(const struct cor_metric *metric, const char *const *values)
{
    struct cor_buf labels = {0};
    for (size_t i = 0; metric->labels && metric->labels[i]; i++) {
        assert(values[i]);
        add_label(&labels, metric->labels[i], values[i]);
    }
    return labels;
}

static void add_line(struct family *family, const char *suffix, const struct cor_buf *labels,
                     double number)
{
    add_text(family, family->metric->name);
    cor_buf_printf(&family->text, labels->len ? "%s{%s} " : "%s%s ", suffix, cor_buf_str(labels));
    add_number(&family->text, number);
    cor_buf_add_char(&family->text, '\n');
}

void cor_page_gauge(struct cor_page *page, const struct cor_metric *metric,
                    const char *const *values, double reading)
{
    cor_auto_buf labels = labels_of(metric, values);
    add_line(find_or_add_family(page, metric, "gauge"), "", &labels, reading);
}

void cor_page_counter(struct cor_page *page, const struct cor_metric *metric,
                      const char *const *values, double total)
{
    cor_auto_buf labels = labels_of(metric, values);
    add_line(find_or_add_family(page, metric, "counter"), "", &labels, total);
}

/* A bound of 0 stands for the last bucket, "+Inf". */
static void add_bucket(struct family *family, struct cor_buf *labels, double bound, uint64_t count)
{
    cor_auto_buf text = {0};
    if (bound > 0)
        add_number(&text, bound);
    size_t len = labels->len;
    add_label(labels, "le", text.data ?: "+Inf");
    add_line(family, "_bucket", labels, (double)count);
    cor_buf_truncate(labels, len);
}

void cor_page_histogram(struct cor_page *page, const struct cor_metric *metric,
                        const char *const *values, const struct cor_buckets *buckets,
                        const struct cor_histogram *histogram)
{
    struct family *family = find_or_add_family(page, metric, "histogram");
    cor_auto_buf labels = labels_of(metric, values);
    uint64_t count = 0;
    for (size_t i = 0; i == 0 || buckets->bounds[i - 1] > 0; i++) {
        count += histogram->counts[i];
        add_bucket(family, &labels, buckets->bounds[i], count);
    }
    add_line(family, "_sum", &labels, histogram->sum_seconds);
    add_line(family, "_count", &labels, (double)count);
}

void cor_page_merge(struct cor_page *page, struct cor_page *other)
{
    cor_vec_each (struct family, family, &other->families) {
        struct family *same = find_family(page, family->metric);
        if (!same) {
            cor_vec_push(&page->families, family);
            continue;
        }
        cor_vec_each (const char, chunk, &family->chunks)
            add_text(same, chunk);
        add_text(same, cor_buf_str(&family->text));
        family_free(family);
    }
    cor_vec_release(&other->families);
}

static int compare_families(const void *a, const void *b)
{
    return strcmp(((const struct family *)a)->metric->name,
                  ((const struct family *)b)->metric->name);
}

/* Gives each chunk's memory back to the system as soon as `out` has its lines. */
static void print_family(struct family *family, struct cor_buf *out)
{
    const struct cor_metric *metric = family->metric;
    cor_buf_printf(out, "# HELP %s ", metric->name);
    add_escaped(out, metric->help, "\\\n");
    cor_buf_printf(out, "\n# TYPE %s %s\n", metric->name, family->type);
    cor_vec_each (char, chunk, &family->chunks) {
        cor_buf_add_str(out, chunk);
        free(chunk);
        cor_heap_trim();
    }
    cor_vec_release(&family->chunks);
    cor_buf_add_str(out, cor_buf_str(&family->text));
}

/* Roughly what the families of more than one chunk take. */
static size_t large_families_bytes(const struct cor_page *page)
{
    size_t chunks = 0;
    cor_vec_each (const struct family, family, &page->families)
        chunks += family->chunks.len ? family->chunks.len + 1 : 0;
    return chunks * CHUNK_BYTES;
}

void cor_page_print(struct cor_page *page, struct cor_buf *out)
{
    cor_buf_reserve(out, large_families_bytes(page)); /* growing by steps would copy it */
    cor_vec_sort(&page->families, compare_families);
    cor_vec_each (struct family, family, &page->families) {
        print_family(family, out);
        family_free(family);
    }
    cor_vec_release(&page->families);
}
