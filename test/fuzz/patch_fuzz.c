/*
 * The kinds of patch. An input is a mapping: `target` and `patch` for a merge patch, a merge diff
 * and a strategic one, and a list of `operations` for a JSON patch.
 */
#include "support/fixtures.h"
#include "support/pattern.h"
#include "support/target.h"

#include "object/merge_keys.h"

#include <coracle/object.h>
#include <coracle/patch.h>

#include <stdlib.h>
#include <string.h>

/* Merge patches. */

/* The procedure that RFC 7386 gives. */
static json_t *reference_merged_new(const json_t *target, const json_t *patch)
{
    if (!json_is_object(patch))
        return cor_copy(patch);
    json_t *merged = json_is_object(target) ? cor_copy(target) : json_object();
    cor_each_member (key, value, patch) {
        if (json_is_null(value))
            json_object_del(merged, key);
        else
            json_object_set_new(merged, key, reference_merged_new(cor_get(merged, key), value));
    }
    return merged;
}

static void check_merge(const json_t *target, const json_t *patch)
{
    json_auto_t *got = cor_merge_patched_new(target, patch);
    json_auto_t *want = reference_merged_new(target, patch);
    require_equal(got, want, "a merge patch departs from the RFC");
}

/* Each part of `diff` must change something in `from`. */
static void check_least(const json_t *from, const json_t *diff)
{
    cor_each_member (key, value, diff) {
        const json_t *before = cor_get(from, key);
        require(!cor_equal(before, value), "a diff repeats '%s'", key);
        if (cor_as_object(before) && cor_as_object(value)) {
            require(cor_len(value) > 0, "a diff has nothing under '%s'", key);
            check_least(before, value);
        }
    }
}

static void check_diff(const json_t *from, const json_t *to)
{
    json_auto_t *diff = cor_merge_diff_new(from, to);
    json_auto_t *start = reference_merged_new(NULL, from);
    json_auto_t *goal = reference_merged_new(NULL, to);
    json_auto_t *reached = diff ? reference_merged_new(start, diff) : cor_copy(start);
    require_equal(reached, goal, "a diff does not lead to its goal");
    require(!diff == cor_equal(start, goal), "there is a diff between equals");
    check_least(start, diff);
}

/* Strategic merge patches. */

static bool is_directive(const char *key)
{
    static struct pattern directive = {
        "^\\$(patch$|retainKeys$|setElementOrder/|deleteFromPrimitiveList/)"};
    return *key == '$' && matches(&directive, key);
}

static bool has_directive(const json_t *json)
{
    bool is_found = false;
    cor_each (item, json)
        is_found |= has_directive(item);
    cor_each_member (key, value, json)
        is_found |= is_directive(key) || has_directive(value);
    return is_found;
}

static const json_t *name_of(const json_t *element, const char *key)
{
    return *key ? cor_get(element, key) : cor_get(element);
}

/* The length of the list if no element is named like `element`. */
static size_t find_namesake(const json_t *list, const json_t *element, const char *key)
{
    cor_each (other, list) {
        if (cor_equal(name_of(other, key), name_of(element, key)))
            return cor_index_of(other);
    }
    return cor_len(list);
}

static json_t *reference_strategic_new(const json_t *target, const json_t *patch,
                                       const struct cor_merge_field *field);

static json_t *reference_list_new(const json_t *target, const json_t *patch,
                                  const struct cor_merge_field *field)
{
    json_t *list = cor_array_new();
    cor_each (element, target) {
        if (*field->key || find_namesake(list, element, "") == cor_len(list))
            cor_append(list, element);
    }
    cor_each (element, patch) {
        size_t index = find_namesake(list, element, field->key);
        json_t *merged = reference_strategic_new(cor_at(list, index), element, field);
        if (index < cor_len(list))
            json_array_set_new(list, index, merged);
        else
            cor_push(list, merged);
    }
    return list;
}

/* For a patch without directives, and with no regard to the order of lists. */
static json_t *reference_strategic_new(const json_t *target, const json_t *patch,
                                       const struct cor_merge_field *field)
{
    if (cor_as_array(target) && cor_as_array(patch) && field->key)
        return reference_list_new(target, patch, field);
    if (!cor_as_object(target) || !cor_as_object(patch) || field->is_atomic)
        return bare_new(patch);
    json_t *merged = cor_copy(target);
    cor_each_member (key, value, patch) {
        const struct cor_merge_field *child = cor_merge_child(field, key);
        cor_put(merged, reference_strategic_new(cor_get(target, key), cor_get(value), child), key);
    }
    return merged;
}

static int compare_by_hash(const json_t *a, const json_t *b)
{
    return strcmp(cor_json_sha256(a).hex, cor_json_sha256(b).hex);
}

static void sort_merged_lists(json_t *json, const struct cor_merge_field *field)
{
    cor_each_edit (item, json)
        sort_merged_lists(item, field);
    cor_each_member (key, value, json)
        sort_merged_lists((json_t *)value, cor_merge_child(field, key));
    if (cor_as_array(json) && field->key)
        cor_list_sort(json, compare_by_hash);
}

static void check_strategic(const json_t *target, const json_t *patch)
{
    struct cor_error err;
    json_auto_t *got = cor_strategic_patched_new(target, patch, &err);
    if (!got) {
        require_refusal(&err);
        require(has_directive(patch) || strstr(err.message, "]': "), "refused: %s", err.message);
        return;
    }
    require(has_directive(target) || !has_directive(got), "a directive is left in the result");
    if (has_directive(patch))
        return;

    const struct cor_merge_field *root = cor_merge_root(cor_kind_name(target));
    json_auto_t *want = reference_strategic_new(target, patch, root);
    sort_merged_lists(got, root);
    sort_merged_lists(want, root);
    require_equal(got, want, "a strategic patch gives something else");
}

/* JSON patches. */

static json_t *steps_new(const char *path)
{
    json_t *steps = cor_array_new();
    cor_auto_free char *copy = cor_str_copy(path + 1);
    for (char *rest = copy, *step; (step = strsep(&rest, "/"));) {
        for (char *tilde = step; (tilde = strchr(tilde, '~')); tilde++) {
            if (tilde[1] == '0' || tilde[1] == '1') {
                *tilde = tilde[1] == '0' ? '~' : '/';
                memmove(tilde + 1, tilde + 2, strlen(tilde + 1));
            }
        }
        cor_push(steps, cor_str_new(step));
    }
    return steps;
}

/* One of `places`, or SIZE_MAX. */
static size_t index_for(const char *step, size_t places)
{
    static struct pattern integer = {"^[+-]?[0-9]+$"};
    size_t index = strtoll(step, NULL, 10);
    index += (long long)index < 0 ? places : 0;
    return matches(&integer, step) && index < places ? index : SIZE_MAX;
}

static bool reference_edit(json_t *json, const char *op, const json_t *steps, json_t *value)
{
    for (size_t i = 0; i + 1 < cor_len(steps); i++) {
        const char *step = cor_as_str(cor_at(steps, i));
        json = json_object_get(json, step) ?: json_array_get(json, index_for(step, cor_len(json)));
    }
    const char *last = cor_as_str(cor_at(steps, cor_len(steps) - 1));
    if (cor_str_equal(op, "remove"))
        return !json_object_del(json, last) ||
               !json_array_remove(json, index_for(last, cor_len(json)));
    if (json_is_object(json))
        return !json_object_set(json, last, value);
    if (cor_str_equal(op, "replace"))
        return !json_array_set(json, index_for(last, cor_len(json)), value);
    size_t index = index_for(cor_str_equal(last, "-") ? "-1" : last, cor_len(json) + 1);
    return !json_array_insert(json, index, value);
}

/* NULL if the operation fails. */
static json_t *reference_operated_new(const json_t *document, const char *op, const char *path,
                                      const json_t *value)
{
    if (!path || !cor_is_among(op, COR_STRINGS("add", "remove", "replace")))
        return NULL;
    if (!*path && cor_str_equal(op, "replace"))
        return cor_copy(cor_as_object(value) ?: cor_as_array(value));
    if (*path != '/')
        return NULL;
    json_auto_t *steps = steps_new(path);
    json_auto_t *result = cor_copy(document);
    json_auto_t *copy = cor_copy(value) ?: json_null();
    bool ok = cor_len(steps) <= 200 && reference_edit(result, op, steps, copy);
    return ok ? cor_take(&result) : NULL;
}

static void check_operations(const json_t *target, const json_t *operations)
{
    json_auto_t *document = cor_copy(target);
    cor_each (operation, operations) {
        const char *op = cor_get_str(operation, "operation");
        const char *path = cor_get_str(operation, "path");
        const json_t *value = cor_get(operation, "value");
        json_auto_t *before = cor_copy(document);
        json_auto_t *want = reference_operated_new(before, op, path, value);
        struct cor_error err;
        bool ok = cor_json_patch_apply(&document, op, path, value, &err);
        require(ok == (want != NULL), "%s", ok ? "an operation should fail" : err.message);
        if (!ok)
            require_refusal(&err);
        require_equal(document, want ?: before, "an operation gives something else");
    }
}

static void check(struct cor_span input)
{
    json_auto_t *all = cor_json_parse(input.data, input.len, &(struct cor_error){0});
    json_auto_t *untouched = cor_copy(all);
    const json_t *target = cor_get_object(all, "target");
    const json_t *patch = cor_get(all, "patch");
    if (patch)
        check_merge(cor_get(all, "target"), patch);
    if (target && cor_as_object(patch)) {
        check_diff(target, patch);
        check_strategic(target, patch);
    }
    if (target)
        check_operations(target, cor_get(all, "operations"));
    require_equal(all, untouched, "an argument has changed");
}

static const char directed_seed[] =
    "{\"target\": {\"kind\": \"Pod\", \"metadata\": {\"finalizers\": [\"a\", \"b\"]}, \"spec\": {"
    "\"containers\": [{\"name\": \"a\", \"ports\": [{\"containerPort\": 1}]}, {\"name\": \"b\"}]}},"
    "\"patch\": {\"metadata\": {\"$deleteFromPrimitiveList/finalizers\": [\"a\"],"
    "\"$setElementOrder/finalizers\": [\"c\", \"b\"], \"finalizers\": [\"c\"]}, \"spec\": {"
    "\"$setElementOrder/containers\": [{\"name\": \"c\"}, {\"name\": \"a\"}], \"containers\": ["
    "{\"name\": \"b\", \"$patch\": \"delete\"}, {\"name\": \"c\"}, {\"name\": \"a\","
    "\"$retainKeys\": [\"name\", \"ports\"], \"ports\": [{\"$patch\": \"replace\"}]}]}},"
    "\"operations\": [{\"operation\": \"add\", \"path\": \"/spec/containers/-\", \"value\": "
    "{\"a/~\": 1}},"
    "{\"operation\": \"replace\", \"path\": \"/spec/containers/-1/a~1~0\"},"
    "{\"operation\": \"remove\", \"path\": \"/metadata/finalizers/0\"}]}";

static void add_seeds(json_t *seeds)
{
    cor_push(seeds, cor_json_parse(directed_seed, strlen(directed_seed), &(struct cor_error){0}));
    json_auto_t *objects = fixture_objects_new("");
    json_auto_t *patches = fixture_values_new("patch");
    json_auto_t *operations = fixture_values_new("patches");
    struct dice dice = {0};
    cor_each (object, objects) {
        json_t *seed = json_pack("{sOsO}", "target", object, "patch", object);
        if (cor_is(object, "apps/v1", "apiVersion") && roll(&dice, 2))
            cor_set(seed, draw(&dice, patches), "patch");
        if (cor_is(object, "apps/v1", "apiVersion"))
            cor_set(seed, draw(&dice, operations), "operations");
        cor_push(seeds, seed);
    }
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 100};
