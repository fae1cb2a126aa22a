#include "controller/intent.h"

#include "object/diff.h"

#include <stdlib.h>
#include <string.h>

struct cor_intent_field {
    uint32_t path;
    uint32_t value;
};

void cor_intent_release(struct cor_intent *intent)
{
    free(intent->fields);
    *intent = (struct cor_intent){0};
}

static uint64_t mix_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The hash of base/map.h has a secret seed, with which a simulation could not be repeated. */
static uint32_t mix(uint32_t seed, const void *data, size_t len)
{
    const char *bytes = data;
    uint64_t hash = mix_word(seed, (uint64_t)len << 32);
    uint64_t word;
    for (; len >= sizeof word; bytes += sizeof word, len -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix_word(hash, word);
    }
    for (word = 0; len > 0; len--)
        word = word << 8 | (unsigned char)*bytes++;
    return (uint32_t)mix_word(mix_word(hash, word), 0);
}

static uint32_t hash_text(const char *text)
{
    return mix(0, text, strlen(text));
}

static uint32_t hash_value(const json_t *value, struct cor_buf *room)
{
    const char *text = cor_as_str(value);
    if (text)
        return mix(COR_STRING, text, strlen(text));
    cor_buf_truncate(room, 0);
    if (value)
        cor_json_write(room, value);
    return hash_text(cor_buf_str(room));
}

static struct cor_intent_field field_of(const char *path, const json_t *value, struct cor_buf *room)
{
    return (struct cor_intent_field){hash_text(path), hash_value(value, room)};
}

static int compare_paths(const void *left, const void *right)
{
    const struct cor_intent_field *a = left;
    const struct cor_intent_field *b = right;
    return (a->path > b->path) - (a->path < b->path);
}

/* `fields` holds struct cor_intent_field. */
static struct cor_intent sorted(const struct cor_buf *fields)
{
    struct cor_intent intent = {.len = fields->len / sizeof *intent.fields};
    if (intent.len > 0) {
        intent.fields = memcpy(cor_alloc(fields->len), fields->data, fields->len);
        qsort(intent.fields, intent.len, sizeof *intent.fields, compare_paths);
    }
    return intent;
}

struct collector {
    struct cor_buf fields;
    struct cor_buf room;
};

static void collect(void *arg, const char *path, const json_t *have, const json_t *want)
{
    struct collector *collector = arg;
    (void)have;
    struct cor_intent_field field = field_of(path, want, &collector->room);
    cor_buf_add(&collector->fields, (const char *)&field, sizeof field);
}

static void collect_unless_time(void *arg, const char *path, const json_t *have, const json_t *want)
{
    const char *dot = strrchr(path, '.');
    if (!cor_is_among(dot ? dot + 1 : path, COR_STRINGS("lastTransitionTime", "lastUpdateTime")))
        collect(arg, path, have, want);
}

static struct cor_intent intent_of(const json_t *have, const json_t *want, cor_diff_fn *visit)
{
    struct collector collector = {0};
    cor_diff_visit(have, want, visit, &collector);
    struct cor_intent intent = sorted(&collector.fields);
    cor_buf_release(&collector.fields);
    cor_buf_release(&collector.room);
    return intent;
}

struct cor_intent cor_intent_of_change(const json_t *have, const json_t *want)
{
    return intent_of(have, want, collect);
}

struct cor_intent cor_intent_of_status(const json_t *have, const json_t *want)
{
    return intent_of(have, want, collect_unless_time);
}

struct cor_intent cor_intent_of_text(const char *text)
{
    struct cor_intent intent = {.fields = cor_alloc(sizeof *intent.fields), .len = 1};
    intent.fields->value = hash_text(text);
    return intent;
}

static const struct cor_intent_field *find_path(const struct cor_intent *intent,
                                                struct cor_intent_field field)
{
    return intent->len > 0
               ? bsearch(&field, intent->fields, intent->len, sizeof field, compare_paths)
               : NULL;
}

static bool has_field(const struct cor_intent *intent, struct cor_intent_field field)
{
    const struct cor_intent_field *found = find_path(intent, field);
    return found && found->value == field.value;
}

bool cor_intent_has(const struct cor_intent *intent, const char *path, const json_t *value)
{
    cor_auto_buf room = {0};
    return has_field(intent, field_of(path, value, &room));
}

bool cor_intent_is_met(const struct cor_intent *intent, const struct cor_intent *state,
                       const char *path)
{
    cor_auto_buf room = {0};
    struct cor_intent_field absent = field_of(path, NULL, &room);
    return has_field(intent, *(find_path(state, absent) ?: &absent));
}

bool cor_intent_covers(const struct cor_intent *intent, const struct cor_intent *other)
{
    for (size_t i = 0; i < other->len; i++) {
        if (!has_field(intent, other->fields[i]))
            return false;
    }
    return true;
}

void cor_intent_merge(struct cor_intent *intent, const struct cor_intent *other)
{
    cor_auto_buf fields = {0};
    for (size_t i = 0; i < other->len; i++)
        cor_buf_add(&fields, (const char *)&other->fields[i], sizeof *other->fields);
    for (size_t i = 0; i < intent->len; i++) {
        if (!find_path(other, intent->fields[i]))
            cor_buf_add(&fields, (const char *)&intent->fields[i], sizeof *intent->fields);
    }
    cor_intent_release(intent);
    *intent = sorted(&fields);
}

uint32_t cor_intent_hash(const struct cor_intent *intent, const char *salt)
{
    return mix(hash_text(salt), intent->fields, intent->len * sizeof *intent->fields);
}

uint32_t cor_intent_hash_paths(const struct cor_intent *intent, const char *salt)
{
    uint64_t hash = hash_text(salt);
    for (size_t i = 0; i < intent->len; i++)
        hash = mix_word(hash, intent->fields[i].path);
    return (uint32_t)hash;
}
