/* Watches that cache only the objects with certain fields, on the server in memory. */
#include "controller/snapshot.h"
#include "controller/source.h"
#include "support/rig.h"
#include "support/test.h"

static const struct cor_watch filled = {&jar_kind,
                                        .only_with = COR_STRINGS("spec.layers.jam", "spec.honey")};

static const struct cor_watch plum = {
    &jar_kind, .only_with = COR_STRINGS("spec.layers.jam=plum", "spec[a=b]")};

#define JAM "'layers':[{'air':1},{'jam':{}}]"
#define AIR "'layers':[{'air':1}]"

static struct cor_cluster *cluster;
static struct cor_shared_informer *informer;
static struct cor_sources sources;
static struct cor_buf changes;

static void ignore_review(void *arg)
{
    (void)arg;
}

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    (void)arg;
    cor_buf_printf(&changes, "%s%s ",
                   !before ? "+"
                   : after ? "~"
                           : "-",
                   cor_entry_key(after ?: before));
}

static void set_up(void)
{
    set_up_rig(0);
    cor_fake_server_serve(server, &jar_kind, true);
    cluster = cor_cluster_new(loop, client, NULL, ignore_review, NULL);
    cor_sources_subscribe(&sources, cluster, NULL, COR_WATCHES(&filled, &plum), on_change, NULL);
    informer = sources.items[0].informer;
    cor_shared_informer_want(informer, true);
}

static void tear_down(void)
{
    cor_sources_release(&sources);
    cor_cluster_free(cluster);
    tear_down_rig();
    cor_buf_release(&changes);
}

static void put(const char *name, const char *spec)
{
    cor_auto_free char *text = cor_format("{'apiVersion':'test.io/v1','kind':'Jar','spec':{%s},"
                                          "'metadata':{'namespace':'n','name':'%s'}}",
                                          spec, name);
    json_auto_t *jar = json_of(text);
    cor_fake_server_put(server, jar);
}

/* As if we had written the only Jar, and this were the reply. */
static void write_jar(const char *spec)
{
    put("a", spec);
    json_auto_t *objects = cor_fake_server_objects_new(server);
    cor_auto_buf reply = {0};
    cor_json_write(&reply, cor_at(objects, 0));
    cor_cluster_learn(cluster, &jar_kind, (struct cor_span){reply.data, reply.len});
}

static void assert_changes(const char *expected)
{
    cor_loop_advance(loop, 0);
    ck_assert_str_eq(cor_buf_str(&changes), expected);
    cor_buf_truncate(&changes, 0);
}

static const struct {
    const char *spec;
    bool is_cached;
} specs[] = {
    {JAM, true},         {"'honey':false", true},   {"'honey':'none'", true},
    {AIR, false},        {"'honey':null", false},   {"'honey':[]", false},
    {"'jam':{}", false}, {"'layers':'jam'", false}, {"'layers':[[{'jam':1}],7]", false},
};

START_TEST(a_list_and_a_watch_keep_only_what_has_a_field)
{
    put("listed", specs[_i].spec);
    assert_changes(specs[_i].is_cached ? "+n/listed " : "");
    put("watched", specs[_i].spec);
    assert_changes(specs[_i].is_cached ? "+n/watched " : "");

    struct cor_shared_informer_usage usage = {0};
    cor_shared_informer_add_usage(informer, &usage);
    ck_assert_uint_eq(usage.objects, specs[_i].is_cached ? 2 : 0);
    ck_assert_int_eq(cor_shared_informer_state(informer), COR_KIND_SYNCED);
}
END_TEST

START_TEST(a_term_with_a_text_keeps_only_what_holds_that_text)
{
    struct cor_shared_informer *plums = cor_cluster_informer(cluster, &plum);
    cor_shared_informer_want(informer, false);
    cor_shared_informer_want(plums, true);

    put("a", "'layers':[{'jam':'fig'},{'jam':'plum'}]");
    put("b", "'layers':[{'jam':'plums'},{'jam':{}},{'air':'plum'}]");
    put("c", "'a=b':1");

    assert_changes("+n/a +n/c ");
}
END_TEST

START_TEST(an_object_comes_and_goes_with_its_field)
{
    put("a", AIR);
    assert_changes("");
    put("a", JAM);
    assert_changes("+n/a ");
    put("a", AIR);
    assert_changes("-n/a ");
    put("a", "");
    assert_changes("");
}
END_TEST

START_TEST(late_events_do_not_undo_our_own_writes)
{
    assert_changes("");
    relay.holds_events = true;
    write_jar(AIR);
    assert_changes("");
    write_jar(JAM);
    assert_changes("+n/a ");
    write_jar(AIR);
    assert_changes("-n/a ");

    relay_flush(&relay);
    assert_changes("");
    put("a", JAM);
    assert_changes("+n/a ");
}
END_TEST

START_TEST(only_watches_with_the_same_fields_share_a_feed)
{
    const struct cor_watch reordered = {&jar_kind,
                                        .only_with = COR_STRINGS("spec.honey", "spec.layers.jam")};
    const struct cor_watch fewer = {&jar_kind, .only_with = COR_STRINGS("spec.honey")};
    const struct cor_watch all = {&jar_kind};
    ck_assert(cor_shared_informer_suits(informer, &reordered));
    ck_assert(!cor_shared_informer_suits(informer, &fewer));
    ck_assert(!cor_shared_informer_suits(informer, &all));
    ck_assert(!cor_shared_informer_suits(cor_cluster_informer(cluster, &all), &filled));
}
END_TEST

static const struct cor_watch hinted = {&jar_kind, .fields = COR_STRINGS("spec.note"),
                                        .only_with = COR_STRINGS("spec.honey"),
                                        .only_with_is_hint = true};
static const struct cor_watch sizes = {&jar_kind, .fields = COR_STRINGS("spec.size")};

static const struct {
    const struct cor_watch *const *watches;
    const char *with;
    const char *without;
} sharers[] = {
    {COR_WATCHES(&hinted), "{'honey':1,'note':2}", "null"},
    {COR_WATCHES(&hinted, &sizes), "{'honey':1,'note':2,'size':3}", "{'size':3}"},
    {COR_WATCHES(&sizes, &hinted), "{'honey':1,'note':2,'size':3}", "{'size':3}"},
};

static void assert_cached_spec(const struct cor_shared_informer *shared, const char *spec)
{
    const struct cor_entry *entry = cor_shared_informer_get(shared, "n/a");
    json_auto_t *jar = entry ? cor_shared_informer_object_new(shared, entry) : NULL;
    json_auto_t *expected = json_of(spec);
    ck_assert(cor_equal(cor_get(jar, "spec"), expected));
}

START_TEST(what_lacks_a_hint_is_kept_only_for_other_watches)
{
    struct cor_sources sharing = {0};
    cor_sources_subscribe(&sharing, cluster, NULL, sharers[_i].watches, on_change, NULL);
    struct cor_shared_informer *shared = sharing.items[0].informer;
    ck_assert_ptr_eq(sharing.items[sharing.len - 1].informer, shared);
    cor_shared_informer_want(shared, true);

    put("a", "'note':2,'size':3");
    cor_loop_advance(loop, 0);
    assert_cached_spec(shared, sharers[_i].without);
    put("a", "'honey':1,'note':2,'size':3");
    cor_loop_advance(loop, 0);
    assert_cached_spec(shared, sharers[_i].with);
    write_jar("'note':2,'size':3");
    assert_cached_spec(shared, sharers[_i].without);

    cor_shared_informer_want(shared, false);
    cor_sources_release(&sharing);
}
END_TEST

START_TEST(a_survey_selects_alike)
{
    put("a", JAM);
    put("b", AIR);
    struct cor_error err;
    struct cor_snapshot_options options = {.watches = COR_WATCHES(&filled)};
    cor_auto(cor_snapshot) snapshot = cor_snapshot_new(loop, client, &options, &err);
    ck_assert(cor_view_get(cor_snapshot_view(snapshot), &jar_kind, (struct cor_key){"n", "a"}));
    ck_assert(!cor_view_get(cor_snapshot_view(snapshot), &jar_kind, (struct cor_key){"n", "b"}));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, a_list_and_a_watch_keep_only_what_has_a_field, specs);
    tcase_add_test(tests, a_term_with_a_text_keeps_only_what_holds_that_text);
    tcase_add_test(tests, an_object_comes_and_goes_with_its_field);
    tcase_add_test(tests, late_events_do_not_undo_our_own_writes);
    tcase_add_test(tests, only_watches_with_the_same_fields_share_a_feed);
    add_table_test(tests, what_lacks_a_hint_is_kept_only_for_other_watches, sharers);
    tcase_add_test(tests, a_survey_selects_alike);
}
