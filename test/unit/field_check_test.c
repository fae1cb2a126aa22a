/* Reads of fields that a watch does not declare. */
#include "support/test.h"

#include <coracle/program.h>
#include <coracle/trial.h>

#include <stdio.h>
#include <unistd.h>

static const struct cor_kind box_kind =
    COR_KIND("test.io", "v1", "Box", "boxes", .has_status = true);

#define BOX(rest) "{apiVersion: test.io/v1, kind: Box, metadata: {name: b, uid: u" rest "}\n---\n"
#define BARE_BOX BOX("}")
#define FULL_BOX                                                                                   \
    BOX(", annotations: {a.io/b: c}}, spec: {size: 1, hidden: 2, lid: {x: 1, y: 2},"               \
        " items: [{name: a, price: 1}]}")
#define SECRET(name)                                                                               \
    "{apiVersion: v1, kind: Secret, type: Opaque, data: {key: c2VjcmV0}, metadata: {name: " name   \
    ", labels: {}, annotations: {},"                                                               \
    " ownerReferences: [{apiVersion: test.io/v1, kind: Box, name: b, uid: u, controller: true}]}}" \
    "\n---\n"

static const struct cor_key secret_key = {"default", "s"};

typedef void read_fn(const struct cor_view *view, const json_t *object);
static read_fn *in_reconcile, *in_report, *in_map;

static bool reconcile(const struct cor_view *view, const json_t *box, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)err;
    if (in_reconcile)
        in_reconcile(view, box);

    /* With a write, the report comes in a later turn of the loop, and has another view. */
    json_auto_t *child = cor_child_new(box, &cor_kind_config_map, "child");
    cor_set_str(child, "unseen", "data", "key");
    cor_plan_ensure(plan, child);
    return true;
}

static void report(const struct cor_view *view, const json_t *box, struct cor_plan *plan)
{
    if (in_report && cor_view_outcome(view, 0))
        in_report(view, box);
    cor_plan_set_condition(plan, (struct cor_condition){"Ready", "True"});
}

static void map(const struct cor_view *view, const json_t *secret, struct cor_wakeups *wakeups)
{
    (void)wakeups;
    if (in_map)
        in_map(view, secret);
}

static const struct cor_controller boxes = {
    .name = "boxes",
    .primary = &(const struct cor_watch){&box_kind, .access = COR_UPDATE_STATUS,
                                         .fields = COR_STRINGS("status", "spec.size", "spec.lid",
                                                               "!spec.lid.y", "spec.items.name")},
    .watches = COR_WATCHES(COR_OWNS(&cor_kind_config_map, "immutable"),
                           &(const struct cor_watch){
                               &cor_kind_secret, .access = COR_READ, .is_owned = true, .map = map,
                               .fields = COR_STRINGS("type", "metadata.annotations[a.io/seen]"),
                               .indexes = COR_INDEXES(&cor_index_namespace)}),
    .reconcile_object = reconcile,
    .report = report,
};

#define READ(name, expression)                                                                     \
    static void name(const struct cor_view *view, const json_t *o)                                 \
    {                                                                                              \
        (void)view, (void)o, (void)(expression);                                                   \
    }

static const json_t *secret_in(const struct cor_view *view)
{
    return cor_view_get(view, &cor_kind_secret, secret_key);
}

static void read_data(void *arg, const json_t *secret)
{
    (void)arg;
    cor_get(secret, "data");
}

static void read_type(void *arg, const json_t *secret)
{
    (void)arg;
    cor_get(secret, "type");
}

static void in_a_scope(const struct cor_view *view, const json_t *box)
{
    (void)box;
    cor_auto(cor_view) scope = cor_view_scope_new(view);
    read_data(NULL, secret_in(scope));
}

READ(by_path, cor_get_int(o, 0, "spec", "hidden"))
READ(from_a_part, cor_get(cor_get(o, "spec"), "hidden"))
READ(from_an_element, cor_get(cor_at(cor_get(o, "spec", "items"), 0), "price"))
READ(by_search, cor_find(cor_get(o, "spec", "items"), "price", "1"))
READ(an_exception, cor_get(cor_get(o, "spec", "lid"), "y"))
READ(an_annotation, cor_annotation(o, "a.io/b"))
READ(all_annotations, cor_annotations(o))
READ(the_generation, cor_generation(o))
READ(a_condition, cor_condition_of(secret_in(view), "Ready"))
READ(an_odd_key, cor_get(o, "spec", "a]b"))
READ(looked_up, cor_get_str(secret_in(view), "data", "key"))
READ(listed, cor_get(cor_at(cor_view_owned(view, &cor_kind_secret, o), 1), "data"))
READ(visited,
     cor_view_visit(view, &cor_kind_secret, &cor_index_namespace, "default", "", read_data, NULL))
READ(own_data, cor_get(o, "data"))
READ(beyond_a_visit, cor_view_visit_owned(view, &cor_kind_secret, o, NULL, read_type, NULL))

static const struct {
    read_fn **place;
    read_fn *read;
    const char *box;
    const char *kind;
    const char *field;
} mistakes[] = {
    {&in_reconcile, by_path, FULL_BOX, "Box", "spec.hidden"},
    {&in_reconcile, by_path, BARE_BOX, "Box", "spec.hidden"},
    {&in_reconcile, from_a_part, FULL_BOX, "Box", "spec.hidden"},
    {&in_reconcile, from_a_part, BOX("}, spec: {}"), "Box", "spec.hidden"},
    {&in_reconcile, from_an_element, FULL_BOX, "Box", "spec.items.price"},
    {&in_reconcile, by_search, BOX("}, spec: {items: []}"), "Box", "spec.items.price"},
    {&in_reconcile, an_exception, FULL_BOX, "Box", "spec.lid.y"},
    {&in_reconcile, an_annotation, BARE_BOX, "Box", "metadata.annotations[a.io/b]"},
    {&in_reconcile, all_annotations, FULL_BOX, "Box", "metadata.annotations"},
    {&in_reconcile, the_generation, BARE_BOX, "Box", "metadata.generation"},
    {&in_reconcile, a_condition, BARE_BOX, "Secret", "status.conditions.type"},
    {&in_reconcile, an_odd_key, BARE_BOX, "Box", "spec"},
    {&in_reconcile, looked_up, BARE_BOX, "Secret", "data.key"},
    {&in_reconcile, listed, BARE_BOX, "Secret", "data"},
    {&in_reconcile, visited, BARE_BOX, "Secret", "data"},
    {&in_reconcile, in_a_scope, BARE_BOX, "Secret", "data"},
    {&in_report, from_a_part, FULL_BOX, "Box", "spec.hidden"},
    {&in_report, looked_up, BARE_BOX, "Secret", "data.key"},
    {&in_map, own_data, BARE_BOX, "Secret", "data"},
    {&in_map, looked_up, BARE_BOX, "Secret", "data.key"},
};

static bool run(struct cor_trial *trial, const char *box, struct cor_error *err)
{
    ck_assert(cor_trial_put(trial, box, err) && cor_trial_put(trial, SECRET("s") SECRET("t"), err));
    return cor_trial_run(trial, 0, err);
}

START_TEST(a_trial_names_the_kind_and_the_field)
{
    *mistakes[_i].place = mistakes[_i].read;
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, &err);
    ck_assert(!run(trial, mistakes[_i].box, &err));

    cor_auto_free char *want =
        cor_format("controller 'boxes' reads the undeclared field \"%s\" of kind '%s': add it to "
                   "the 'fields' of that watch",
                   mistakes[_i].field, mistakes[_i].kind);
    ck_assert_str_eq(err.message, want);
    ck_assert_int_eq(err.code, COR_E_BUG);
    ck_assert_msg(cor_trial_run(trial, 0, &err), "the next run reads nothing: %s", err.message);
}

START_TEST(a_visit_has_only_the_fields_that_it_asks_for)
{
    in_reconcile = beyond_a_visit;
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, &err);
    ck_assert(!run(trial, BARE_BOX, &err));
    assert_contains(err.message,
                    "\"type\" of kind 'Secret': add it to the 'fields' of cor_view_vi");
}

static void read_what_is_allowed(const struct cor_view *view, const json_t *box)
{
    json_decref(cor_controller_ref_new(box));
    json_auto_t *copy = cor_copy(box);
    cor_get(copy, "spec", "hidden");
    cor_get(box);
    cor_get(box, "spec", NULL);
    cor_get(box, "apiVersion");
    cor_get(box, "metadata", "name");
    cor_get(box, "metadata", "labels", "any");
    cor_get(box, "spec", "size", "below");
    cor_get(cor_get(box, "spec", "lid"), "x");
    cor_find(cor_get(box, "spec", "items"), "name", "a");
    cor_condition_of(box, "Ready");
    cor_is_unreadable(box);
    cor_get(cor_view_read(view, &cor_kind_secret, secret_key, NULL), "data", "key");
    cor_view_visit_owned(view, &cor_kind_secret, box, COR_STRINGS("type"), read_type, NULL);

    /* Their labels and their annotations have the same text, and must not be taken for another. */
    cor_each (secret, cor_view_owned(view, &cor_kind_secret, box)) {
        cor_get(cor_labels(secret), "any");
        cor_get(cor_annotations(secret), "a.io/seen");
    }
}

START_TEST(declared_fields_whole_objects_and_the_librarys_reads_pass)
{
    in_reconcile = read_what_is_allowed;
    struct cor_error err;
    cor_auto(cor_trial) trial = cor_trial_new(&boxes, NULL, &err);
    ck_assert_msg(run(trial, FULL_BOX, &err), "%s", err.message);
}

START_TEST(a_test_that_was_built_against_0_1_passes)
{
    in_reconcile = looked_up;
    struct cor_error err;
    cor_auto(cor_trial) trial = (cor_trial_new)(&boxes, NULL, &err);
    ck_assert_msg(run(trial, FULL_BOX, &err), "%s", err.message);
}

START_TEST(render_warns_once_and_succeeds)
{
    in_reconcile = in_report = looked_up;
    FILE *input = tmpfile(), *output = tmpfile(), *errors = tmpfile();
    fputs(BARE_BOX SECRET("s"), input);
    rewind(input);
    dup2(fileno(input), STDIN_FILENO);
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(errors), STDERR_FILENO);

    const struct cor_program program = {"boxes", "1", "Boxes.", COR_CONTROLLERS(&boxes)};
    char *argv[] = {(char *)"boxes", (char *)"render", (char *)"-f", (char *)"-", NULL};
    ck_assert_int_eq(cor_main(&program, 4, argv), 0);

    char text[512] = "";
    ck_assert_int_gt(pread(STDERR_FILENO, text, sizeof text - 1, 0), 0);
    ck_assert_str_eq(text, "warning: controller 'boxes' reads the undeclared field \"data.key\" of "
                           "kind 'Secret': add it to the 'fields' of that watch\n");
    ck_assert_int_gt(pread(STDOUT_FILENO, text, sizeof text - 1, 0), 0);
    assert_contains(text, "kind: ConfigMap");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_trial_names_the_kind_and_the_field, mistakes);
    tcase_add_test(tests, a_visit_has_only_the_fields_that_it_asks_for);
    tcase_add_test(tests, declared_fields_whole_objects_and_the_librarys_reads_pass);
    tcase_add_test(tests, a_test_that_was_built_against_0_1_passes);
    tcase_add_test(tests, render_warns_once_and_succeeds);
}
