#include "support/notes.h"

const struct cor_kind note_kind = {"test.io", "Note", "notes", COR_STRINGS("v1"),
                                   .has_status = true};
const struct cor_kind page_kind = {"test.io", "Page", "pages", COR_STRINGS("v1")};
const struct cor_kind font_kind = {"test.io", "Font", "fonts", COR_STRINGS("v1")};

const struct cor_index orphans = {.is_for_orphans = true};

struct cor_manager *manager;

rule_fn *rule;
int reconciles;
struct cor_buf writes;
int refusal;

void keep_pages(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    const json_t *pages = cor_view_owned(view, &page_kind, note);
    size_t wanted = cor_get_int(note, 0, "spec", "count");
    for (size_t i = cor_len(pages); i < wanted; i++) {
        json_auto_t *page = cor_child_new(note, &page_kind, NULL);
        cor_set_str(page, "page-", "metadata", "generateName");
        cor_set_label(page, "ours", "yes");
        cor_set_str(page, "untitled", "spec", "title");
        cor_plan_create(plan, page, "missing");
    }
    for (size_t i = wanted; i < cor_len(pages); i++)
        cor_plan_delete(plan, cor_at(pages, i), COR_BACKGROUND, "surplus");
}

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    const json_t *note = cor_view_get(view, &note_kind, key);
    reconciles++;
    if (note)
        rule(view, note, plan);
    return !cor_has(note, "spec", "bad") || cor_fail(err, COR_E_INVALID, "'spec.bad' is set");
}

static void report(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    struct cor_condition ready = {.type = "Ready", .status = "True"};
    cor_each_outcome (outcome, view) {
        if (outcome->result == COR_FAILED)
            ready = (struct cor_condition){"Ready", "False", "Error", outcome->message};
    }
    if (cor_plan_set_condition(plan, ready) && ready.reason)
        cor_plan_announce(plan, COR_WARNING, ready.reason, "%s", ready.message);
    cor_set_int(cor_plan_status(plan), cor_len(cor_view_owned(view, &page_kind, note)), "pages");
    cor_edit_array(cor_plan_status(plan), "nothing");
}

static const struct cor_controller controller = {
    .name = "notes",
    .primary = &(const struct cor_watch){&note_kind, .access = COR_READ | COR_UPDATE_STATUS,
                                         .fields = COR_STRINGS("spec", "status")},
    .watches = COR_WATCHES(
        &(const struct cor_watch){
            &page_kind, "ours", COR_READ | COR_CREATE | COR_UPDATE | COR_DELETE,
            COR_STRINGS("spec.title"), COR_INDEXES(&orphans), .is_owned = true},
        &(const struct cor_watch){&font_kind, .is_optional = true}),
    .reconcile = reconcile,
    .report = report,
};

static const struct cor_controller *const controllers[] = {&controller, NULL};

static int admit(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    (void)arg;
    cor_buf_separate(&writes, ", ");
    cor_buf_printf(&writes, "%s %s", write->verb, write->kind->name);
    *message = write->key.name;
    return write->kind == &page_kind ? refusal : 0;
}

void serve_notes(void)
{
    cor_fake_server_serve(server, &note_kind, true);
    cor_fake_server_serve(server, &page_kind, true);
    cor_fake_server_on_write(server, admit, NULL);
}

void set_up_notes(void)
{
    static const struct cor_manager_options options = {.controllers = controllers};
    set_up_rig(0);
    serve_notes();
    manager = cor_manager_new(loop, client, &options);
    rule = keep_pages;
    reconciles = refusal = 0;
}

void tear_down_notes(void)
{
    cor_manager_free(manager);
    tear_down_rig();
    cor_buf_release(&writes);
}

void put(const char *kind, const char *metadata, const char *spec)
{
    cor_auto_free char *text = cor_format(
        "{'apiVersion':'test.io/v1','kind':'%s','metadata':{'namespace':'n',%s},'spec':{%s}}", kind,
        metadata, spec);
    json_auto_t *object = json_of(text);
    cor_fake_server_put(server, object);
}

void put_note(const char *spec)
{
    put("Note", "'name':'todo'", spec);
}

json_t *stored_new(const char *kind)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    return cor_copy(cor_find(objects, "kind", kind));
}

void assert_failure(const char *part)
{
    json_auto_t *failures = cor_manager_failures_new(manager);
    ck_assert_uint_eq(cor_len(failures), 1);
    assert_contains(cor_as_str(cor_at(failures, 0)), part);
}

void restart_with(struct cor_manager_options options)
{
    options.controllers = controllers;
    cor_manager_free(manager);
    manager = cor_manager_new(loop, client, &options);
}

void assert_metric(const char *line)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_auto_buf text = {0};
    cor_manager_measure(manager, page);
    cor_page_print(page, &text);
    ck_assert_msg(strstr(text.data, line), "the metrics lack %s", line);
}
