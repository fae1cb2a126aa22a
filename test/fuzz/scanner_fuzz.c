/* A list or a watch on its way into the cache: cut, pruned and packed. jansson is the reference. */
#include "support/fixtures.h"
#include "support/target.h"

#include "cache/delta.h"
#include "cache/entry.h"
#include "cache/scanner.h"
#include "json/text.h"

#include <registry.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    EVERY_CUT_BYTES = 100 /* up to which each way to cut an input in two is tried */
};

/* Cutting. */

static json_t *bytes_new(struct cor_span span)
{
    return json_stringn_nocheck(span.data ?: "", span.len);
}

static struct cor_span span_of(const json_t *bytes)
{
    return (struct cor_span){json_string_value(bytes), json_string_length(bytes)};
}

static bool collect(void *outcome, struct cor_span text, struct cor_error *err)
{
    (void)err;
    cor_push(outcome, bytes_new(text), "texts");
    return true;
}

typedef bool scan_fn(struct cor_scanner *scanner, const char *data, size_t len,
                     cor_scanned_fn *on_text, void *arg, struct cor_error *err);

/* All that comes of `input` in a piece of `first` bytes, and then pieces of `rest` bytes. */
static json_t *outcome_new(scan_fn *scan, struct cor_span input, size_t first, size_t rest)
{
    json_t *outcome = cor_object_new();
    struct cor_scanner scanner = {0};
    struct cor_error err;
    for (size_t at = 0, len = first; at < input.len; at += len, len = rest) {
        /* In memory of its own, so that ASan sees a look outside a piece, or back at one. */
        len = MIN(len, input.len - at);
        cor_auto_free char *piece = memcpy(cor_alloc(len), input.data + at, len);
        if (!scan(&scanner, piece, len, collect, outcome, &err)) {
            require_refusal(&err);
            cor_set_str(outcome, err.message, "error");
            break;
        }
    }
    cor_put(outcome, bytes_new(cor_scanned_metadata(&scanner)), "metadata");
    cor_scanner_release(&scanner);
    return outcome;
}

static void check_cut(scan_fn *scan, struct cor_span input, size_t first, size_t rest,
                      const json_t *want)
{
    json_auto_t *got = outcome_new(scan, input, first, rest);
    require(json_equal(got, want), "pieces of %zu, then %zu bytes change the outcome", first, rest);
}

/* The outcome, having seen that it does not depend on how the input arrives. */
static json_t *scanned_new(scan_fn *scan, struct cor_span input, struct dice *dice)
{
    json_t *whole = outcome_new(scan, input, input.len, input.len);
    check_cut(scan, input, 1, 1, whole);
    check_cut(scan, input, roll(dice, input.len), 2 + roll(dice, 64), whole);
    for (size_t cut = 1; input.len <= EVERY_CUT_BYTES && cut < input.len; cut++)
        check_cut(scan, input, cut, input.len, whole);
    return whole;
}

static void check_lines(const json_t *lines, struct cor_span input)
{
    size_t count = 0;
    const char *end = input.data + input.len;
    for (const char *at = input.data, *stop; (stop = memchr(at, '\n', end - at)); at = stop + 1) {
        json_auto_t *line = bytes_new((struct cor_span){at, stop - at});
        require(stop == at || json_equal(cor_at(lines, count++), line), "line %zu differs", count);
    }
    require(count == cor_len(lines), "there are %zu lines, not %zu", count, cor_len(lines));
}

static bool is_list(const json_t *json)
{
    cor_each_member (key, value, json) {
        if (cor_as_array(value) && strcmp(key, "items") != 0)
            return false;
    }
    cor_each (item, cor_get(json, "items")) {
        if (!cor_as_object(item))
            return false;
    }
    return cor_get_array(json, "items");
}

/* Keys are compared as they are spelled. The API server escapes no character of a key we name. */
static bool may_spell_keys_oddly(struct cor_span text)
{
    return memmem(text.data, text.len, "\\u", 2) || memmem(text.data, text.len, "\\/", 2);
}

static void check_list(const json_t *outcome, const json_t *list, struct cor_span input)
{
    require(!cor_has(outcome, "error"), "%s", cor_get_str(outcome, "error"));
    json_auto_t *items = cor_array_new();
    cor_each (text, cor_get(outcome, "texts"))
        cor_push(items, strict_json_new(span_of(text)) ?: json_null());
    require_equal(items, cor_get(list, "items"), "the items differ");

    json_auto_t *metadata = strict_json_new(span_of(cor_get(outcome, "metadata")));
    if (!may_spell_keys_oddly(input))
        require_equal(metadata, cor_get(list, "metadata"), "the list's metadata differs");
}

/* Reading in place. */

/* The tree that a walk finds in valid JSON. */
static json_t *walked_new(struct cor_span span)
{
    cor_auto_free char *text = cor_span_str_new(span);
    if (!cor_span_is_object(span) && !cor_span_is_array(span))
        return cor_str_new(text) ?: strict_json_new(span);

    json_t *tree = cor_span_is_object(span) ? cor_object_new() : cor_array_new();
    struct cor_walk walk = cor_walk_of(span);
    while (cor_walk_next(&walk)) {
        cor_auto_free char *key = cor_span_str_new(walk.key);
        if (key)
            cor_put(tree, walked_new(walk.value), key);
        else
            cor_push(tree, walked_new(walk.value));
    }
    require(!walk.is_malformed, "a walk stumbles over valid JSON");
    return tree;
}

/* Pruning. A rule is a path as a list of keys, after true to keep it or false to drop it. */

static void add_rules(json_t *rules, const char *const *paths)
{
    for (; paths && *paths; paths++) {
        json_t *rule = json_pack("[b]", **paths != '!');
        for (const char *at = *paths + (**paths == '!'); *at && *at != '*';) {
            size_t len = *at == '[' ? strcspn(++at, "]") : strcspn(at, ".[");
            cor_push(rule, cor_strn_new(at, len));
            at += len + strspn(at + len, "].");
        }
        cor_push(rules, rule);
    }
}

/*
 * `rules` are those that reach below the `depth` keys which lead to `json`. NULL if it is dropped.
 */
static json_t *pruned_new(const json_t *json, const json_t *rules, size_t depth, bool is_kept)
{
    if (cor_len(rules) == 0)
        return is_kept ? cor_copy(json) : NULL;

    json_t *pruned = cor_as_object(json)  ? cor_object_new()
                     : cor_as_array(json) ? cor_array_new()
                                          : cor_copy(json);
    cor_each (item, json)
        cor_push(pruned, pruned_new(item, cor_as_object(item) ? rules : NULL, depth,
                                    is_kept || !cor_as_object(item)));
    cor_each_member (key, value, json) {
        json_auto_t *deeper = cor_array_new();
        bool keeps_member = is_kept;
        cor_each (rule, rules) {
            if (!cor_is(cor_at(rule, depth + 1), key))
                continue;
            cor_list_add(deeper, rule);
            if (cor_len(rule) == depth + 2) {
                keeps_member = json_is_true(cor_at(rule, 0));
                json_array_clear(deeper);
            }
        }
        cor_put(pruned, pruned_new(value, deeper, depth + 1, keeps_member), key);
    }
    return pruned;
}

static json_t *reference_object_new(const json_t *item, const char *const *paths)
{
    json_auto_t *rules = cor_array_new();
    add_rules(rules, paths);
    add_rules(rules, COR_STRINGS("metadata.creationTimestamp", "metadata.deletionTimestamp",
                                 "metadata.labels", "metadata.ownerReferences",
                                 "!metadata.managedFields", "!metadata.namespace"));
    for (const char *const *path = paths; path && *path; path++) {
        if (strstr(*path, "metadata.managedFields"))
            add_rules(rules, COR_STRINGS(*path));
    }
    json_t *object = pruned_new(item, rules, 0, paths && cor_is_among("*", paths));
    cor_set_str(object, "v1", "apiVersion");
    cor_set_str(object, "Item", "kind");
    cor_set_str(object, cor_name(item), "metadata", "name");
    cor_set_str(object, *cor_namespace(item) ? cor_namespace(item) : NULL, "metadata", "namespace");
    cor_set_str(object, cor_uid(item), "metadata", "uid");
    cor_set_str(object, cor_resource_version(item), "metadata", "resourceVersion");
    return object;
}

static void check_entry(const struct cor_entry *entry, struct cor_span text,
                        const char *const *paths)
{
    json_auto_t *got = entry ? cor_entry_object_new(entry, NULL, "v1", "Item") : NULL;
    json_auto_t *item = strict_json_new(text);

    /* The API server vouches for the form of metadata, and allows no slash in a name. */
    if (!cor_get_object(item, "metadata") || may_spell_keys_oddly(text) ||
        strchr(cor_name(item), '/') || strchr(cor_namespace(item), '/'))
        return;
    json_auto_t *want = *cor_name(item) ? reference_object_new(item, paths) : NULL;
    require_equal(got, want, "an object is pruned otherwise");
}

/* Packing. */

/* `*last` is the entry that was packed before, and then this one. */
static void check_packing(struct cor_packer *packer, const struct cor_entry *entry,
                          struct cor_entry **last)
{
    cor_auto(cor_entry) sibling = *last;
    const struct cor_entry *packed = *last = cor_entry_packed_new(packer, entry, sibling);
    require(cor_entry_is_alike(packed, entry) && cor_entry_compare(packed, entry) == 0 &&
                cor_str_equal(cor_entry_version(packed), cor_entry_version(entry)),
            "packing changes '%s'", cor_entry_key(entry));
    require(cor_entry_size(packed) <= cor_entry_size(entry), "packing makes an entry grow");
}

static void check_delta(struct cor_span input, size_t cut)
{
    cor_auto_free char *model_bytes = memcpy(cor_alloc(cut), input.data, cut);
    struct cor_span model = {model_bytes, cut};
    cor_auto(cor_differ) differ = cor_differ_new(model);
    cor_auto_buf delta = {0};
    cor_auto_buf text = {0};
    cor_delta_write(&delta, differ, input);
    cor_delta_expand(&text, model, (struct cor_span){delta.data, delta.len});
    require(text.len == input.len && memcmp(cor_buf_str(&text), input.data, input.len) == 0,
            "a delta from the first %zu bytes expands to another text", cut);
}

/* The fields of one of the controllers' own watches. */
static const char *const *draw_paths(struct dice *dice)
{
    const struct cor_watch *chosen = builtin_controllers[0]->primary;
    size_t count = 0;
    for (const struct cor_controller *const *each = builtin_controllers; *each; each++) {
        chosen = roll(dice, ++count) ? chosen : (*each)->primary;
        for (const struct cor_watch *const *watch = (*each)->watches; watch && *watch; watch++)
            chosen = roll(dice, ++count) ? chosen : *watch;
    }
    return chosen->fields;
}

static void check_items(const json_t *texts, const char *const *paths)
{
    cor_auto(cor_fields) fields = cor_fields_new(paths);
    struct cor_packer packer = {0};
    cor_auto(cor_entry) last = NULL;
    cor_each (text, texts) {
        cor_auto(cor_entry) entry = cor_entry_new(fields, span_of(text));
        check_entry(entry, span_of(text), paths);
        if (entry)
            check_packing(&packer, entry, &last);
    }
    cor_packer_release(&packer);
}

/* Only we read an integer beyond 64 bits, and only jansson skips a NUL after a number. */
static void check_quick_parse(struct cor_span input)
{
    json_error_t problem;
    json_auto_t *quick = cor_json_parse_quickly(input.data, input.len);
    json_auto_t *slow =
        json_loadb(input.data, input.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (slow ? !quick && memchr(input.data, '\0', input.len)
             : json_error_code(&problem) == json_error_numeric_overflow)
        return;
    require(!slow == !quick, "only %s takes it", quick ? "our parser" : "jansson");
    require_equal(quick, slow, "our parser finds another tree");
}

static void check(struct cor_span input)
{
    struct dice dice = dice_for(input);
    json_auto_t *watch = scanned_new(cor_scan_lines, input, &dice);
    json_auto_t *list = scanned_new(cor_scan_list, input, &dice);
    check_lines(cor_get(watch, "texts"), input);
    check_items(cor_get(watch, "texts"), draw_paths(&dice));
    check_items(cor_get(list, "texts"), draw_paths(&dice));
    check_delta(input, roll(&dice, input.len));

    json_auto_t *json = strict_json_new(input);
    json_auto_t *walked = json ? walked_new(cor_span_of(input.data, input.len)) : NULL;
    require_equal(walked, json, "a walk finds another tree");
    if (is_list(json))
        check_list(list, json, input);
    check_quick_parse(input);
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *objects = fixture_objects_new("");
    cor_each (object, objects) {
        const json_t *next = cor_at(objects, cor_index_of(object) + 1) ?: object;
        cor_push(seeds, json_pack("{s{ss}s[OO]}", "metadata", "resourceVersion", "7", "items",
                                  object, next));
        cor_auto_buf line = {0};
        cor_json_write(&line, object);
        cor_buf_add_char(&line, '\n');
        cor_push(seeds, cor_str_new(line.data));
    }
    cor_push(seeds, cor_str_new("{ \"items\": [ {\"metadata\": {\"name\": \"a\\\"]}\"}} ] }"));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 50};
