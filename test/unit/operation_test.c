#include "client/resource.h"
#include "support/script.h"
#include "support/test.h"

#define JARS "/apis/test.io/v1/namespaces/n/jars"
#define MANAGED "?fieldManager=coracle"
#define MERGE "application/merge-patch+json"

static struct cor_loop *loop;
static struct script script;
static struct cor_client *client;

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    script_init(&script);
    client = cor_client_new(loop, &script.transport);
}

static void tear_down(void)
{
    cor_client_free(client);
    script_release(&script);
    cor_loop_free(loop);
}

static const struct {
    enum cor_operation operation;
    bool has_status;
    const char *line;
    const char *content_type;
} forms[] = {
    {COR_OP_GET, true, "GET " JARS "/a", NULL},
    {COR_OP_CREATE, true, "POST " JARS MANAGED, "application/json"},
    {COR_OP_REPLACE, true, "PUT " JARS "/a" MANAGED, "application/json"},
    {COR_OP_MERGE, true, "PATCH " JARS "/a" MANAGED, MERGE},
    {COR_OP_MERGE_STATUS, true, "PATCH " JARS "/a/status" MANAGED, MERGE},
    {COR_OP_MERGE_STATUS, false, "PATCH " JARS "/a" MANAGED, MERGE},
    {COR_OP_STRATEGIC_MERGE, true, "PATCH " JARS "/a" MANAGED,
     "application/strategic-merge-patch+json"},
    {COR_OP_DELETE, true, "DELETE " JARS "/a", "application/json"},
};

static struct cor_call *send_form(size_t index, struct cor_key key, struct cor_error *err)
{
    struct cor_resource jars = {"test.io", "v1", "jars", true, forms[index].has_status};
    return cor_operation_send(client, forms[index].operation, &jars, key, (struct cor_request){0},
                              err);
}

START_TEST(each_operation_has_its_method_target_and_type)
{
    struct cor_call *call = send_form(_i, (struct cor_key){"n", "a"}, &(struct cor_error){0});
    ck_assert_pstr_eq(script_find(&script, forms[_i].line)->content_type, forms[_i].content_type);
    cor_call_cancel(call);
}
END_TEST

START_TEST(none_is_sent_for_a_key_that_addresses_something_else)
{
    struct cor_error err;
    ck_assert_ptr_null(send_form(_i, (struct cor_key){"n", "a/status"}, &err));
    ck_assert_str_eq(err.message, "'a/status' is not a valid name");
    ck_assert_ptr_null(send_form(_i, (struct cor_key){"", "a"}, &err));
    ck_assert_str_eq(err.message, "the namespace is empty");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, each_operation_has_its_method_target_and_type, forms);
    add_table_test(tests, none_is_sent_for_a_key_that_addresses_something_else, forms);
}
