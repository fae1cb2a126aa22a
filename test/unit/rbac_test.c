#include "support/test.h"

#include "controller/rbac.h"

static const struct cor_kind notes = {.group = "a.io", .plural = "notes", .has_status = true};
static const struct cor_kind memos = {.group = "a.io", .plural = "memos"};
static const struct cor_kind pads = {.group = "a.io", .plural = "pads"};
static const struct cor_kind desks = {
    .group = "a.io", .plural = "desks", .is_cluster_scoped = true};
static const struct cor_kind books = {
    .group = "a.io",
    .plural = "books",
    .follows_storage_version = true,
};

static void add_words(struct cor_buf *text, const json_t *words)
{
    cor_each (word, words)
        cor_buf_printf(text, "%s%s", cor_index_of(word) ? "," : " ", cor_as_str(word));
}

/* `expected` has each rule as " <resources> [<names>] <verbs>;". */
static void assert_rules(const json_t *rules, const char *expected)
{
    cor_auto_buf text = {0};
    cor_each (rule, rules) {
        add_words(&text, cor_get(rule, "resources"));
        add_words(&text, cor_get(rule, "resourceNames"));
        add_words(&text, cor_get(rule, "verbs"));
        cor_buf_add_char(&text, ';');
    }
    ck_assert_str_eq(cor_buf_str(&text), expected);
}

#define EVENTS " events create,patch;"

static const struct {
    struct cor_watch watch;
    const char *in_namespace, *in_cluster;
} primaries[] = {
    {{.kind = &notes}, EVENTS " notes list,watch;", ""},
    {{.kind = &notes, .access = COR_READ}, EVENTS " notes get,list,watch;", ""},
    {{.kind = &notes, .access = COR_CREATE}, EVENTS " notes get,list,watch,create;", ""},
    {{.kind = &notes, .access = COR_UPDATE}, EVENTS " notes list,watch,patch;", ""},
    {{.kind = &notes, .access = COR_DELETE}, EVENTS " notes list,watch,delete;", ""},
    {{.kind = &notes, .access = COR_UPDATE_STATUS},
     EVENTS " notes list,watch; notes/status patch;",
     ""},
    {{.kind = &memos, .access = COR_UPDATE_STATUS}, EVENTS " memos list,watch,patch;", ""},
    {{.kind = &notes, .access = COR_UPDATE_STATUS, .is_cluster_wide = true},
     EVENTS " notes/status patch;",
     " notes list,watch;"},
    {{.kind = &desks}, "", EVENTS " desks list,watch;"},
    {{.kind = &books},
     EVENTS " books list,watch;",
     " customresourcedefinitions books.a.io list,watch;"},
};

START_TEST(a_declaration_gives_its_verbs_where_it_reaches)
{
    struct cor_controller controller = {.primary = &primaries[_i].watch};
    json_auto_t *local = cor_controller_rules_new(&controller, COR_RBAC_NAMESPACE);
    json_auto_t *wide = cor_controller_rules_new(&controller, COR_RBAC_CLUSTER);
    json_auto_t *all = cor_controller_rules_new(&controller, COR_RBAC_ANY);
    assert_rules(local, primaries[_i].in_namespace);
    assert_rules(wide, primaries[_i].in_cluster);
    ck_assert_uint_eq(cor_len(all), cor_len(local) + cor_len(wide));
}
END_TEST

static const struct {
    struct cor_watch watch;
    const char *rules;
} others[] = {
    {{.kind = &memos, .is_owned = true}, EVENTS " memos,notes list,watch;"},
    {{.kind = &memos, .access = COR_UPDATE}, EVENTS " notes list,watch; memos list,watch,patch;"},
    {{.kind = &memos, .access = COR_UPDATE, .is_owned = true},
     EVENTS " notes list,watch; notes/finalizers update; memos list,watch,patch;"},
    {{.kind = &memos, .access = COR_CREATE, .is_owned = true},
     EVENTS " notes list,watch; memos get,list,watch,create; notes/finalizers update;"},
    {{.kind = &desks}, EVENTS " notes list,watch;"},
};

START_TEST(only_a_controller_that_writes_children_gets_finalizers)
{
    struct cor_controller controller = {
        .primary = &(struct cor_watch){.kind = &notes},
        .watches = COR_WATCHES(&others[_i].watch),
    };
    json_auto_t *rules = cor_controller_rules_new(&controller, COR_RBAC_NAMESPACE);
    assert_rules(rules, others[_i].rules);
}
END_TEST

START_TEST(the_order_of_declarations_does_not_show)
{
    const struct cor_watch a = {.kind = &notes};
    const struct cor_watch b = {.kind = &memos};
    const struct cor_watch c = {.kind = &pads, .access = COR_DELETE};
    struct cor_controller one = {.primary = &a, .watches = COR_WATCHES(&b, &c)};
    struct cor_controller other = {.primary = &c, .watches = COR_WATCHES(&b, &a)};
    json_auto_t *ones = cor_controller_rules_new(&one, COR_RBAC_ANY);
    json_auto_t *others_rules = cor_controller_rules_new(&other, COR_RBAC_ANY);
    ck_assert(cor_equal(ones, others_rules));
}
END_TEST

START_TEST(only_one_lease_can_be_read_or_changed)
{
    json_auto_t *rules = cor_lease_rules_new("east");
    assert_rules(rules, " leases create; leases east get,update;");
}
END_TEST

START_TEST(a_poll_gets_its_subresource_apart_from_its_controller)
{
    const struct cor_poll poll = {.kind = &desks, .subresource = "proxy", .path = "stats"};
    struct cor_controller controller = {
        .primary = &(struct cor_watch){.kind = &notes},
        .poll = &poll,
    };
    json_auto_t *own = cor_poll_rules_new(&poll);
    json_auto_t *controllers = cor_controller_rules_new(&controller, COR_RBAC_ANY);
    assert_rules(own, " desks/proxy get;");
    assert_rules(controllers, EVENTS " notes list,watch;");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_declaration_gives_its_verbs_where_it_reaches, primaries);
    add_table_test(tests, only_a_controller_that_writes_children_gets_finalizers, others);
    tcase_add_test(tests, the_order_of_declarations_does_not_show);
    tcase_add_test(tests, only_one_lease_can_be_read_or_changed);
    tcase_add_test(tests, a_poll_gets_its_subresource_apart_from_its_controller);
}
