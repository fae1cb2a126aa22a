/* A Deployable is deleted after the reply to its child's create was lost, and the watch held. */
#include "support/relay.h"
#include "support/test.h"

#include "controller/controller.h"
#include "controller/manager.h"
#include "controller/setup.h"
#include "fake/sandbox.h"

#include "builtin/kinds.h"
#include "deployable/deployable.h"
#include "hybrid/kinds.h"

static const struct cor_controller *const controllers[] = {&deployable_controller, NULL};
static const struct cor_key cart = {"shop", "cart"};
static const struct cor_key prices = {"shop", "prices"};

static struct cor_controller_set *controller_set;
static struct cor_sandbox *sandbox;
static struct relay relay;
static struct cor_client *client;
static struct cor_manager *manager;

static const json_t *stored(const struct cor_kind *kind, struct cor_key key)
{
    return cor_storage_get(cor_fake_server_storage(cor_sandbox_server(sandbox)), kind, key);
}

static void wait_ms(uint64_t delay_ms)
{
    cor_loop_advance(cor_sandbox_loop(sandbox), delay_ms);
}

static void set_up(void)
{
    controller_set = cor_controller_set_new(controllers, NULL, &(struct cor_error){0});
    sandbox = cor_sandbox_new(cor_controller_set_controllers(controller_set), 0);
    relay_init(&relay, cor_fake_server_transport(cor_sandbox_server(sandbox)));
    client = cor_client_new(cor_sandbox_loop(sandbox), &relay.transport);
    manager = cor_manager_new(cor_sandbox_loop(sandbox), client,
                              &(struct cor_manager_options){
                                  .controllers = cor_controller_set_controllers(controller_set)});
    wait_ms(0);

    relay.holds_events = true;
    relay.only_holds = "/configmaps";
    relay.replies_to_lose = 1;
    json_auto_t *hdpl = json_of(
        "{'apiVersion':'core.hybridapp.io/v1alpha1','kind':'Deployable','metadata':{'namespace':"
        "'shop','name':'cart','finalizers':['coracle.dev/hybrid-children']},'spec':{'placement':"
        "{'deployers':[{'name':'kubernetes'}]},'hybridtemplates':[{'template':{'apiVersion':'v1',"
        "'kind':'ConfigMap','metadata':{'name':'prices'}}}]}}");
    cor_fake_server_put(cor_sandbox_server(sandbox), hdpl);
    wait_ms(0);
    ck_assert(stored(&cor_kind_config_map, prices) && relay.replies_to_lose == 0);
}

static void delete_cart(void)
{
    json_auto_t *hdpl = cor_copy(stored(&kind_hybrid_deployable, cart));
    cor_set_str(hdpl, "2030-01-01T00:00:00Z", "metadata", "deletionTimestamp");
    cor_fake_server_put(cor_sandbox_server(sandbox), hdpl);
}

static void tear_down(void)
{
    cor_manager_free(manager);
    cor_client_free(client);
    relay_release(&relay);
    cor_sandbox_free(sandbox);
    cor_controller_set_free(controller_set);
}

static void assert_both_go(void)
{
    wait_ms(30000);
    ck_assert_ptr_null(stored(&kind_hybrid_deployable, cart));
    ck_assert_ptr_null(stored(&cor_kind_config_map, prices));
}

START_TEST(the_child_goes_before_the_finalizer)
{
    delete_cart();
    assert_both_go();
}
END_TEST

START_TEST(a_create_that_lands_late_is_waited_for)
{
    delete_cart();
    json_auto_t *child = cor_copy(stored(&cor_kind_config_map, prices));
    cor_fake_server_remove(cor_sandbox_server(sandbox), child);
    wait_ms(5000);
    cor_fake_server_put(cor_sandbox_server(sandbox), child);

    assert_both_go();
}
END_TEST

START_TEST(the_finalizer_stays_while_the_child_cannot_be_read)
{
    delete_cart();
    relay.forbidden = "/configmaps/prices";
    wait_ms(15000);
    ck_assert_ptr_nonnull(stored(&kind_hybrid_deployable, cart));

    relay.forbidden = NULL;
    assert_both_go();
}
END_TEST

START_TEST(the_finalizer_stays_while_discovery_fails_for_the_child)
{
    relay_flush(&relay);
    relay.has_stale_core = true;
    const struct cor_controller_instance *instance = cor_manager_controllers(manager)->items[0];
    cor_discovery_refresh(cor_controller_context(instance)->cluster->discovery);
    wait_ms(31000);
    delete_cart();
    wait_ms(15000);
    ck_assert_ptr_nonnull(stored(&kind_hybrid_deployable, cart));

    relay.has_stale_core = false;
    wait_ms(30000);
    assert_both_go();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_child_goes_before_the_finalizer);
    tcase_add_test(tests, a_create_that_lands_late_is_waited_for);
    tcase_add_test(tests, the_finalizer_stays_while_the_child_cannot_be_read);
    tcase_add_test(tests, the_finalizer_stays_while_discovery_fails_for_the_child);
}
