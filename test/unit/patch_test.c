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

void add_tests(TCase *tests)
{
    add_table_test(tests, applies_merge_patches, merges);
    add_table_test(tests, computes_the_smallest_merge_patch, diffs);
    add_table_test(tests, applies_strategic_patches, strategic);
    tcase_add_test(tests, merges_the_finalizers_of_any_kind_as_a_set);
    add_table_test(tests, names_the_part_that_cannot_be_applied, refusals);
}
