/* A controller that reaches beyond what it has declared gets nothing written. */
#include "support/notes.h"

static const struct cor_kind undeclared_kind = {"test.io", "Ink", "inks", COR_STRINGS("v1")};

static void write_undeclared(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    json_auto_t *ink = cor_child_new(note, &undeclared_kind, "ink");
    cor_plan_create(plan, ink, "why not");
}

static void exceed_access(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    keep_pages(view, note, plan);
    cor_plan_delete(plan, note, COR_BACKGROUND, "why not");
}

static void trust_unserved(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (cor_view_get(view, &font_kind, cor_key_of(note)))
        return;
    cor_plan_event(plan, note, COR_WARNING, "NoFont", "there is no font");
    keep_pages(view, note, plan);
}

static void edit_unkept(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    const json_t *page = cor_view_get(view, &page_kind, (struct cor_key){cor_namespace(note), "p"});
    json_auto_t *want = cor_copy(page);
    cor_set_str(want, "blind", "spec", "body");
    cor_plan_update(plan, page, want, "why not");
}

static void send_pruned(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_plan_create(plan,
                    cor_view_get(view, &page_kind, (struct cor_key){cor_namespace(note), "p"}),
                    "why not");
}

static const struct {
    rule_fn *rule;
    const char *fault;
} faults[] = {
    {write_undeclared, "kind 'Ink' is not declared"},
    {exceed_access, "kind 'Note' is not declared with that access: COR_DELETE"},
    {trust_unserved, "kind 'Font' is not synced"},
    {edit_unkept, "not kept whole"},
    {send_pruned, "perhaps pruned"},
};

START_TEST(a_plan_beyond_the_declaration_is_discarded_whole)
{
    rule = faults[_i].rule;
    put("Page", "'name':'p','labels':{'ours':'yes'}", "");
    put_note("'count':1");
    assert_writes_within(1000, "");
    assert_failure(faults[_i].fault);
}
END_TEST

static void look_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (!cor_view_get(view, &page_kind, (struct cor_key){"other", "p"}))
        keep_pages(view, note, plan);
}

static void count_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    if (cor_view_count(view, &page_kind, &orphans, "other", "") == 0)
        keep_pages(view, note, plan);
}

static void visit_next_door(const struct cor_view *view, const json_t *note, struct cor_plan *plan)
{
    cor_view_visit(view, &page_kind, &orphans, "other", "", NULL, NULL);
    keep_pages(view, note, plan);
}

static rule_fn *const glances[] = {look_next_door, count_next_door, visit_next_door};

START_TEST(a_namespace_that_is_not_watched_is_not_empty)
{
    restart_with((struct cor_manager_options){.namespaces = COR_STRINGS("m", "n")});
    put_note("'count':1");
    assert_writes_within(0, "create Page, status Note");

    rule = glances[_i];
    put_note("'count':2");
    assert_writes_within(0, "");
    assert_failure("not watched in namespace 'other'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up_notes, tear_down_notes);
    add_table_test(tests, a_plan_beyond_the_declaration_is_discarded_whole, faults);
    add_table_test(tests, a_namespace_that_is_not_watched_is_not_empty, glances);
}
