/* A controller across two clusters: a Jar on the hub names a kind, whose objects are in its own. */
#include "controller/manager.h"
#include "support/rig.h"
#include "support/test.h"

static struct cor_fake_server *hub;
static struct cor_client *hub_client;
static struct relay hub_relay;
static struct cor_manager *manager;
static struct cor_buf requests; /* to the controller's own cluster */
static size_t watches_ended;

static void note_attempt(void *arg, const struct cor_request *request, int status,
                         uint64_t duration_ms)
{
    (void)arg, (void)status, (void)duration_ms;
    watches_ended += request->is_watch;
    if (!request->is_watch)
        cor_buf_printf(&requests, "%s %.*s;", request->method, (int)strcspn(request->target, "?"),
                       request->target);
}

/* Copies `spec.size` of the object that has the Jar's name into the Jar's status. */
static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *jar = cor_view_get(view, &jar_kind, key);
    if (!jar)
        return true;
    struct cor_kind_query query = {.group = "test.io",
                                   .kind = cor_get_str(jar, "spec", "kind"),
                                   .plural = cor_get_str(jar, "spec", "plural")};
    const struct cor_kind *kind = cor_view_find_kind(view, query, err);
    bool is_shown = kind && cor_view_watch(view, kind, err);
    const json_t *object = is_shown ? cor_view_get(view, kind, key) : NULL;
    const json_t *whole = object ? cor_view_whole(view, object, err) : NULL;
    cor_set(cor_plan_status(plan), cor_get(whole, "spec", "size"), "size");
    cor_set_str(cor_plan_status(plan), is_shown ? NULL : err->message, "error");
    return true;
}

static const struct cor_watch jars = {
    .kind = &jar_kind,
    .cluster = "hub",
    .access = COR_UPDATE_STATUS,
    .fields = COR_STRINGS("spec", "status"),
};

static const struct cor_controller controller = {
    .name = "test",
    .primary = &jars,
    .reconcile = reconcile,
    .tracks_reads = true,
    .dynamic_access = COR_READ,
};

static void set_up(void)
{
    static const struct cor_controller *const none[] = {NULL};
    static const struct cor_controller *const ours[] = {&controller, NULL};
    set_up_rig(0);
    hub = cor_fake_server_new(loop);
    relay_init(&hub_relay, cor_fake_server_transport(hub));
    hub_client = cor_client_new(loop, &hub_relay.transport);
    cor_fake_server_serve(hub, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    cor_client_observe(client, note_attempt, NULL);

    manager = cor_manager_new(loop, hub_client,
                              &(struct cor_manager_options){none, .cluster_name = "hub"});
    cor_manager_add_cluster(manager, client,
                            &(struct cor_manager_options){ours, .discovers_on_demand = true});
}

static void tear_down(void)
{
    cor_manager_free(manager);
    cor_client_free(hub_client);
    relay_release(&hub_relay);
    cor_fake_server_free(hub);
    cor_buf_release(&requests);
    tear_down_rig();
}

static json_t *object_new(const char *kind, const char *spec)
{
    cor_auto_free char *text = cor_format("{'apiVersion':'test.io/v1','kind':'%s',"
                                          "'metadata':{'namespace':'n','name':'a'},'spec':{%s}}",
                                          kind, spec);
    return json_of(text);
}

static void put(struct cor_fake_server *where, const char *kind, const char *spec)
{
    json_auto_t *object = object_new(kind, spec);
    cor_fake_server_put(where, object);
}

#define assert_status_within(delay_ms, expected)                                                   \
    do {                                                                                           \
        cor_loop_advance(loop, delay_ms);                                                          \
        json_auto_t *objects = cor_fake_server_objects_new(hub);                                   \
        json_auto_t *none = cor_object_new();                                                      \
        assert_json(cor_get(cor_find(objects, "kind", "Jar"), "status") ?: none, expected);        \
    } while (0)

static size_t count_requests(const char *part)
{
    size_t count = 0;
    for (const char *at = cor_buf_str(&requests); (at = strstr(at, part)); at++)
        count++;
    return count;
}

START_TEST(each_version_of_an_object_is_read_once_and_nothing_is_asked_at_rest)
{
    put(server, "Lid", "'size':1");
    put(hub, "Jar", _i ? "'kind':'Lid'" : "'plural':'lids'");
    assert_status_within(0, "{'size':1}");

    put(hub, "Jar", "'kind':'Lid','again':true");
    assert_status_within(0, "{'size':1}");
    ck_assert_uint_eq(count_requests("/lids/a;"), 1);
    put(server, "Lid", "'size':2");
    assert_status_within(0, "{'size':2}");
    ck_assert_uint_eq(count_requests("/lids/a;"), 2);

    cor_buf_truncate(&requests, 0);
    cor_loop_advance(loop, 24 * 3600 * 1000);
    ck_assert_str_eq(cor_buf_str(&requests), "");
    ck_assert_uint_gt(watches_ended, 0);
}

START_TEST(a_watch_ends_with_its_last_use_and_starts_with_the_next)
{
    put(hub, "Jar", "'kind':'Lid'");
    cor_loop_advance(loop, 60000);
    ck_assert_uint_eq(relay.transfers.len, 1);

    json_auto_t *jar = object_new("Jar", "");
    cor_fake_server_remove(hub, jar);
    cor_loop_advance(loop, 30000);
    ck_assert_uint_eq(relay.transfers.len, 0);

    put(server, "Lid", "'size':3");
    put(hub, "Jar", "'kind':'Lid'");
    assert_status_within(0, "{'size':3}");
}

START_TEST(a_kind_may_come_and_go)
{
    put(hub, "Jar", "'kind':'Jar'"); /* which is also declared, in the other cluster */
    assert_status_within(
        600000, "{'error':'the cluster has no kind \\u0027Jar\\u0027 in \\u0027test.io/*\\u0027'}");
    cor_buf_truncate(&requests, 0);
    cor_loop_advance(loop, 300000);
    ck_assert_uint_eq(count_requests("GET /apis;"), 10);

    cor_fake_server_serve(server, &jar_kind, true);
    put(server, "Jar", "'size':4");
    assert_status_within(30000, "{'size':4}");
    put(server, "Jar", "'size':5");
    assert_status_within(0, "{'size':5}");

    cor_fake_server_serve(server, &jar_kind, false);
    relay_cut(&relay);
    assert_status_within(
        30000, "{'error':'the cluster has no kind \\u0027Jar\\u0027 in \\u0027test.io/*\\u0027'}");
}

START_TEST(a_kind_that_was_installed_meanwhile_is_never_reported_missing)
{
    cor_loop_advance(loop, 60000);
    cor_fake_server_serve(server, &jar_kind, true);
    put(server, "Jar", "'size':1");
    put(hub, "Jar", "'kind':'Jar'");
    assert_status_within(0, "{'size':1}");
}

START_TEST(a_forbidden_kind_is_a_failure_until_it_can_be_listed)
{
    relay.forbidden = "/lids";
    put(server, "Lid", "'size':1");
    put(hub, "Jar", "'kind':'Lid'");
    cor_loop_advance(loop, 0);
    json_auto_t *stored = cor_fake_server_objects_new(hub);
    assert_contains(cor_get_str(cor_at(stored, 0), "status", "error"), "cannot list lids");

    relay.forbidden = NULL;
    assert_status_within(30000, "{'size':1}");
}

START_TEST(a_forbidden_kind_that_goes_is_reported_missing)
{
    relay.forbidden = "/lids";
    put(hub, "Jar", "'kind':'Lid'");
    cor_loop_advance(loop, 60000);

    cor_fake_server_serve(server, &lid_kind, false);
    relay.forbidden = NULL;
    assert_status_within(
        60000, "{'error':'the cluster has no kind \\u0027Lid\\u0027 in \\u0027test.io/*\\u0027'}");
}

START_TEST(nothing_is_planned_from_a_stale_dynamic_kind)
{
    put(server, "Lid", "'size':1");
    put(hub, "Jar", "'kind':'Lid'");
    assert_status_within(0, "{'size':1}");

    relay.unreachable = "/";
    relay_cut(&relay);
    put(server, "Lid", "'size':2");
    json_auto_t *wiped = object_new("Jar", "'kind':'Lid'");
    cor_edit_object(wiped, "status");
    cor_fake_server_put(hub, wiped);
    assert_status_within(60000, "{}");

    relay.unreachable = NULL;
    assert_status_within(7000, "{'size':2}");
}

START_TEST(a_hub_that_was_down_from_the_start_is_not_waited_for_and_is_soon_found)
{
    hub_relay.unreachable = "/";
    put(server, "Lid", "'size':1");
    put(hub, "Jar", "'kind':'Lid'");
    assert_status_within(600000 + 7000 * _i, "{}");
    ck_assert(cor_manager_has_settled(manager));

    hub_relay.unreachable = NULL;
    assert_status_within(5000, "{'size':1}");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, each_version_of_an_object_is_read_once_and_nothing_is_asked_at_rest,
                        0, 2);
    tcase_add_test(tests, a_watch_ends_with_its_last_use_and_starts_with_the_next);
    tcase_add_test(tests, a_kind_may_come_and_go);
    tcase_add_test(tests, a_kind_that_was_installed_meanwhile_is_never_reported_missing);
    tcase_add_test(tests, a_forbidden_kind_is_a_failure_until_it_can_be_listed);
    tcase_add_test(tests, a_forbidden_kind_that_goes_is_reported_missing);
    tcase_add_test(tests, nothing_is_planned_from_a_stale_dynamic_kind);
    tcase_add_loop_test(
        tests, a_hub_that_was_down_from_the_start_is_not_waited_for_and_is_soon_found, 0, 4);
}
