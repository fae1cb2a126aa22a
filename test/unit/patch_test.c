#include "support/test.h"

#include <coracle/patch.h>

struct change {
    const char *target;
    const char *patch;
    const char *result;
};

static const struct change merges[] = {
    {"{'a': 1, 'b': 2}", "{'a': null, 'c': 3}", "{'b': 2, 'c': 3}"},
    {"{'a': {'b': 1}}", "{'a': {'c': 2}}", "{'a': {'b': 1, 'c': 2}}"},
    {"{'a': [1, 2]}", "{'a': [{'b': null}]}", "{'a': [{'b': null}]}"},
    {"{'a': 1}", "{'a': {'b': {'c': null}}}", "{'a': {'b': {}}}"},
    {"{'a': null}", "{}", "{'a': null}"},
    {"[1]", "{'a': 1}", "{'a': 1}"},
    {"{'a': 1}", "null", "null"},
};

START_TEST(applies_merge_patches)
{
    json_auto_t *target = json_of(merges[_i].target);
    json_auto_t *patch = json_of(merges[_i].patch);
    json_auto_t *result = cor_merge_patched_new(target, patch);
    assert_json(result, merges[_i].result);
    assert_json(target, merges[_i].target);
}

static const struct change diffs[] = {
    {"{'a': {'b': [1]}}", "null", "{'a': {'b': [1]}}"},
    {"{'a': null}", "null", "{'b': null}"},
    {"{'a': 1, 'b': 2}", "{'a': null, 'c': 3}", "{'b': 2, 'c': 3}"},
    {"{'a': {'b': 1, 'c': 1}}", "{'a': {'c': 2}}", "{'a': {'b': 1, 'c': 2}}"},
    {"{'a': {'b': 1}}", "{'a': {'b': null}}", "{'a': {}}"},
    {"{'a': [1, 2]}", "{'a': [1]}", "{'a': [1]}"},
    {"{'a': 1}", "{'a': {}}", "{'a': {'b': null}}"},
};

START_TEST(computes_the_smallest_merge_patch)
{
    json_auto_t *from = json_of(diffs[_i].target);
    json_auto_t *to = json_of(diffs[_i].result);
    json_auto_t *patch = cor_merge_diff_new(from, to);
    assert_json(patch, diffs[_i].patch);
}

#define A "{'name': 'a'}"
#define B "{'name': 'b'}"
#define C "{'name': 'c'}"
#define VOLUMES(items) "{'volumes': [" items "]}"
#define CONTAINER(members) "{'containers': [{'name': 'a', " members "}]}"

/* Each is the `spec` of a Pod. */
static const struct change strategic[] = {
    {VOLUMES(A "," B), VOLUMES(""), VOLUMES(A "," B)},
    {VOLUMES(A "," B), VOLUMES(C), VOLUMES(C "," A "," B)},
    {VOLUMES(A "," B), VOLUMES(B "," C), VOLUMES(A "," B "," C)},
    {VOLUMES(A "," B), VOLUMES(C "," B), VOLUMES(C "," A "," B)},
    {VOLUMES(A "," B), VOLUMES(B "," A), VOLUMES(B "," A)},
    {VOLUMES(A "," B "," A), VOLUMES("{'name': 'a', '$patch': 'delete'}"), VOLUMES(B)},
    {VOLUMES(A "," B), VOLUMES(C ", {'$patch': 'replace'}"), VOLUMES(C)},
    {VOLUMES(A "," B), "{'$setElementOrder/volumes': [" B "," A "]}", VOLUMES(B "," A)},
    {VOLUMES(A), "{'volumes': null}", "{}"},
    {VOLUMES("{'name': 'a', 'emptyDir': {}}"), VOLUMES("{'name': 'a', 'nfs': {}}"),
     VOLUMES("{'name': 'a', 'emptyDir': {}, 'nfs': {}}")},
    {VOLUMES("{'name': 'a', 'emptyDir': {}}"),
     VOLUMES("{'name': 'a', 'nfs': {}, '$retainKeys': ['name', 'nfs']}"),
     VOLUMES("{'name': 'a', 'nfs': {}}")},
    {CONTAINER("'args': ['x'], 'env': [" A "]"), CONTAINER("'args': ['y'], 'env': [" B "]"),
     CONTAINER("'args': ['y'], 'env': [" B "," A "]")},
    {CONTAINER("'ports': [{'containerPort': 53}, {'containerPort': 53}]"),
     CONTAINER("'ports': [{'containerPort': 53, 'name': 'dns'}]"),
     CONTAINER("'ports': [{'containerPort': 53, 'name': 'dns'}, {'containerPort': 53}]")},
    {"{'os': {'a': 1}}", "{'os': {'$patch': 'replace', 'b': 2}}", "{'os': {'b': 2}}"},
    {"{'os': {'a': 1}}", "{'os': {'$patch': 'delete'}}", "{'os': {}}"},
    {"{}", "{'os': {'$patch': 'replace', 'b': 2}}", "{}"},

    /* In these, kubectl leaves a directive or a null in its result, or loses the list. */
    {"{'tolerations': [1]}", "{'tolerations': [{'$patch': 'replace'}, 2]}", "{'tolerations': [2]}"},
    {VOLUMES(""), VOLUMES("{'name': 'a', 'nfs': {'$patch': 'replace', 'path': 'p'}}"),
     VOLUMES("{'name': 'a', 'nfs': {'path': 'p'}}")},
    {VOLUMES(""), VOLUMES("{'name': 'a', 'nfs': null, '$retainKeys': ['name']}"), VOLUMES(A)},
    {CONTAINER("'args': ['x', 'y']"), CONTAINER("'$deleteFromPrimitiveList/args': ['x']"),
     CONTAINER("'args': ['y']")},
};

static json_t *pod_new(const char *spec)
{
    json_t *pod = json_of("{'kind': 'Pod'}");
    cor_put(pod, json_of(spec), "spec");
    return pod;
}

START_TEST(applies_strategic_patches)
{
    json_auto_t *target = pod_new(strategic[_i].target);
    json_auto_t *patch = pod_new(strategic[_i].patch);
    struct cor_error err;
    json_auto_t *result = cor_strategic_patched_new(target, patch, &err);
    ck_assert_msg(result, "%s", err.message);
    assert_json(cor_get(result, "spec"), strategic[_i].result);
    assert_json(cor_get(target, "spec"), strategic[_i].target);
    assert_json(cor_get(patch, "spec"), strategic[_i].patch);
}

START_TEST(merges_the_finalizers_of_any_kind_as_a_set)
{
    json_auto_t *target = json_of("{'metadata': {'finalizers': ['a', 'b', 'a', 'd']}}");
    json_auto_t *patch = json_of("{'metadata': {'finalizers': ['b', 'c'],"
                                 "              '$deleteFromPrimitiveList/finalizers': ['d']}}");
    struct cor_error err;
    json_auto_t *result = cor_strategic_patched_new(target, patch, &err);
    assert_json(result, "{'metadata': {'finalizers': ['a', 'b', 'c']}}");
}

static const struct {
    const char *patch;
    const char *message;
} refusals[] = {
    {"[]", "a patch must be a mapping, not a list"},
    {"{'spec': " CONTAINER("'env': [" A ", {}]") "}",
     "'spec.containers[0].env[1]': lacks 'name', by which this list is merged"},
    {"{'spec': {'containers': [{'name': {'a': null}}]}}",
     "'spec.containers[0]': 'name' must be a plain value, not a mapping"},
    {"{'spec': {'containers': ['a']}}", "'spec.containers[0]': must be a mapping, not a string"},
    {"{'new': [{'$patch': 'remove'}]}", "'new[0].$patch': must be 'replace' or 'delete'"},
    {"{'$retainKeys': 'a'}", "'$retainKeys': must be a list"},
    {"{'spec': {'$retainKeys': [], 'a': 1}}", "'spec': sets 'a', which '$retainKeys' omits"},
    {"{'spec': {'volumes': [" A "," B "], '$setElementOrder/volumes': [" B "," A "]}}",
     "'spec.$setElementOrder/volumes': must name every element of 'volumes', in the same order"},
    {"{'spec': {'volumes': null, '$setElementOrder/volumes': []}}",
     "'spec.$setElementOrder/volumes': 'volumes' must be a list to have an order"},
};

START_TEST(names_the_part_that_cannot_be_applied)
{
    json_auto_t *target = pod_new(CONTAINER("'env': []"));
    json_auto_t *patch = json_of(refusals[_i].patch);
    struct cor_error err;
    ck_assert_ptr_null(cor_strategic_patched_new(target, patch, &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    ck_assert_str_eq(err.message, refusals[_i].message);
}

#define DOCUMENT "{'l': [1, 2], 'n': null}"
#define WITH_LIST(items) "{'l': [" items "], 'n': null}"
#define WITH_MEMBER(member) "{'l': [1, 2], 'n': null, " member "}"

struct operation {
    const char *op;
    const char *path;
    const char *value;
    const char *outcome; /* for DOCUMENT */
};

static const struct operation operations[] = {
    {"add", "/a", "{'b': null}", WITH_MEMBER("'a': {'b': null}")},
    {"add", "/a", NULL, WITH_MEMBER("'a': null")},
    {"add", "/", "3", WITH_MEMBER("'': 3")},
    {"add", "/-", "3", WITH_MEMBER("'-': 3")},
    {"add", "/a~1b~01~2~", "3", WITH_MEMBER("'a/b~1~2~': 3")},
    {"add", "/l", "[]", WITH_LIST("")},
    {"add", "/l/0", "3", WITH_LIST("3, 1, 2")},
    {"add", "/l/2", "3", WITH_LIST("1, 2, 3")},
    {"add", "/l/-", NULL, WITH_LIST("1, 2, null")},
    {"add", "/l/-1", "3", WITH_LIST("1, 2, 3")},
    {"add", "/l/-3", "3", WITH_LIST("3, 1, 2")},
    {"remove", "/n", NULL, "{'l': [1, 2]}"},
    {"remove", "/l/0", "3", WITH_LIST("2")},
    {"remove", "/l/-1", NULL, WITH_LIST("1")},
    {"replace", "/a", "3", WITH_MEMBER("'a': 3")},
    {"replace", "/l/+01", "3", WITH_LIST("1, 3")},
    {"replace", "/l/-2", "3", WITH_LIST("3, 2")},
    {"replace", "", "{'a': 3}", "{'a': 3}"},
};

static bool apply(json_t **document, const struct operation *operation, struct cor_error *err)
{
    json_auto_t *value = operation->value ? json_of(operation->value) : NULL;
    return cor_json_patch_apply(document, operation->op, operation->path, value, err);
}

START_TEST(applies_json_patch_operations)
{
    json_auto_t *document = json_of(DOCUMENT);
    struct cor_error err;
    ck_assert_msg(apply(&document, &operations[_i], &err), "%s", err.message);
    assert_json(document, operations[_i].outcome);
}

static const struct operation failures[] = {
    {"add", "/a/b", "3", "cannot add '/a/b': there is no member 'a'"},
    {"add", "/n/b", "3", "cannot add '/n/b': 'n' is null, not a mapping or a list"},
    {"add", "/l/0/b", "3", "cannot add '/l/0/b': '0' is an integer, not a mapping or a list"},
    {"add", "/l/3", "3", "cannot add '/l/3': index 3 is outside a list of 2"},
    {"add", "/l/-4", "3", "cannot add '/l/-4': index -4 is outside a list of 2"},
    {"add", "/l/-/b", "3", "cannot add '/l/-/b': '-' is not an index into a list"},
    {"add", "/l/", "3", "cannot add '/l/': '' is not an index into a list"},
    {"add", "/l/ 1", "3", "cannot add '/l/ 1': ' 1' is not an index into a list"},
    {"add", "l/0", "3", "cannot add 'l/0': the path must start with '/'"},
    {"add", "", "{}",
     "cannot add '': the whole document can only be replaced, by a mapping or a list"},
    {"add", NULL, "3", "cannot add without a path"},
    {"remove", "/a", NULL, "cannot remove '/a': there is no member 'a'"},
    {"remove", "/l/-", NULL, "cannot remove '/l/-': '-' is not an index into a list"},
    {"remove", "/l/18446744073709551616", NULL,
     "cannot remove '/l/18446744073709551616': index 18446744073709551616 is outside a list of 2"},
    {"replace", "/l/2", "3", "cannot replace '/l/2': index 2 is outside a list of 2"},
    {"replace", "/l/1x", "3", "cannot replace '/l/1x': '1x' is not an index into a list"},
    {"replace", "", NULL,
     "cannot replace '': the whole document can only be replaced, by a mapping or a list"},
    {"move", "/l", NULL, "the operation must be 'add', 'remove' or 'replace'"},
    {NULL, "/l", NULL, "the operation must be 'add', 'remove' or 'replace'"},
};

START_TEST(a_failing_operation_says_why_and_changes_nothing)
{
    json_auto_t *document = json_of(DOCUMENT);
    struct cor_error err;
    ck_assert(!apply(&document, &failures[_i], &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    ck_assert_str_eq(err.message, failures[_i].outcome);
    assert_json(document, DOCUMENT);
}

START_TEST(operations_cannot_nest_without_end)
{
    json_auto_t *document = cor_object_new();
    json_auto_t *value = cor_object_new();
    cor_auto_buf path = {0};
    struct cor_error err;
    for (int steps = 1; steps <= 201; steps++) {
        cor_buf_add_str(&path, "/member");
        ck_assert_int_eq(cor_json_patch_apply(&document, "add", path.data, value, &err),
                         steps <= 200);
    }
    ck_assert_ptr_nonnull(strstr(err.message, "...': the path has more than 200 steps"));
    assert_json(value, "{}");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, applies_merge_patches, merges);
    add_table_test(tests, computes_the_smallest_merge_patch, diffs);
    add_table_test(tests, applies_strategic_patches, strategic);
    tcase_add_test(tests, merges_the_finalizers_of_any_kind_as_a_set);
    add_table_test(tests, names_the_part_that_cannot_be_applied, refusals);
    add_table_test(tests, applies_json_patch_operations, operations);
    add_table_test(tests, a_failing_operation_says_why_and_changes_nothing, failures);
    tcase_add_test(tests, operations_cannot_nest_without_end);
}
