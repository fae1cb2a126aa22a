/* What a set costs: over more NodePools than a case can list, and when its neighbours change. */
#include "support/test.h"

#include "fake/sandbox.h"
#include "yurtappset/yurtappset.h"

#include <stdlib.h>

enum {
    POOLS = 1000
};

static const char set_text[] =
    "{'apiVersion':'apps.openyurt.io/v1beta1','kind':'YurtAppSet',"
    "'metadata':{'namespace':'default','name':'shop'},'spec':{'nodepoolSelector':{},'workload':{"
    "'workloadTemplate':{'deploymentTemplate':{'spec':{'selector':{'matchLabels':{'a':'b'}}}}},"
    "'workloadTweaks':[{'nodepoolSelector':{'matchLabels':{'size':'large'}},"
    "'tweaks':{'replicas':9}}]}}}";

static const char listing_set_text[] =
    "{'apiVersion':'apps.openyurt.io/v1alpha1','kind':'YurtAppSet',"
    "'metadata':{'namespace':'default','name':'shop'},'spec':{'selector':{'matchLabels':{'a':'b'}},"
    "'workloadTemplate':{'deploymentTemplate':{'metadata':{'labels':{'a':'b'}},"
    "'spec':{'template':{'metadata':{'labels':{'a':'b'}}}}}}}}";

static int count_write(void *counts, const struct cor_fake_server_write *write,
                       const char **message)
{
    (void)message;
    int64_t count = cor_get_int(counts, 0, write->verb, write->kind->name);
    cor_set_int(counts, count + 1, write->verb, write->kind->name);
    return 0;
}

/* The names are as long as they can be, so that no message has room for all. */
static void put_node_pool(struct cor_fake_server *server, int number, const char *size)
{
    json_auto_t *pool = json_of("{'apiVersion':'apps.openyurt.io/v1beta2','kind':'NodePool'}");
    cor_auto_free char *name = cor_format("%063d", number);
    cor_set_str(pool, name, "metadata", "name");
    cor_set_label(pool, "size", size);
    cor_fake_server_put(server, pool);
}

static void assert_writes(struct cor_sandbox *sandbox, const char *expected)
{
    struct cor_error err = {0};
    json_auto_t *counts = cor_object_new();
    cor_fake_server_on_write(cor_sandbox_server(sandbox), count_write, counts);
    ck_assert_msg(cor_sandbox_settle(sandbox, &err), "%s", err.message);
    assert_json(counts, expected);
}

START_TEST(relabelling_one_of_many_node_pools_writes_one_workload)
{
    const struct cor_controller *const controllers[] = {&yurtappset_controller, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_fake_server *server = cor_sandbox_server(sandbox);
    json_auto_t *set = json_of(set_text);
    cor_fake_server_put(server, set);
    for (int i = 0; i < POOLS; i++)
        put_node_pool(server, i, "small");
    assert_writes(sandbox, "{'create':{'ControllerRevision':1,'Deployment':1000,'Event':1},"
                           "'status':{'YurtAppSet':1}}");

    put_node_pool(server, POOLS / 2, "large");
    assert_writes(sandbox,
                  "{'update':{'Deployment':1},'create':{'Event':1},'status':{'YurtAppSet':1}}");

    json_auto_t *objects = cor_fake_server_objects_new(server);
    const json_t *found = cor_condition_of(cor_find(objects, "kind", "YurtAppSet"), "PoolFound");
    assert_contains(cor_get_str(found, "message"), "found 1000 NodePools: 000");
    assert_contains(cor_get_str(found, "message"), "009 and 990 more");
}
END_TEST

static int count_status_bytes(void *bytes, const struct cor_fake_server_write *write,
                              const char **message)
{
    (void)message;
    cor_auto_buf text = {0};
    cor_json_write(&text, write->body);
    *(size_t *)bytes += cor_str_equal(write->verb, "status") ? text.len : 0;
    return 0;
}

static json_t *set_with_pools_new(struct cor_fake_server *server, bool is_v1beta1, int pools)
{
    json_t *set = json_of(is_v1beta1 ? set_text : listing_set_text);
    for (int i = 0; i < pools; i++) {
        cor_auto_free char *name = cor_format("%063d", i);
        json_auto_t *pool = json_of("{'replicas':1}");
        cor_set_str(pool, name, "name");
        if (is_v1beta1)
            put_node_pool(server, i, "small");
        else
            cor_append(set, pool, "spec", "topology", "pools");
    }
    return set;
}

/* The pools get ready one at a time, and the controller sees each step. */
static size_t status_bytes_of_rollout(bool is_v1beta1, int pools)
{
    const struct cor_controller *const controllers[] = {&yurtappset_controller, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_fake_server *server = cor_sandbox_server(sandbox);
    struct cor_error err;
    size_t bytes = 0;
    json_auto_t *set = set_with_pools_new(server, is_v1beta1, pools);
    cor_fake_server_put(server, set);
    cor_fake_server_on_write(server, count_status_bytes, &bytes);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    json_auto_t *ready = json_of("{'observedGeneration':9,'replicas':1,'updatedReplicas':1,"
                                 "'readyReplicas':1,'availableReplicas':1}");
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_each (object, objects) {
        if (!cor_is(object, "Deployment", "kind"))
            continue;
        json_auto_t *workload = cor_copy(object);
        cor_set(workload, ready, "status");
        cor_fake_server_put(server, workload);
        ck_assert(cor_sandbox_settle(sandbox, &err));
    }

    json_auto_t *after = cor_fake_server_objects_new(server);
    const json_t *stored = cor_find(after, "kind", "YurtAppSet");
    ck_assert(cor_is(cor_condition_of(stored, "Ready"), "True", "status"));
    cor_each (summary, cor_get(stored, "status", "workloadSummary"))
        ck_assert_int_eq(cor_get_int(summary, 0, "readyReplicas"), 1);
    return bytes;
}

START_TEST(the_status_bytes_of_a_rollout_grow_in_step_with_its_pools)
{
    size_t few = status_bytes_of_rollout(_i, 16);
    size_t many = status_bytes_of_rollout(_i, 64);
    ck_assert_uint_lt(many, 5 * few);
}
END_TEST

/* The blocks that jansson holds, and the most that a reconcile or a report has added to them. */
static long blocks, blocks_at_start, most_blocks;
static bool is_counting;

static void *count_malloc(size_t size)
{
    blocks++;
    if (is_counting && blocks - blocks_at_start > most_blocks)
        most_blocks = blocks - blocks_at_start;
    return malloc(size);
}

static void count_free(void *block)
{
    blocks--;
    free(block);
}

static bool measure_reconcile(const struct cor_view *view, const json_t *set, struct cor_plan *plan,
                              struct cor_error *err)
{
    blocks_at_start = blocks;
    is_counting = true;
    bool ok = yurtappset_controller.reconcile_object(view, set, plan, err);
    is_counting = false;
    return ok;
}

static void measure_report(const struct cor_view *view, const json_t *set, struct cor_plan *plan)
{
    blocks_at_start = blocks;
    is_counting = true;
    yurtappset_controller.report(view, set, plan);
    is_counting = false;
}

/* A parsed workload has over 100 blocks. The edit of its settings has each read whole too. */
START_TEST(an_edit_holds_one_workload_parsed_at_a_time)
{
    const int pools = 100;
    struct cor_controller measuring = yurtappset_controller;
    measuring.reconcile_object = measure_reconcile;
    measuring.report = measure_report;
    const struct cor_controller *const controllers[] = {&measuring, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_fake_server *server = cor_sandbox_server(sandbox);
    struct cor_error err;
    json_auto_t *set = set_with_pools_new(server, _i, pools);
    cor_fake_server_put(server, set);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    json_set_alloc_funcs(count_malloc, count_free);
    cor_set_int(cor_edit(set, "spec", "workload") ?: cor_edit(set, "spec"), 5, "workloadTemplate",
                "deploymentTemplate", "spec", "minReadySeconds");
    cor_fake_server_put(server, set);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    json_auto_t *objects = cor_fake_server_objects_new(server);
    const json_t *workload = cor_find(objects, "kind", "Deployment");
    ck_assert_int_eq(cor_get_int(workload, 0, "spec", "minReadySeconds"), 5);
    ck_assert_int_lt(most_blocks, 30L * pools);
}
END_TEST

static int reconciles;

static bool count_reconcile(const struct cor_view *view, const json_t *set, struct cor_plan *plan,
                            struct cor_error *err)
{
    reconciles++;
    return yurtappset_controller.reconcile_object(view, set, plan, err);
}

#define NODE_POOL(status)                                                                          \
    "{'apiVersion':'apps.openyurt.io/v1beta2','kind':'NodePool','metadata':{'name':'north'},"      \
    "'status':" status "}"

#define ORPHAN(labels)                                                                             \
    "{'apiVersion':'apps/v1','kind':'Deployment',"                                                 \
    "'metadata':{'namespace':'default','name':'other','labels':" labels "}}"

static const struct {
    const char *object;
    bool wakes;
} neighbours[] = {
    {NODE_POOL("{'readyNodeNum':2}"), false},
    {NODE_POOL("{'unreadyNodeNum':2}"), true},
    {ORPHAN("{'a':'b'}"), false},
    {ORPHAN("{'a':'c','apps.openyurt.io/pool-name':'north'}"), false},

};

START_TEST(a_neighbour_wakes_a_set_only_if_it_may_matter)
{
    struct cor_controller counting = yurtappset_controller;
    counting.reconcile_object = count_reconcile;
    const struct cor_controller *const controllers[] = {&counting, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_error err;
    json_auto_t *set = json_of(listing_set_text);
    cor_push(set, json_of("{'name':'north'}"), "spec", "topology", "pools");
    cor_fake_server_put(cor_sandbox_server(sandbox), set);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    reconciles = 0;
    json_auto_t *neighbour = json_of(neighbours[_i].object);
    cor_fake_server_put(cor_sandbox_server(sandbox), neighbour);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    ck_assert_int_eq(reconciles > 0, neighbours[_i].wakes);
}
END_TEST

/* Of a set that selects NodePools in each way that there is. */
static const struct {
    const char *labels;
    bool wakes;
} relabellings[] = {
    {"{'tier':'edge','size':'small','owner':'ann'}", false},
    {"{'tier':'edge','size':'tiny'}", false},
    {"{'tier':'edge','size':'large'}", true},
    {"{'tier':'core','size':'small'}", true},
};

START_TEST(a_label_of_a_node_pool_wakes_a_set_only_if_a_selector_names_it)
{
    struct cor_controller counting = yurtappset_controller;
    counting.reconcile_object = count_reconcile;
    const struct cor_controller *const controllers[] = {&counting, NULL};
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    struct cor_error err;
    json_auto_t *set = json_of(set_text);
    cor_put(set, json_of("['north']"), "spec", "pools");
    cor_put(set, json_of("[{'key':'tier','operator':'In','values':['edge']}]"), "spec",
            "nodepoolSelector", "matchExpressions");
    json_auto_t *pool = json_of(NODE_POOL("{}"));
    cor_put(pool, json_of("{'tier':'edge','size':'small'}"), "metadata", "labels");
    cor_fake_server_put(cor_sandbox_server(sandbox), pool);
    cor_fake_server_put(cor_sandbox_server(sandbox), set);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    reconciles = 0;
    cor_put(pool, json_of(relabellings[_i].labels), "metadata", "labels");
    cor_fake_server_put(cor_sandbox_server(sandbox), pool);
    ck_assert(cor_sandbox_settle(sandbox, &err));

    ck_assert_int_eq(reconciles > 0, relabellings[_i].wakes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, relabelling_one_of_many_node_pools_writes_one_workload);
    tcase_add_loop_test(tests, the_status_bytes_of_a_rollout_grow_in_step_with_its_pools, 0, 2);
    tcase_add_loop_test(tests, an_edit_holds_one_workload_parsed_at_a_time, 0, 2);
    tcase_add_loop_test(tests, a_neighbour_wakes_a_set_only_if_it_may_matter, 0,
                        COR_COUNT(neighbours));
    add_table_test(tests, a_label_of_a_node_pool_wakes_a_set_only_if_a_selector_names_it,
                   relabellings);
}
