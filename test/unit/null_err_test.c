/* Every public function that takes an `err`, called with NULL where it fails. */
#include "support/test.h"

#include "base/text.h"

#include <coracle/patch.h>
#include <coracle/program.h>
#include <coracle/quantity.h>
#include <coracle/trial.h>

#include <ctype.h>
#include <glob.h>

START_TEST(errors)
{
    ck_assert(!cor_fail(NULL, COR_E_INVALID, "%s", "no"));
    ck_assert(!cor_wrap(NULL, "%s", "no"));
    ck_assert(!cor_blame(NULL, "No"));
}

static const char *const bad_json[] = {"", "{", "{\"a\":[1,x]}", "{\"a\\u0000\":1}", "\"\xff\""};

START_TEST(json)
{
    ck_assert_ptr_null(cor_json_parse(bad_json[_i], strlen(bad_json[_i]), NULL));
}

START_TEST(formats)
{
    json_auto_t *word = json_of("'lots'");
    ck_assert(!cor_quantity_parse(word, &(struct cor_quantity){0}, NULL));

    json_auto_t *selector = json_of("{'matchExpressions':[{'key':'a','operator':'Near'}]}");
    ck_assert_ptr_null(cor_selector_new(selector, NULL));
    ck_assert_ptr_null(cor_selector_parse("a in (", NULL));
}

/* The macro calls cor_template_new_at(). */
START_TEST(templates)
{
    ck_assert_ptr_null(cor_template_new(NULL, "{a: $missing}"));
    ck_assert_ptr_null(cor_template_new(NULL, "{a: ["));
}

START_TEST(patches)
{
    json_auto_t *pod = json_of("{'apiVersion':'v1','kind':'Pod','spec':{'containers':[]}}");
    json_auto_t *patch = json_of("{'spec':{'containers':[{'image':'nameless'}]}}");
    ck_assert_ptr_null(cor_strategic_patched_new(pod, patch, NULL));
    ck_assert(!cor_json_patch_apply(&pod, "remove", "/spec/absent", NULL, NULL));
    ck_assert(!cor_json_patch_apply(&pod, "shuffle", "spec", NULL, NULL));
}

static const struct cor_kind box_kind = COR_KIND("test.io", "v1", "Box", "boxes");
static void (*rule)(const struct cor_view *view, const json_t *box, struct cor_plan *plan);

static bool reconcile(const struct cor_view *view, const json_t *box, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    rule(view, box, plan);
    return true;
}

static const struct cor_controller boxes = {
    .name = "boxes",
    .primary = &(const struct cor_watch){&box_kind, .access = COR_READ},
    .reconcile_object = reconcile,
    .tracks_reads = true,
    .dynamic_access = COR_READ,
};

#define BOX "{apiVersion: test.io/v1, kind: Box, metadata: {name: b}}"

static int failed_wholes, failed_watches;

static void ask(const struct cor_view *view, const json_t *box, struct cor_plan *plan)
{
    (void)plan;
    const struct cor_key absent = {"default", "absent"};
    ck_assert(!cor_view_discover(view, "v9", "Box", &(struct cor_served_kind){0}, NULL));
    ck_assert_ptr_null(cor_view_read(view, &box_kind, absent, NULL));
    ck_assert_ptr_null(cor_view_read_as(view, &box_kind, "test.io/v1", absent, NULL));
    failed_wholes += !cor_view_whole(view, box, NULL);

    for (const char *const *url = COR_STRINGS("nowhere", "http://d/x"); *url; url++) {
        ck_assert_ptr_null(cor_view_http_get(view, (struct cor_http_request){*url}, NULL));
        ck_assert_ptr_null(cor_view_http_get_text(view, (struct cor_http_request){*url}, NULL));
    }

    struct cor_kind_query query = {.group = "", .kind = "Absent"};
    ck_assert_ptr_null(cor_view_find_kind(view, query, NULL));
    query.kind = "Event";
    const struct cor_kind *events = cor_view_find_kind(view, query, NULL);
    failed_watches += events && !cor_view_watch(view, events, NULL);
}

START_TEST(views)
{
    rule = ask;
    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, NULL);
    cor_trial_reply(trial, "GET http://d/x", (struct cor_trial_reply){503});
    ck_assert_str_eq(cor_trial_step(trial, BOX, 0), "");
    ck_assert_int_gt(failed_wholes, 0);
    ck_assert_int_gt(failed_watches, 0);
}

static void fail_group(const struct cor_view *view, const json_t *box, struct cor_plan *plan)
{
    (void)view, (void)box;
    cor_plan_fail(plan, NULL);
}

static void refuse(const struct cor_view *view, const json_t *box, struct cor_plan *plan)
{
    (void)view, (void)box;
    cor_plan_refuse(plan, 0, NULL);
}

START_TEST(plans)
{
    rule = _i ? refuse : fail_group;
    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, NULL);
    ck_assert(cor_trial_put(trial, BOX, NULL));
    ck_assert(!cor_trial_run(trial, 0, NULL));
    assert_contains(cor_trial_step(trial, "", 0), "failed without setting an error");
}

static bool refuse_settings(struct cor_setup *setup, struct cor_error *err)
{
    (void)setup;
    ck_assert_ptr_nonnull(err);
    return false;
}

START_TEST(trials)
{
    struct cor_controller faulty = boxes;
    faulty.configure = refuse_settings;
    ck_assert_ptr_null(cor_trial_new(&faulty, NULL, NULL));
    ck_assert_ptr_null((cor_trial_new)(&faulty, NULL, NULL));
    ck_assert_ptr_null(cor_trial_new_for(COR_VERSION_OF(99, 0, 0), &boxes, NULL, NULL));

    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, NULL);
    for (const char *const *text = COR_STRINGS("[", "{\"a\": }", "kind: Pod"); *text; text++)
        ck_assert(!cor_trial_put(trial, *text, NULL));
}

static char *file_new(const char *path)
{
    cor_auto_buf text = {0};
    ck_assert(cor_buf_add_file(&text, path, SIZE_MAX, NULL));
    return cor_buf_take(&text);
}

/* The name before the parameter list that `at` is in; "" for the type of a callback. */
static char *function_around_new(const char *at)
{
    while (*at != '(')
        at--;
    const char *name = at;
    while (isalnum((unsigned char)name[-1]) || name[-1] == '_')
        name--;
    bool is_type = strncmp(at - strlen("_fn"), "_fn", strlen("_fn")) == 0;
    return cor_format("%.*s", is_type ? 0 : (int)(at - name), name);
}

START_TEST(no_function_is_left_out)
{
    static const char parameter[] = "struct cor_error *err";
    cor_auto_free char *tests = file_new(SOURCE_DIR "/test/unit/null_err_test.c");
    glob_t headers;
    ck_assert_int_eq(glob(SOURCE_DIR "/lib/include/coracle/*.h", 0, NULL, &headers), 0);
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        cor_auto_free char *header = file_new(headers.gl_pathv[i]);
        for (const char *at = header; (at = strstr(at, parameter)); at++) {
            cor_auto_free char *name = function_around_new(at);
            cor_auto_free char *call = cor_format("%s(", name);
            ck_assert_msg(strstr(tests, call), "call %s() with a NULL err in this file", name);
        }
    }
    globfree(&headers);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, errors);
    add_table_test(tests, json, bad_json);
    tcase_add_test(tests, formats);
    tcase_add_test(tests, templates);
    tcase_add_test(tests, patches);
    tcase_add_test(tests, views);
    tcase_add_loop_test(tests, plans, 0, 2);
    tcase_add_test(tests, trials);
    tcase_add_test(tests, no_function_is_left_out);
}
