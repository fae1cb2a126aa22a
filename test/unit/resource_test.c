#include "client/resource.h"
#include "support/test.h"

static const struct cor_resource deployments = {"apps", "v1", "deployments", true, true};
static const struct cor_resource nodes = {"", "v1", "nodes", false, true};

static const struct {
    const struct cor_resource *resource;
    struct cor_key key;
    const char *path; /* NULL if it is refused */
} objects[] = {
    {&deployments, {"shop", "web"}, "/apis/apps/v1/namespaces/shop/deployments/web"},
    {&nodes, {"", "n.1"}, "/api/v1/nodes/n.1"},
    {&nodes, {"ignored", "a b?c#\r\n\xc3\xa9"}, "/api/v1/nodes/a%20b%3Fc%23%0D%0A%C3%A9"},
    {&nodes, {"", ""}, NULL},
    {&nodes, {"", "."}, NULL},
    {&nodes, {"", ".."}, NULL},
    {&nodes, {"", "n/status"}, NULL},
    {&nodes, {"", "%2e"}, NULL},
    {&deployments, {"", "web"}, NULL},
    {&deployments, {"..", "web"}, NULL},
};

START_TEST(an_object_path_addresses_that_object_or_is_refused)
{
    cor_auto_buf path = {0};
    struct cor_error err = {0};
    bool ok = cor_object_path(&path, objects[_i].resource, objects[_i].key, &err);
    ck_assert_pstr_eq(path.data, objects[_i].path);
    ck_assert_int_eq(ok, objects[_i].path != NULL);
    ck_assert_int_eq(err.code, ok ? COR_OK : COR_E_INVALID);
}

START_TEST(a_query_is_encoded_and_leaves_out_what_is_empty)
{
    cor_auto_buf target = {0};
    struct cor_error err;
    ck_assert(cor_collection_path(&target, &deployments, "", &err));
    cor_query_add(&target, "fieldSelector", NULL);
    cor_query_add(&target, "labelSelector", "a=b&c");
    cor_query_add(&target, "resourceVersion", "");
    cor_query_add(&target, "continue", "x+/");
    ck_assert_str_eq(target.data,
                     "/apis/apps/v1/deployments?labelSelector=a%3Db%26c&continue=x%2B%2F");
}

START_TEST(a_name_cannot_add_a_term_to_its_selector)
{
    cor_auto_free char *selector = cor_name_selector_new("a,b=c\\");
    ck_assert_str_eq(selector, "metadata.name=a\\,b\\=c\\\\");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_name_cannot_add_a_term_to_its_selector);
    add_table_test(tests, an_object_path_addresses_that_object_or_is_refused, objects);
    tcase_add_test(tests, a_query_is_encoded_and_leaves_out_what_is_empty);
}
