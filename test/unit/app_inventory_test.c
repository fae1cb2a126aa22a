#include "support/paths.h"
#include "support/test.h"

#include "base/text.h"
#include "controller/snapshot.h"
#include "fake/apiserver.h"
#include "json/yaml.h"

#include "shared/apps/apps.h"

static json_t *documents;

static void put(struct cor_fake_server *server, const json_t *fixture, const json_t *changes,
                size_t at)
{
    json_auto_t *object = cor_copy(fixture);
    cor_auto_free char *name = cor_format("o%zu", at);
    if (!*cor_name(object))
        cor_set_str(object, name, "metadata", "name");
    cor_set_str(object, "shop", "metadata", "namespace");
    cor_set_label(object, LABEL_SERVICE_ID, "web");
    cor_set_label(object, LABEL_CREATOR, RAINBOND);
    cor_each_member (path, value, changes)
        path_set(object, path, value);
    cor_fake_server_put(server, object);
}

static void expect(const char *name, const json_t *record, const json_t *paths)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, record);
    cor_each_member (path, value, paths)
        ck_assert_msg(cor_equal(value, path_get(record, path)), "%s: '%s' is wrong in %s", name,
                      path, text.data);
}

static void check_case(const char *name, const json_t *test)
{
    cor_auto(cor_loop) loop = cor_loop_simulated_new(1, 0);
    cor_auto(cor_fake_server) server = cor_fake_server_new(loop);
    for (const struct cor_watch *const *watch = app_inventory_watches; *watch; watch++)
        cor_fake_server_serve(server, (*watch)->kind, true);
    cor_each (given, cor_get(test, "given")) {
        cor_each_member (fixture, changes, given)
            put(server, cor_get(cor_at(documents, 0), "fixtures", fixture), changes,
                cor_index_of(given));
    }

    struct cor_error err;
    struct cor_snapshot_options options = {.watches = app_inventory_watches};
    cor_auto(cor_client) client = cor_client_new(loop, cor_fake_server_transport(server));
    cor_auto(cor_snapshot) survey = cor_snapshot_new(loop, client, &options, &err);
    ck_assert_msg(survey, "%s", err.message);

    const struct cor_view *view = cor_snapshot_view(survey);
    json_auto_t *app = app_inventory_details_new(view, (struct cor_key){"shop", "web"});
    json_auto_t *tenants = app_inventory_tenants_new(view);
    expect(name, app, cor_get(test, "app"));
    expect(name, cor_at(tenants, 0), cor_get(test, "tenant"));
}

START_TEST(objects_give_the_expected_records)
{
    struct cor_error err;
    const char *path = SOURCE_DIR "/test/unit/cases/inventory/inventory.yaml";
    cor_auto_buf text = {0};
    ck_assert_msg(cor_buf_add_file(&text, path, 1 << 20, &err), "%s", err.message);
    documents = cor_documents_new(text.data, text.len, path, &err);
    ck_assert_msg(documents, "%s", err.message);

    const json_t *cases = cor_get(cor_at(documents, 0), "cases");
    ck_assert_uint_gt(cor_len(cases), 0);
    cor_each_member (name, test, cases)
        check_case(name, test);
    json_decref(documents);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, objects_give_the_expected_records);
}
