/* What an Application costs when it is sent to many clusters, and what must still wake it. */
#include "support/rig.h"
#include "support/test.h"

#include "application/application.h"
#include "controller/manager.h"
#include "controller/reconcile.h"
#include "controller/setup.h"
#include "hybrid/agent.h"
#include "shared/hybrid/hybrid.h"

enum {
    CLUSTERS = 20,
    LONGEST_RESYNC_MS = 11 * 3600 * 1000,
};

static struct cor_controller_set *controllers;
static struct cor_manager *manager;

/* Since the last settle(). */
static int writes;
static int reconciles;
static int batching_reconciles;

static void on_write(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step)
{
    (void)observer, (void)controller, (void)key, (void)step;
    writes++;
}

static void on_reconcile(struct cor_observer *observer, const struct cor_controller *controller,
                         const char *key, const struct cor_reconcile_result *result)
{
    (void)observer, (void)controller, (void)key;
    reconciles++;
    batching_reconciles += result->wants_debounce;
}

static void settle(void)
{
    writes = reconciles = batching_reconciles = 0;
    cor_loop_advance(loop, 0);
}

static void put_cluster(int number, const char *zone)
{
    cor_auto_free char *name = cor_format("site-%02d", number);
    json_auto_t *cluster = hyb_object_new(&kind_managed_cluster, (struct cor_key){"", name});
    cor_set_label(cluster, "zone", zone);
    cor_push(cluster, json_of("{'type':'" HYB_AGENT_CONNECTED "','status':'True'}"), "status",
             "conditions");
    cor_fake_server_put(server, cluster);
}

/* The agents of the first `count` clusters say that they have finished the search. */
static void answer(int count, const char *message)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_each (object, objects) {
        if (!cor_is_kind(object, &kind_manifest_work) || count-- <= 0)
            continue;
        json_t *condition = json_of("{'type':'" AGENT_DISCOVERED "','status':'True'}");
        cor_set_str(condition, message, "message");
        cor_set_int(condition, cor_generation(object), "observedGeneration");
        json_auto_t *work = cor_copy(object);
        cor_unset(work, "status");
        cor_push(work, condition, "status", "conditions");
        cor_fake_server_put(server, work);
    }
}

static void assert_waiting_for(const char *expected)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    const json_t *ready = cor_condition_of(cor_find(objects, "kind", "Application"), "Ready");
    assert_contains(cor_get_str(ready, "message"), expected);
}

static void start_manager(void)
{
    static const struct cor_controller *const declared[] = {&application_controller, NULL};
    static struct cor_observer observer = {on_write, on_reconcile};
    static struct cor_manager_options options = {.observer = &observer};
    controllers = cor_controller_set_new(declared, NULL, &(struct cor_error){0});
    options.controllers = cor_controller_set_controllers(controllers);
    manager = cor_manager_new(loop, client, &options);
}

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &kind_application, true);
    cor_fake_server_serve(server, &kind_managed_cluster, true);
    cor_fake_server_serve(server, &kind_manifest_work, true);

    json_auto_t *app = hyb_object_new(&kind_application, (struct cor_key){"shop", "cart"});
    cor_set_annotation(app, HYB_DISCOVERY, HYB_ENABLED);
    cor_set_label(app, "team", "checkout");
    cor_set_str(app, "cart", "spec", "selector", "matchLabels", "app");
    cor_fake_server_put(server, app);
    for (int i = 0; i < CLUSTERS; i++)
        put_cluster(i, "north");
    start_manager();
    settle();
}

static void tear_down(void)
{
    cor_manager_free(manager);
    cor_controller_set_free(controllers);
    tear_down_rig();
}

START_TEST(a_label_of_a_cluster_wakes_no_application)
{
    put_cluster(3, "south");
    settle();
    ck_assert_int_eq(reconciles, 0);
}
END_TEST

START_TEST(a_wrapper_that_is_as_it_should_be_is_not_looked_at)
{
    answer(CLUSTERS, "found nothing");
    settle();
    assert_waiting_for("it has no components");

    put_cluster(CLUSTERS, "north");
    settle();
    ck_assert_int_eq(writes, 2); /* its wrapper, and the status */
    assert_waiting_for("site-20");

    answer(CLUSTERS, "found nothing again");
    settle();
    ck_assert_int_eq(reconciles, 0);
}
END_TEST

/* The first wrapper in that namespace, or NULL. */
static json_t *wrapper_new(const char *ns)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_each (object, objects) {
        if (cor_is_kind(object, &kind_manifest_work) && cor_str_equal(cor_namespace(object), ns))
            return cor_copy(object);
    }
    return NULL;
}

static void put_duplicate(const json_t *wrapper, const char *ns)
{
    json_auto_t *duplicate = hyb_object_new(&kind_manifest_work, (struct cor_key){ns, "twin"});
    cor_set(duplicate, cor_annotations(wrapper), "metadata", "annotations");
    cor_set(duplicate, cor_labels(wrapper), "metadata", "labels");
    cor_set(duplicate, cor_get(wrapper, "spec"), "spec");
    cor_fake_server_put(server, duplicate);
}

static void assert_mended_by_one_write(const json_t *original)
{
    settle();
    ck_assert_int_eq(writes, 1);
    json_auto_t *mended = wrapper_new(cor_namespace(original));
    ck_assert_str_eq(cor_name(mended), cor_name(original));
    ck_assert(cor_equal(cor_get(mended, "spec"), cor_get(original, "spec")));
    ck_assert(cor_equal(cor_labels(mended), cor_labels(original)));
}

START_TEST(a_wrapper_that_is_edited_duplicated_or_deleted_is_mended)
{
    json_auto_t *original = wrapper_new("site-03");

    json_auto_t *edited = cor_copy(original);
    json_auto_t *payload = cor_copy(hyb_payload_at(original, 0));
    cor_unset(payload, "spec", "selector");
    hyb_set_payload(edited, 0, payload);
    cor_fake_server_put(server, edited);
    assert_mended_by_one_write(original);

    json_auto_t *unlabelled = wrapper_new("site-03");
    cor_set_label(unlabelled, "team", NULL);
    cor_fake_server_put(server, unlabelled);
    assert_mended_by_one_write(original);

    put_duplicate(original, "site-03");
    assert_mended_by_one_write(original);

    put_duplicate(original, "no-cluster");
    assert_mended_by_one_write(original);

    json_auto_t *present = wrapper_new("site-03");
    cor_fake_server_remove(server, present);
    assert_mended_by_one_write(original);
}
END_TEST

START_TEST(a_wrapper_that_comes_after_its_application_has_gone_is_deleted)
{
    json_auto_t *original = wrapper_new("site-03");
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_fake_server_remove(server, cor_find(objects, "kind", "Application"));
    settle();
    ck_assert_int_eq(writes, CLUSTERS);

    put_duplicate(original, "site-03");
    settle();
    json_auto_t *left = wrapper_new("site-03");
    ck_assert_ptr_null(left);
}
END_TEST

START_TEST(a_resync_while_applications_cannot_be_listed_is_no_fault)
{
    relay.forbidden = "/applications?";
    relay_cut(&relay);
    writes = 0;
    cor_loop_advance(loop, LONGEST_RESYNC_MS);

    json_auto_t *failures = cor_manager_failures_new(manager);
    ck_assert_pstr_eq(cor_as_str(cor_at(failures, 0)), NULL);
    ck_assert_int_eq(writes, 0);
}
END_TEST

START_TEST(changes_come_in_batches_while_many_are_expected_and_nothing_is_written)
{
    ck_assert_int_eq(reconciles, 2);
    ck_assert_int_eq(batching_reconciles, 1);

    answer(4, "");
    settle();
    ck_assert_int_gt(batching_reconciles, 0);

    answer(5, "");
    settle();
    ck_assert_int_eq(reconciles, 1);
    ck_assert_int_eq(batching_reconciles, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_label_of_a_cluster_wakes_no_application);
    tcase_add_test(tests, a_wrapper_that_is_as_it_should_be_is_not_looked_at);
    tcase_add_test(tests, a_wrapper_that_is_edited_duplicated_or_deleted_is_mended);
    tcase_add_test(tests, a_wrapper_that_comes_after_its_application_has_gone_is_deleted);
    tcase_add_test(tests, a_resync_while_applications_cannot_be_listed_is_no_fault);
    tcase_add_test(tests, changes_come_in_batches_while_many_are_expected_and_nothing_is_written);
}
