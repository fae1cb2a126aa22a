/* The paths and pointers in a ManifestWork's options, followed through one fixed document. */
#include "agent/jsonpath.h"
#include "support/target.h"

#include <stdlib.h>

static const char document[] = "{\"a\": {\"b.c\": \"x\", \"d/e\": {\"a\": \"y\"}}, \"list\": ["
                               "{\"a\": \"z\", \"size\": 1, \"in\": {\"a\": [2, 3]}},"
                               "{\"a\": \"z]\", \"size\": 5}, {\"size\": \"big\"}]}";

/* How often `part` itself, and not just something equal, is in `whole`. */
static size_t count_in(const json_t *whole, const json_t *part) // NOLINT(misc-no-recursion)
{
    size_t count = whole == part;
    cor_each (element, whole)
        count += count_in(element, part);
    cor_each_member (key, value, whole)
        count += count_in(value, part);
    return count;
}

/* A path leads to parts of the document, and to none of them twice. */
static void check_values(const json_t *root, const json_t *values)
{
    cor_each (value, values) {
        require(count_in(root, value) == 1, "it has found what is not in the document");
        require(count_in(values, value) == 1, "it has found a value twice");
    }
}

/* Taking the last key from what the rest of the path finds gives what the whole path finds. */
static void check_last_key(const json_t *root, const char *path, const json_t *values)
{
    struct cor_error err;
    cor_auto_free char *rest = cor_str_copy(path);
    cor_auto_free char *key = jsonpath_take_last_key(rest, &err);
    if (!key) {
        require_refusal(&err);
        return;
    }
    json_auto_t *parents = jsonpath_find_new(root, rest, &err);
    require(parents, "without its last key: %s", err.message);
    json_auto_t *members = cor_array_new();
    cor_each (parent, parents) {
        if (cor_has(parent, key))
            cor_list_add(members, cor_get(parent, key));
    }
    require_equal(members, values, "the values of the last key");
}

static void check(struct cor_span input)
{
    json_auto_t *root = json_loads(document, 0, NULL);
    cor_auto_free char *path = input_text_new(input);

    const json_t *pointed = jsonpath_at_pointer(root, path);
    require(!pointed || count_in(root, pointed) == 1, "it points outside the document");

    struct cor_error err;
    json_auto_t *values = jsonpath_find_new(root, path, &err);
    if (!values) {
        require_refusal(&err);
        return;
    }
    check_values(root, values);
    check_last_key(root, path, values);
}

static void add_seeds(json_t *seeds)
{
    const char *const *paths =
        COR_STRINGS(".a.b\\.c", "$['a'][\"d/e\"].a", ".*.*", ".list[-1].size", ".list[0:2].a",
                    ".list[*].in.a[1]", ".list[?(@.a==\"z]\")].size", ".list[?(@.size >= 2)].a",
                    ".list[?(@.in.a)]", "..a", "/a/d~1e/a", "/list/0/in/a/1");
    for (; *paths; paths++)
        cor_push(seeds, cor_str_new(*paths));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 0};
