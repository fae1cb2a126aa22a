/* One set over more NodePools than a case can list. */
#include "support/test.h"

#include "offline/sandbox.h"
#include "yurtappset/yurtappset.h"

enum {
    POOLS = 1000
};

static const char set_text[] =
    "{'apiVersion':'apps.openyurt.io/v1beta1','kind':'YurtAppSet',"
    "'metadata':{'namespace':'default','name':'shop'},'spec':{'nodepoolSelector':{},'workload':{"
    "'workloadTemplate':{'deploymentTemplate':{'spec':{'selector':{'matchLabels':{'a':'b'}}}}},"
    "'workloadTweaks':[{'nodepoolSelector':{'matchLabels':{'size':'large'}},"
    "'tweaks':{'replicas':9}}]}}}";

static int count_write(void *counts, const struct cor_server_write *write, const char **message)
{
    (void)message;
    int64_t count = cor_get_int(counts, 0, write->verb, write->kind->name);
    cor_set_int(counts, count + 1, write->verb, write->kind->name);
    return 0;
}

/* The names are as long as they can be, so that no message has room for all. */
static void put_node_pool(struct cor_server *server, int number, const char *size)
{
    json_auto_t *pool = json_of("{'apiVersion':'apps.openyurt.io/v1beta2','kind':'NodePool'}");
    cor_auto_free char *name = cor_format("%063d", number);
    cor_set_str(pool, name, "metadata", "name");
    cor_set_label(pool, "size", size);
    cor_server_put(server, pool);
}

static void assert_writes(struct cor_sandbox *sandbox, const char *expected)
{
    struct cor_error err = {0};
    json_auto_t *counts = cor_object_new();
    cor_server_on_write(cor_sandbox_server(sandbox), count_write, counts);
    ck_assert_msg(cor_sandbox_settle(sandbox, &err), "%s", err.message);
    assert_json(counts, expected);
}

START_TEST(relabelling_one_of_many_node_pools_writes_one_workload)
{
    const struct cor_controller *const controllers[] = {&cor_controller_yurtappset, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_server *server = cor_sandbox_server(sandbox);
    json_auto_t *set = json_of(set_text);
    cor_server_put(server, set);
    for (int i = 0; i < POOLS; i++)
        put_node_pool(server, i, "small");
    assert_writes(sandbox, "{'create':{'ControllerRevision':1,'Deployment':1000,'Event':1},"
                           "'status':{'YurtAppSet':1}}");

    put_node_pool(server, POOLS / 2, "large");
    assert_writes(sandbox,
                  "{'update':{'Deployment':1},'create':{'Event':1},'status':{'YurtAppSet':1}}");

    json_auto_t *objects = cor_server_objects_new(server);
    const json_t *found = cor_condition_of(cor_find(objects, "kind", "YurtAppSet"), "PoolFound");
    assert_contains(cor_get_str(found, "message"), "found 1000 NodePools: 000");
    assert_contains(cor_get_str(found, "message"), "009 and 990 more");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, relabelling_one_of_many_node_pools_writes_one_workload);
}
