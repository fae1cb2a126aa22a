#include "support/test.h"

#include <coracle/object.h>

static const struct cor_kind pod = {.group = "", .name = "Pod", .versions = COR_STRINGS("v1")};
static const struct cor_kind job = {.group = "batch", .name = "Job", .versions = COR_STRINGS("v1")};

static const struct {
    const char *object;
    const struct cor_kind *kind;
    bool matches;
} kinds[] = {
    {"{'apiVersion': 'v1', 'kind': 'Pod'}", &pod, true},
    {"{'apiVersion': 'example.com/v1', 'kind': 'Pod'}", &pod, false},
    {"{'kind': 'Pod'}", &pod, false},
    {"{'apiVersion': 'batch/v2', 'kind': 'Job'}", &job, true},
    {"{'apiVersion': 'batch.example.com/v1', 'kind': 'Job'}", &job, false},
    {"{'apiVersion': 'batch/v1', 'kind': 'CronJob'}", &job, false},
};

START_TEST(a_kind_is_its_group_and_name)
{
    json_auto_t *object = json_of(kinds[_i].object);
    ck_assert_int_eq(cor_is_kind(object, kinds[_i].kind), kinds[_i].matches);
}

START_TEST(readers_accept_null)
{
    ck_assert_str_eq(cor_key_of(NULL).ns, "");
    ck_assert_str_eq(cor_key_of(NULL).name, "");
    ck_assert_str_eq(cor_resource_version(NULL), "");
    ck_assert(!cor_label(NULL, "a") && !cor_annotation(NULL, "a") && !cor_controller_of(NULL));
    ck_assert(!cor_generation(NULL) && !cor_is_deleting(NULL) && !cor_is_unreadable(NULL));
}

START_TEST(sets_and_removes_labels_and_annotations)
{
    json_auto_t *object = json_of("{'metadata': {'labels': {'a': '1'}}}");
    cor_set_label(object, "a", NULL);
    cor_set_label(object, "b", "2");
    cor_set_annotation(object, "c", "3");
    assert_json(object, "{'metadata': {'labels': {'b': '2'}, 'annotations': {'c': '3'}}}");
}

START_TEST(a_child_refers_to_its_owner)
{
    json_auto_t *owner = json_of("{'apiVersion': 'batch/v1', 'kind': 'Job',"
                                 " 'metadata': {'namespace': 'n', 'name': 'j', 'uid': 'u'}}");
    json_auto_t *child = cor_child_new(owner, &pod, "p");
    assert_json(child, "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {"
                       "  'namespace': 'n', 'name': 'p', 'ownerReferences': [{"
                       "    'apiVersion': 'batch/v1', 'kind': 'Job', 'name': 'j', 'uid': 'u',"
                       "    'controller': true, 'blockOwnerDeletion': true}]}}");
}

static const struct {
    const char *owner;
    const char *references;
    bool controls;
} owners[] = {
    {"{'namespace': 'n', 'uid': 'u'}", "[{'uid': 'x'}, {'uid': 'u', 'controller': true}]", true},
    {"{'uid': 'u'}", "[{'uid': 'u', 'controller': true}]", true},
    {"{'namespace': 'm', 'uid': 'u'}", "[{'uid': 'u', 'controller': true}]", false},
    {"{'namespace': 'n', 'uid': 'u'}", "[{'uid': 'u'}, {'uid': 'x', 'controller': true}]", false},
    {"{'namespace': 'n'}", "[{'uid': '', 'controller': true}]", false},
};

START_TEST(control_takes_the_uid_and_the_namespace)
{
    json_auto_t *owner = cor_object_new();
    json_auto_t *object = json_of("{'metadata': {'namespace': 'n'}}");
    cor_put(owner, json_of(owners[_i].owner), "metadata");
    cor_put(object, json_of(owners[_i].references), "metadata", "ownerReferences");
    ck_assert_int_eq(cor_is_controlled_by(object, owner), owners[_i].controls);
}

START_TEST(age_goes_by_time_and_then_by_name)
{
    json_auto_t *list =
        json_of("[{'metadata': {'name': 'c', 'creationTimestamp': '2025-01-01T00:00:00Z'}},"
                " {'metadata': {'name': 'a', 'creationTimestamp': '2026-01-01T00:00:00Z'}},"
                " {'metadata': {'name': 'b', 'creationTimestamp': '2026-01-01T00:00:00Z'}}]");
    ck_assert_int_lt(cor_compare_age(cor_at(list, 0), cor_at(list, 1)), 0);
    ck_assert_int_gt(cor_compare_age(cor_at(list, 2), cor_at(list, 1)), 0);
}

START_TEST(a_key_splits_at_its_first_slash)
{
    char whole[] = "a/b/c";
    char bare[] = "b";
    struct cor_key key = cor_key_split(whole);
    ck_assert_str_eq(key.ns, "a");
    ck_assert_str_eq(key.name, "b/c");
    key = cor_key_split(bare);
    ck_assert_str_eq(key.ns, "");
    ck_assert_str_eq(key.name, "b");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_kind_is_its_group_and_name, kinds);
    tcase_add_test(tests, readers_accept_null);
    tcase_add_test(tests, sets_and_removes_labels_and_annotations);
    tcase_add_test(tests, a_child_refers_to_its_owner);
    add_table_test(tests, control_takes_the_uid_and_the_namespace, owners);
    tcase_add_test(tests, age_goes_by_time_and_then_by_name);
    tcase_add_test(tests, a_key_splits_at_its_first_slash);
}
