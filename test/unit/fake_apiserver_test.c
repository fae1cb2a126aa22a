#include "support/test.h"

#include "fake/apiserver.h"
#include "fake/storage.h"

#include "builtin/kinds.h"

#define NOTES "/apis/example.com/v2/namespaces/shop/notes"
#define ALL_NOTES "/apis/example.com/v2/notes"

static const struct cor_kind note_kind = {
    .group = "example.com",
    .name = "Note",
    .plural = "notes",
    .versions = COR_STRINGS("v2", "v1"),
    .has_status = true,
};

struct call {
    struct cor_transfer *transfer; /* NULL once it is done */
    struct cor_buf text;
    int status;
    enum cor_code code;
    bool refuses_data;
};

static struct cor_loop *loop;
static struct cor_fake_server *server;
static struct call watch;
static json_t *reply; /* to the latest ask() */
static const char *accept;
static const char *content_type;

static void set_up(void)
{
    loop = cor_loop_simulated_new(1, 0);
    server = cor_fake_server_new(loop);
    cor_fake_server_serve(server, &note_kind, true);
    accept = NULL;
    content_type = "application/merge-patch+json";
}

static void end_call(struct call *call)
{
    struct cor_transport *transport = cor_fake_server_transport(server);
    if (call->transfer)
        transport->cancel(transport, call->transfer);
    cor_buf_release(&call->text);
    *call = (struct call){0};
}

static void tear_down(void)
{
    end_call(&watch);
    json_decref(cor_take(&reply));
    cor_fake_server_free(server);
    cor_loop_free(loop);
}

static bool on_data(void *arg, const char *data, size_t len)
{
    struct call *call = arg;
    cor_buf_add(&call->text, data, len);
    return !call->refuses_data;
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct call *call = arg;
    cor_buf_add(&call->text, response->body, response->body_len);
    call->transfer = NULL;
    call->status = response->status;
    call->code = response->error.code;
}

static void perform(struct call *call, struct cor_request request)
{
    struct cor_transport *transport = cor_fake_server_transport(server);
    request.accept = accept;
    request.on_done = on_done;
    request.arg = call;
    call->transfer = transport->start(transport, &request);
    ck_assert_int_eq(call->status, 0);
    cor_loop_advance(loop, 0);
}

/* Returns the status and sets `reply`, to NULL if that is not JSON. */
static int ask(const char *method, const char *target, const char *body)
{
    json_auto_t *json = body ? json_of(body) : NULL;
    cor_auto_buf text = {0};
    if (json)
        cor_json_write(&text, json);

    __attribute__((cleanup(end_call))) struct call call = {0};
    perform(&call, (struct cor_request){.method = method,
                                        .target = target,
                                        .content_type = content_type,
                                        .body = text.data,
                                        .body_len = text.len});
    json_decref(reply);
    reply = cor_json_parse(cor_buf_str(&call.text), call.text.len, &(struct cor_error){0});
    return call.status;
}

static void start_watch(const char *target)
{
    end_call(&watch);
    perform(&watch, (struct cor_request){.method = "GET", .target = target, .on_data = on_data});
}

/* Checks what the watch got since the last check, as "TYPE name@version ...". */
static void assert_events(const char *expected)
{
    cor_auto_buf seen = {0};
    cor_loop_advance(loop, 0);
    cor_auto_free char *lines = cor_buf_take(&watch.text);
    for (char *rest = lines, *line; (line = strtok_r(rest, "\n", &rest));) {
        json_auto_t *event = json_of(line);
        const json_t *object = cor_get(event, "object");
        cor_buf_separate(&seen, " ");
        cor_buf_printf(&seen, "%s %s@%s", cor_get_str(event, "type"), cor_name(object),
                       cor_resource_version(object));
    }
    ck_assert_str_eq(cor_buf_str(&seen), expected);
}

static void assert_items(const char *expected)
{
    cor_auto_buf names = {0};
    cor_each (item, cor_get(reply, "items")) {
        cor_buf_separate(&names, " ");
        cor_buf_add_str(&names, cor_name(item));
    }
    ck_assert_str_eq(cor_buf_str(&names), expected);
}

/* An empty server is at version 1, so the first note gets 2. */
static void put_note(const char *ns, const char *name, const char *colour)
{
    json_auto_t *note = json_of("{'apiVersion':'example.com/v1','kind':'Note','spec':{'n':1}}");
    cor_set_str(note, ns, "metadata", "namespace");
    cor_set_str(note, name, "metadata", "name");
    cor_set_label(note, "colour", colour);
    cor_fake_server_put(server, note);
}

START_TEST(discovery_lists_every_version_of_what_is_served)
{
    ck_assert_int_eq(ask("GET", "/apis", NULL), 200);
    const json_t *group = cor_at(cor_get(reply, "items"), 0);
    ck_assert_str_eq(cor_name(group), "example.com");
    ck_assert_uint_eq(cor_len(cor_get(group, "versions")), 2);
    assert_json(cor_get(cor_find(cor_get(group, "versions"), "version", "v1"), "resources"),
                "[{'resource':'notes','scope':'Namespaced','responseKind':{'kind':'Note'},"
                "'verbs':['create','delete','get','list','patch','watch'],"
                "'subresources':[{'subresource':'status','verbs':['get','patch']}]}]");

    ask("GET", "/api", NULL);
    const json_t *core = cor_at(cor_get(cor_at(cor_get(reply, "items"), 0), "versions"), 0);
    ck_assert_ptr_nonnull(cor_find(cor_get(core, "resources"), "resource", "events"));
}
END_TEST

START_TEST(an_unserved_kind_ends_its_watches_and_keeps_its_objects)
{
    put_note("shop", "a", "red");
    start_watch(ALL_NOTES "?watch=true");

    cor_fake_server_serve(server, &note_kind, false);
    ck_assert_int_eq(ask("GET", NOTES, NULL), 404);
    ck_assert_ptr_null(reply);
    ck_assert_int_eq(watch.status, 200);

    cor_fake_server_serve(server, &note_kind, true);
    ck_assert_int_eq(ask("GET", NOTES "/a", NULL), 200);
}
END_TEST

static const struct {
    const char *target;
    const char *names;
} lists[] = {
    {ALL_NOTES, "c a b"},
    {NOTES, "a b"},
    {ALL_NOTES "?labelSelector=colour%20in%20%28red%29", "c a"},
    {ALL_NOTES "?limit=500&fieldSelector=metadata.name%3Db", "b"},
    {ALL_NOTES "?fieldSelector=metadata.name%3D%3Db,metadata.name!%3Da", "b"},
    {ALL_NOTES "?fieldSelector=metadata.name%3Db,metadata.name!%3Db", ""},
    {"/apis/example.com/v1/namespaces/none/notes", ""},
};

START_TEST(a_list_is_filtered_and_sorted)
{
    put_note("shop", "b", "blue");
    put_note("shop", "a", "red");
    put_note("bar", "c", "red");

    ck_assert_int_eq(ask("GET", lists[_i].target, NULL), 200);
    assert_items(lists[_i].names);
    ck_assert_str_eq(cor_resource_version(reply), "4");
}
END_TEST

START_TEST(pages_come_from_one_snapshot)
{
    put_note("shop", "a", "red");
    put_note("shop", "b", "red");
    put_note("shop", "d", "red");
    ask("GET", NOTES "?limit=2", NULL);
    assert_items("a b");
    cor_auto_free char *next =
        cor_format(NOTES "?limit=2&continue=%s", cor_get_str(reply, "metadata", "continue"));

    put_note("shop", "c", "red");

    ask("GET", next, NULL);
    assert_items("d");
    assert_json(cor_get(reply, "metadata"), "{'resourceVersion':'4'}");
    ck_assert_int_eq(ask("GET", next, NULL), 410);
}
END_TEST

START_TEST(items_of_a_built_in_kind_do_not_name_it)
{
    cor_fake_server_serve(server, &kind_deployment, true);
    ask("POST", "/apis/apps/v1/namespaces/shop/deployments", "{'metadata':{'name':'a'}}");

    ask("GET", "/apis/apps/v1/deployments", NULL);

    assert_items("a");
    ck_assert_str_eq(cor_kind_name(reply), "DeploymentList");
    ck_assert_str_eq(cor_kind_name(cor_at(cor_get(reply, "items"), 0)), "");
}
END_TEST

START_TEST(metadata_is_sent_alone_when_asked_for)
{
    put_note("shop", "a", "red");

    accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
    ask("GET", NOTES, NULL);
    accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    start_watch(NOTES "?watch=true");

    assert_items("a");
    ck_assert_str_eq(cor_kind_name(reply), "PartialObjectMetadataList");
    ck_assert(!cor_has(cor_at(cor_get(reply, "items"), 0), "spec"));
    assert_contains(watch.text.data, "\"PartialObjectMetadata\"");
    ck_assert_ptr_null(strstr(watch.text.data, "spec"));
}
END_TEST

START_TEST(a_watch_replays_history_and_follows_its_selector)
{
    put_note("shop", "a", "red");
    put_note("shop", "b", "red");
    put_note("shop", "c", "blue");
    start_watch(NOTES "?watch=true&resourceVersion=2&labelSelector=colour%3Dred");
    assert_events("ADDED b@3");

    put_note("shop", "a", "blue");
    put_note("shop", "c", "red");
    put_note("bar", "elsewhere", "red");
    ask("PATCH", NOTES "/c", "{'spec':{'n':2}}");
    ask("DELETE", NOTES "/b", NULL);

    assert_contains(watch.text.data, "\"colour\":\"red\"},\"name\":\"a\"");
    assert_events("DELETED a@5 ADDED c@6 MODIFIED c@8 DELETED b@9");
}
END_TEST

START_TEST(a_watch_from_a_forgotten_version_gets_an_error_event)
{
    for (int i = 0; i < COR_STORAGE_HISTORY + 1; i++)
        put_note("shop", "a", i % 2 ? "red" : "blue");

    start_watch(NOTES "?watch=true&resourceVersion=2");
    ck_assert_ptr_nonnull(watch.transfer);

    start_watch(NOTES "?watch=true&resourceVersion=1");
    ck_assert_int_eq(watch.status, 200);
    assert_contains(watch.text.data, "\"code\":410");
    assert_events("ERROR @");
}
END_TEST

START_TEST(a_watch_ends_on_time_with_a_bookmark)
{
    start_watch(NOTES "?watch=true&resourceVersion=1&timeoutSeconds=30&allowWatchBookmarks=true");
    put_note("bar", "elsewhere", "red");

    cor_loop_advance(loop, 29999);
    ck_assert_ptr_nonnull(watch.transfer);
    cor_loop_advance(loop, 1);

    ck_assert_int_eq(watch.status, 200);
    ck_assert_int_eq(watch.code, COR_OK);
    assert_events("BOOKMARK @2");
}
END_TEST

START_TEST(a_watch_is_broken_off_by_its_receiver_or_its_timeout)
{
    start_watch(NOTES "?watch=true");
    watch.refuses_data = true;
    put_note("shop", "a", "red");
    cor_loop_advance(loop, 0);
    ck_assert_int_eq(watch.code, COR_E_UNAVAILABLE);

    start_watch(NOTES "?watch=true&timeoutSeconds=300");
    cor_loop_advance(loop, 65000);
    ck_assert_int_eq(watch.code, COR_E_UNAVAILABLE);
}
END_TEST

START_TEST(a_create_sets_the_system_fields_and_ignores_status)
{
    const char *body = "{'metadata':{'name':'a','uid':'mine'},'status':{'ok':true}}";
    ck_assert_int_eq(ask("POST", NOTES, body), 201);
    json_auto_t *first = cor_take(&reply);
    ck_assert_uint_eq(strlen(cor_uid(first)), 36);

    ask("DELETE", NOTES "/a", NULL);
    ask("POST", NOTES, body);

    ck_assert_str_ne(cor_uid(reply), cor_uid(first));
    cor_unset(reply, "metadata", "uid");
    assert_json(reply, "{'apiVersion':'example.com/v2','kind':'Note','metadata':{'name':'a',"
                       "'namespace':'shop','generation':1,'resourceVersion':'4',"
                       "'creationTimestamp':'1970-01-01T00:00:00Z'}}");
}
END_TEST

static const struct {
    const char *method;
    const char *target;
    const char *body;
    int status;
    const char *reason;
} refusals[] = {
    {"GET", NOTES "/b", NULL, 404, "NotFound"},
    {"GET", NOTES "?labelSelector=%28", NULL, 400, "BadRequest"},
    {"GET", NOTES "?fieldSelector=spec.n%3D1", NULL, 400, "BadRequest"},
    {"POST", NOTES, "{'metadata':{'name':'a'}}", 409, "AlreadyExists"},
    {"POST", NOTES, "{'metadata':{'name':'b','namespace':'bar'}}", 400, "BadRequest"},
    {"POST", NOTES, "{}", 422, "Invalid"},
    {"POST", NOTES, "[]", 400, "BadRequest"},
    {"PUT", NOTES "/a", "{}", 405, "MethodNotAllowed"},
    {"PATCH", NOTES "/b", "{}", 404, "NotFound"},
    {"PATCH", NOTES "/a", "{'metadata':{'resourceVersion':'1'},'spec':null}", 409, "Conflict"},
    {"PATCH", NOTES "/a", "{'metadata':{'uid':'other'},'spec':null}", 422, "Invalid"},
    {"PATCH", NOTES "/a/status", "{'metadata':{'resourceVersion':'1'},'status':1}", 409,
     "Conflict"},
    {"DELETE", NOTES "/a", "{'preconditions':{'uid':'other'}}", 409, "Conflict"},
    {"DELETE", NOTES "/a", "{'preconditions':{'resourceVersion':'1'}}", 409, "Conflict"},
    {"DELETE", NOTES "/b", NULL, 404, "NotFound"},
    {"DELETE", NOTES, NULL, 405, "MethodNotAllowed"},
};

START_TEST(a_refusal_is_a_status_and_changes_nothing)
{
    put_note("shop", "a", "red");
    start_watch(ALL_NOTES "?watch=true&resourceVersion=2");

    int status = ask(refusals[_i].method, refusals[_i].target, refusals[_i].body);

    ck_assert_int_eq(status, refusals[_i].status);
    ck_assert_int_eq(cor_get_int(reply, 0, "code"), status);
    ck_assert_str_eq(cor_get_str(reply, "reason"), refusals[_i].reason);
    assert_events("");
}
END_TEST

START_TEST(spec_and_status_each_have_their_own_path)
{
    put_note("shop", "a", "red");

    ask("PATCH", NOTES "/a", "{'spec':{'n':2},'status':{'n':2}}");
    ck_assert(!cor_has(reply, "status"));
    ask("PATCH", NOTES "/a/status", "{'spec':{'n':3},'status':{'n':3}}");

    assert_json(cor_get(reply, "spec"), "{'n':2}");
    assert_json(cor_get(reply, "status"), "{'n':3}");
    ck_assert_int_eq(cor_generation(reply), 2);
}
END_TEST

START_TEST(a_patch_that_changes_nothing_keeps_both_versions)
{
    put_note("shop", "a", "red");

    ask("PATCH", NOTES "/a", "{'apiVersion':'example.com/v2','spec':{'n':1}}");

    json_auto_t *objects = cor_fake_server_objects_new(server);
    ck_assert_str_eq(cor_resource_version(reply), "2");
    ck_assert(cor_is(reply, "example.com/v2", "apiVersion"));
    ck_assert(cor_is(cor_at(objects, 0), "example.com/v1", "apiVersion"));
}
END_TEST

START_TEST(finalizers_hold_an_object_until_the_last_one_goes)
{
    ask("POST", NOTES, "{'metadata':{'name':'a','finalizers':['x']}}");
    start_watch(NOTES "?watch=true&resourceVersion=2");

    ask("DELETE", NOTES "/a", "{'propagationPolicy':'Foreground'}");
    ck_assert(cor_is_deleting(reply));
    ck_assert_int_eq(ask("PATCH", NOTES "/a", "{'metadata':{'finalizers':['x','y']}}"), 422);
    ck_assert_int_eq(ask("PATCH", NOTES "/a", "{'metadata':{'finalizers':null}}"), 200);

    ck_assert_str_eq(cor_resource_version(reply), "3");
    assert_events("MODIFIED a@3 DELETED a@4");
}
END_TEST

START_TEST(putting_another_uid_replaces_the_object)
{
    put_note("shop", "a", "red");
    json_auto_t *before = cor_fake_server_objects_new(server);
    json_auto_t *other = cor_copy(cor_at(before, 0));
    cor_set_str(other, "other", "metadata", "uid");
    start_watch(NOTES "?watch=true&resourceVersion=2");

    cor_fake_server_put(server, other);
    cor_fake_server_remove(server, other);

    assert_events("DELETED a@3 ADDED a@4 DELETED a@5");
    ck_assert_str_eq(cor_resource_version(cor_at(before, 0)), "2");
}
END_TEST

static int forbid_deletes(void *seen, const struct cor_fake_server_write *write,
                          const char **message)
{
    cor_buf_printf(seen, "%s %s%s;", write->verb, write->key.name, write->stored ? "" : " (new)");
    *message = "no deletes";
    return cor_str_equal(write->verb, "delete") ? 403 : 0;
}

START_TEST(admission_sees_each_write_and_may_refuse_it)
{
    cor_auto_buf seen = {0};
    cor_fake_server_on_write(server, forbid_deletes, &seen);

    ask("POST", NOTES, "{'metadata':{'name':'a'}}");
    ask("PATCH", NOTES "/a", "{}");
    ask("PATCH", NOTES "/a/status", "{}");
    ck_assert_int_eq(ask("DELETE", NOTES "/a", NULL), 403);

    ck_assert(cor_is(reply, "no deletes", "message"));
    ck_assert_str_eq(seen.data, "create a (new);update a;status a;delete a;");
    ck_assert_int_eq(ask("GET", NOTES "/a", NULL), 200);
}
END_TEST

START_TEST(no_watch_resumes_after_a_compaction)
{
    ask("POST", NOTES, "{'metadata':{'name':'a'}}");
    cor_storage_compact(cor_fake_server_storage(server));

    start_watch(NOTES "?watch=true&resourceVersion=2");
    assert_events("ERROR @");
    start_watch(NOTES "?watch=true&resourceVersion=3");
    assert_events("");
}
END_TEST

/* Server-side apply. */

/* `query` begins with the manager. `metadata` is the members besides the name. */
static int apply(const char *query, const char *metadata, const char *spec)
{
    cor_auto_free char *target = cor_format(NOTES "/a?fieldManager=%s", query);
    cor_auto_free char *body =
        cor_format("{'metadata':{'name':'a'%s%s},'spec':%s}", *metadata ? "," : "", metadata, spec);
    content_type = "application/apply-patch+yaml";
    int status = ask("PATCH", target, body);
    content_type = "application/merge-patch+json";
    return status;
}

static void assert_managers(const char *expected)
{
    cor_auto_buf seen = {0};
    cor_each (entry, cor_get(reply, "metadata", "managedFields")) {
        cor_buf_separate(&seen, ", ");
        cor_buf_printf(&seen, "%s %s", cor_get_str(entry, "manager"),
                       cor_get_str(entry, "operation"));
    }
    ck_assert_str_eq(cor_buf_str(&seen), expected);
}

START_TEST(an_apply_creates_and_is_stored_only_if_it_changes_something)
{
    ck_assert_int_eq(apply("one", "'finalizers':['f']", "{'a':1,'list':[1]}"), 201);
    assert_json(cor_get(cor_at(cor_get(reply, "metadata", "managedFields"), 0), "fieldsV1"),
                "{'f:metadata':{'f:finalizers':{'v:\\'f\\'':{}}},'f:spec':{'f:a':{},'f:list':{}}}");

    cor_loop_advance(loop, 5000);
    ck_assert_int_eq(apply("one", "'finalizers':['f']", "{'a':1,'list':[1]}"), 200);
    ck_assert_str_eq(cor_resource_version(reply), "2");

    apply("one", "", "{'a':2}");
    const json_t *entry = cor_at(cor_get(reply, "metadata", "managedFields"), 0);
    ck_assert_str_eq(cor_get_str(entry, "time"), "1970-01-01T00:00:05Z");
}
END_TEST

START_TEST(an_apply_has_preconditions)
{
    ck_assert_int_eq(apply("one", "'uid':'gone'", "{}"), 409);
    ck_assert_int_eq(apply("one", "'resourceVersion':'1'", "{}"), 201);
    ck_assert_int_eq(apply("one", "'resourceVersion':'1'", "{}"), 409);
    ck_assert(!cor_has(reply, "details", "causes"));
    ck_assert_int_eq(apply("one", "'uid':'other'", "{}"), 422);
    ck_assert_int_eq(apply("", "", "{}"), 422);
    ck_assert_int_eq(apply("one", "'resourceVersion':'2'", "{'a':1}"), 200);
}
END_TEST

START_TEST(an_apply_removes_what_only_its_manager_had_set)
{
    apply("one", "'labels':{'l':'v'}", "{'own':{'a':1},'shared':1}");
    apply("two", "", "{'shared':1}");
    ask("PATCH", NOTES "/a?fieldManager=three", "{'spec':{'added':1}}");

    ck_assert_int_eq(apply("one", "", "{'new':1}"), 200);
    assert_json(cor_get(reply, "spec"), "{'shared':1,'added':1,'new':1}");
    ck_assert(!cor_labels(reply));
    assert_managers("one Apply, two Apply, three Update");
}
END_TEST

START_TEST(an_apply_merges_a_list_that_has_a_key)
{
    apply("one", "'ownerReferences':[{'uid':'1','name':'x'}]", "{'list':[1]}");
    apply("two", "'ownerReferences':[{'uid':'2'}]", "{}");
    ck_assert_uint_eq(cor_len(cor_get(reply, "metadata", "ownerReferences")), 2);

    apply("one", "", "{'list':[2]}");
    assert_json(cor_get(reply, "metadata", "ownerReferences"), "[{'uid':'2'}]");
    assert_json(cor_get(reply, "spec"), "{'list':[2]}");
}
END_TEST

START_TEST(only_force_takes_a_field_from_another_manager)
{
    apply("one", "", "{'a':1,'b':1}");
    ask("PATCH", NOTES "/a?fieldManager=editor", "{'spec':{'a':2}}");

    ck_assert_int_eq(apply("one", "", "{'a':1,'b':2}"), 409);
    ck_assert(cor_find(cor_get(reply, "details", "causes"), "reason", "FieldManagerConflict"));
    ck_assert_str_eq(cor_get_str(reply, "message"),
                     "Apply failed with 1 conflict: conflict with \"editor\": .spec.a");

    ck_assert_int_eq(apply("one&force=true", "", "{'a':1,'b':2}"), 200);
    assert_json(cor_get(reply, "spec"), "{'a':1,'b':2}");
    assert_managers("one Apply");
}
END_TEST

START_TEST(the_programs_own_writes_leave_no_managers)
{
    ask("POST", NOTES "?fieldManager=coracle", "{'metadata':{'name':'a'},'spec':{'a':1}}");
    ask("PATCH", NOTES "/a?fieldManager=coracle", "{'spec':{'b':1}}");
    assert_managers("");

    ck_assert_int_eq(apply("one", "", "{'a':2}"), 409);
    ck_assert_int_eq(apply("one", "", "{'c':1}"), 200);
    assert_managers("before-first-apply Update, one Apply");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, discovery_lists_every_version_of_what_is_served);
    tcase_add_test(tests, an_unserved_kind_ends_its_watches_and_keeps_its_objects);
    add_table_test(tests, a_list_is_filtered_and_sorted, lists);
    tcase_add_test(tests, pages_come_from_one_snapshot);
    tcase_add_test(tests, items_of_a_built_in_kind_do_not_name_it);
    tcase_add_test(tests, metadata_is_sent_alone_when_asked_for);
    tcase_add_test(tests, a_watch_replays_history_and_follows_its_selector);
    tcase_add_test(tests, a_watch_from_a_forgotten_version_gets_an_error_event);
    tcase_add_test(tests, a_watch_ends_on_time_with_a_bookmark);
    tcase_add_test(tests, a_watch_is_broken_off_by_its_receiver_or_its_timeout);
    tcase_add_test(tests, a_create_sets_the_system_fields_and_ignores_status);
    add_table_test(tests, a_refusal_is_a_status_and_changes_nothing, refusals);
    tcase_add_test(tests, spec_and_status_each_have_their_own_path);
    tcase_add_test(tests, a_patch_that_changes_nothing_keeps_both_versions);
    tcase_add_test(tests, finalizers_hold_an_object_until_the_last_one_goes);
    tcase_add_test(tests, putting_another_uid_replaces_the_object);
    tcase_add_test(tests, admission_sees_each_write_and_may_refuse_it);
    tcase_add_test(tests, no_watch_resumes_after_a_compaction);
    tcase_add_test(tests, an_apply_creates_and_is_stored_only_if_it_changes_something);
    tcase_add_test(tests, an_apply_has_preconditions);
    tcase_add_test(tests, an_apply_removes_what_only_its_manager_had_set);
    tcase_add_test(tests, an_apply_merges_a_list_that_has_a_key);
    tcase_add_test(tests, only_force_takes_a_field_from_another_manager);
    tcase_add_test(tests, the_programs_own_writes_leave_no_managers);
}
