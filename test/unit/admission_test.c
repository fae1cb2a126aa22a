/* From a review's text to the reply's, under a controller that lets no Jar take another's name. */
#include "support/rig.h"
#include "support/test.h"
#include "webhook/admission.h"

#define HEAD "{'apiVersion':'admission.k8s.io/v1','kind':'AdmissionReview',"
#define REQUEST(members) HEAD "'request':{'uid':'u'," members "}}"

#define ALLOWED "{'uid':'u','allowed':true}"
#define BLIND "{'uid':'u','allowed':true,'warnings':['blind']}"
#define DENIED                                                                                     \
    "{'uid':'u','allowed':false,"                                                                  \
    "'status':{'status':'Failure','code':400,'reason':'BadRequest','message':'taken'}}"

static struct cor_manager *manager;
static const char *const *namespaces;

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    return true;
}

static void judge_jar(const struct cor_view *view, const struct cor_review *review,
                      struct cor_verdict *verdict)
{
    if (cor_view_get(view, &jar_kind, review->key))
        cor_verdict_deny(verdict, "taken");
    if (cor_str_equal(review->subresource, "tag"))
        cor_view_get(view, &tag_kind, review->key);
}

static const struct cor_controller jars = {
    .name = "jars",
    .primary = &(const struct cor_watch){&jar_kind},
    .watches = COR_WATCHES(&(const struct cor_watch){&lid_kind},
                           &(const struct cor_watch){&tag_kind, .is_optional = true}),
    .reconcile = reconcile,
    .webhook = &(const struct cor_webhook){.judge = judge_jar, .blind_warning = "blind"},
};

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &jar_kind, true);
    cor_fake_server_serve(server, &lid_kind, true);
    manager = NULL;
    namespaces = NULL;
}

static void tear_down(void)
{
    cor_manager_free(manager);
    tear_down_rig();
}

static void put_jar(const char *ns)
{
    json_auto_t *jar = json_of("{'apiVersion':'test.io/v1','kind':'Jar','metadata':{'name':'a'}}");
    cor_set_str(jar, ns, "metadata", "namespace");
    cor_fake_server_put(server, jar);
}

static void start(bool is_standby)
{
    static const struct cor_controller *const controllers[] = {&jars, NULL};
    put_jar("shop");
    struct cor_manager_options options = {controllers, namespaces, .is_standby = is_standby};
    manager = cor_manager_new(loop, client, &options);
}

static void set_body(struct cor_buf *body, const char *text)
{
    cor_auto_free char *json = quoted_new(text);
    cor_buf_add_str(body, json);
}

static json_t *response_new(const struct cor_verdict *verdict)
{
    cor_auto_buf text = {0};
    cor_verdict_write(&text, verdict, "u");
    json_auto_t *reply = cor_json_parse(text.data, text.len, &(struct cor_error){0});
    ck_assert(cor_is(reply, "admission.k8s.io/v1", "apiVersion"));
    ck_assert(cor_is(reply, "AdmissionReview", "kind"));
    return cor_copy(cor_get(reply, "response"));
}

static json_t *ask(const char *ns, const char *name, const char *subresource)
{
    cor_auto_free char *text = cor_format(
        REQUEST("'namespace':'%s','name':'%s','subResource':'%s'"), ns, name, subresource);
    cor_auto_buf body = {0};
    set_body(&body, text);
    cor_auto(cor_admission_review) admission =
        cor_admission_review_new(&body, &(struct cor_error){0});
    struct cor_webhook_validator validator = {manager, &jars, "home", namespaces};
    cor_auto(cor_verdict) verdict = cor_webhook_verdict_new(&validator, admission);
    return response_new(verdict);
}

#define assert_answer(ns, name, subresource, expected)                                             \
    ({                                                                                             \
        json_auto_t *response = ask(ns, name, subresource);                                        \
        assert_json(response, expected);                                                           \
    })

START_TEST(leader_and_standby_judge_once_they_have_synced)
{
    start(_i);
    assert_answer("shop", "a", "", BLIND);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", DENIED);
    assert_answer("shop", "b", "", ALLOWED);
}
END_TEST

START_TEST(a_new_leader_goes_on_judging_while_it_catches_up)
{
    start(true);
    cor_loop_advance(loop, 0);
    cor_manager_lead(manager);
    assert_answer("shop", "a", "", DENIED);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", DENIED);
}
END_TEST

START_TEST(a_required_kind_that_is_unserved_blinds_it)
{
    cor_fake_server_serve(server, &lid_kind, false);
    start(false);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", BLIND);
}
END_TEST

START_TEST(an_optional_kind_that_is_forbidden_blinds_it)
{
    cor_fake_server_serve(server, &tag_kind, true);
    relay.forbidden = "/tags";
    start(false);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", BLIND);
}
END_TEST

START_TEST(a_watch_that_has_failed_for_a_minute_blinds_it)
{
    start(false);
    cor_loop_advance(loop, 0);
    relay.unreachable = "/";
    relay_cut(&relay);
    cor_loop_advance(loop, 60000);
    assert_answer("shop", "a", "", DENIED);
    cor_loop_advance(loop, 1);
    assert_answer("shop", "a", "", BLIND);

    relay.unreachable = NULL;
    cor_loop_advance(loop, 60000);
    json_auto_t *lid = json_of(
        "{'apiVersion':'test.io/v1','kind':'Lid','metadata':{'namespace':'shop','name':'a'}}");
    cor_fake_server_put(server, lid);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", DENIED);
}
END_TEST

START_TEST(a_fault_discards_a_denial)
{
    start(false);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "tag", BLIND);
}
END_TEST

static const char *const exempt[] = {"kube-system", "kube-public", "kube-node-lease", "home"};

START_TEST(some_namespaces_are_never_judged)
{
    put_jar(exempt[_i]);
    start(false);
    assert_answer(exempt[_i], "a", "", ALLOWED);
    cor_loop_advance(loop, 0);
    assert_answer(exempt[_i], "a", "", ALLOWED);
}
END_TEST

START_TEST(a_namespace_that_is_not_watched_is_not_judged)
{
    namespaces = COR_STRINGS("shop");
    put_jar("elsewhere");
    start(false);
    cor_loop_advance(loop, 0);
    assert_answer("shop", "a", "", DENIED);
    assert_answer("elsewhere", "a", "", ALLOWED);
    cor_manager_free(cor_take(&manager));
}
END_TEST

static const struct {
    const char *body;
    const char *error;
} malformed[] = {
    {"", "not a JSON object"},
    {"[]", "not a JSON object"},
    {HEAD "'request':{'uid':'u'}", "not a JSON object"},
    {HEAD "'request':{'uid':'u'},}", "not a JSON object"},
    {REQUEST("'name':'a'") " x", "not a JSON object"},
    {"{'apiVersion':'admission.k8s.io/v1beta1','kind':'AdmissionReview'}", "not an Admission"},
    {"{'apiVersion':'admission.k8s.io/v1','kind':'Pod'}", "not an AdmissionReview"},
    {HEAD "'response':{}}", "'request' is not"},
    {HEAD "'request':{'uid' 'u'}}", "'request' is not"},
    {HEAD "'request':{}}", "'request.uid'"},
    {HEAD "'request':{'uid':''}}", "'request.uid'"},
    {HEAD "'request':{'uid':7}}", "'request.uid'"},
};

START_TEST(a_malformed_review_is_refused)
{
    struct cor_error err;
    cor_auto_buf body = {0};
    set_body(&body, malformed[_i].body);
    ck_assert_ptr_null(cor_admission_review_new(&body, &err));
    assert_contains(err.message, malformed[_i].error);
}
END_TEST

START_TEST(a_request_is_read_without_its_managed_fields)
{
    cor_auto_buf body = {0};
    set_body(&body, REQUEST("'operation':'UPDATE','namespace':'shop','name':'a',"
                            "'resource':{'group':'apps','resource':'deployments'},"
                            "'object':{'metadata':{'managedFields':[1e999],'name':'a'},'n':2},"
                            "'oldObject':{'n':1}") "\n");
    cor_auto(cor_admission_review) admission =
        cor_admission_review_new(&body, &(struct cor_error){0});
    struct cor_review review = cor_admission_review_open(admission);
    cor_auto_free char *text =
        cor_format("%s %s/%s/%s %s/%s", review.operation, review.group, review.plural,
                   review.subresource, review.key.ns, review.key.name);
    ck_assert_str_eq(text, "UPDATE apps/deployments/ shop/a");
    assert_json(review.object, "{'metadata':{'name':'a'},'n':2}");
    assert_json(review.old_object, "{'n':1}");
}
END_TEST

static bool is_readable(const char *object)
{
    cor_auto_free char *text = cor_format(REQUEST("'object':%s"), object);
    cor_auto_buf body = {0};
    set_body(&body, text);
    cor_auto(cor_admission_review) admission =
        cor_admission_review_new(&body, &(struct cor_error){0});
    ck_assert(admission);
    return cor_admission_review_open(admission).object;
}

static const char *const unreadable[] = {"null", "[]", "{'n':1e400}", "{'a\\u0000':1}"};

START_TEST(an_unreadable_object_is_no_error)
{
    ck_assert(!is_readable(unreadable[_i]));
}
END_TEST

START_TEST(an_object_of_too_many_values_is_unreadable)
{
    cor_auto_buf zeros = {0};
    for (int i = 0; i < 199998; i++)
        cor_buf_add_str(&zeros, "0,");
    cor_auto_free char *most = cor_format("{'a':[%s0]}", zeros.data);
    cor_auto_free char *more = cor_format("{'a':[%s0,0]}", zeros.data);
    ck_assert(is_readable(most));
    ck_assert(!is_readable(more));
}
END_TEST

START_TEST(ten_messages_of_each_sort_are_sent)
{
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    for (char message[] = "a"; *message <= 'k'; ++*message) {
        cor_verdict_deny(verdict, message);
        cor_verdict_warn(verdict, message);
    }
    json_auto_t *response = response_new(verdict);
    ck_assert_str_eq(cor_get_str(response, "status", "message"), "a; b; c; d; e; f; g; h; i; j");
    assert_json(cor_get(response, "warnings"), "['a','b','c','d','e','f','g','h','i','j']");
}
END_TEST

START_TEST(a_warning_is_short_and_printable)
{
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    cor_auto_free char *long_one = cor_format("%255s\u00e9", "");
    cor_verdict_warn(verdict, long_one);
    cor_verdict_warn(verdict, "a\nb\x1b");
    json_auto_t *response = response_new(verdict);
    ck_assert(cor_get_bool(response, false, "allowed"));
    ck_assert_uint_eq(strlen(cor_as_str(cor_at(cor_get(response, "warnings"), 0))), 255);
    ck_assert_str_eq(cor_as_str(cor_at(cor_get(response, "warnings"), 1)), "a\\nb\\x1b");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, leader_and_standby_judge_once_they_have_synced, 0, 2);
    tcase_add_test(tests, a_new_leader_goes_on_judging_while_it_catches_up);
    tcase_add_test(tests, a_required_kind_that_is_unserved_blinds_it);
    tcase_add_test(tests, an_optional_kind_that_is_forbidden_blinds_it);
    tcase_add_test(tests, a_watch_that_has_failed_for_a_minute_blinds_it);
    tcase_add_test(tests, a_fault_discards_a_denial);
    add_table_test(tests, some_namespaces_are_never_judged, exempt);
    tcase_add_test(tests, a_namespace_that_is_not_watched_is_not_judged);
    add_table_test(tests, a_malformed_review_is_refused, malformed);
    tcase_add_test(tests, a_request_is_read_without_its_managed_fields);
    add_table_test(tests, an_unreadable_object_is_no_error, unreadable);
    tcase_add_test(tests, an_object_of_too_many_values_is_unreadable);
    tcase_add_test(tests, ten_messages_of_each_sort_are_sent);
    tcase_add_test(tests, a_warning_is_short_and_printable);
}
