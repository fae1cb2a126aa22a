#include "cache/entry.h"
#include "support/test.h"

static const char pod[] =
    "{'kind':'Pod','apiVersion':'v1',"
    " 'metadata':{'name':'p','namespace':'n','uid':'u','resourceVersion':'7','generation':2,"
    "  'annotations':{'a.io/b':'1','c':'2'},'managedFields':[{'manager':'m','time':'t'}]},"
    " 'spec':{'nodeName':'x','containers':[{'name':'a','image':'i'},{'image':'j'},3]},"
    " 'status':'odd'}";

#define IDENTITY "'name':'p','namespace':'n','uid':'u','resourceVersion':'7'"
#define POD(metadata, rest)                                                                        \
    "{'kind':'Pod','apiVersion':'v1','metadata':{" IDENTITY metadata "}" rest "}"

static struct cor_entry *entry_of(const struct cor_fields *fields, const char *text)
{
    cor_auto_free char *quoted = quoted_new(text);
    return cor_entry_new(fields, (struct cor_span){quoted, strlen(quoted)});
}

static json_t *pruned_new(const struct cor_fields *fields, const char *text)
{
    cor_auto(cor_entry) entry = entry_of(fields, text);
    ck_assert_ptr_nonnull(entry);
    return cor_entry_object_new(entry, NULL, "v1", "Pod");
}

static const struct {
    const char *const *paths;
    const char *const *other; /* another controller's */
    const char *kept;
} prunings[] = {
    {NULL, NULL, POD(, )},
    {COR_STRINGS("spec.nodeName"), NULL, POD(, ",'spec':{'nodeName':'x'}")},
    {COR_STRINGS("spec.containers.name"), NULL,
     POD(, ",'spec':{'containers':[{'name':'a'},{},3]}")},
    {COR_STRINGS("metadata.annotations[a.io/b]"), NULL, POD(",'annotations':{'a.io/b':'1'}", )},
    {COR_STRINGS("spec", "!spec.containers"), NULL, POD(, ",'spec':{'nodeName':'x'}")},
    {COR_STRINGS("metadata.managedFields.manager"), COR_STRINGS("metadata.generation"),
     POD(",'generation':2,'managedFields':[{'manager':'m'}]", )},
    {COR_STRINGS("status.phase"), NULL, POD(, ",'status':'odd'")},
    {COR_STRINGS("*", "!spec", "!metadata.annotations"), NULL,
     POD(",'generation':2", ",'status':'odd'")},
    {COR_STRINGS("spec", "!spec.containers"), COR_STRINGS("spec.containers.image"),
     POD(, ",'spec':{'nodeName':'x','containers':[{'image':'i'},{'image':'j'},3]}")},
    {COR_STRINGS("spec.containers.image"), COR_STRINGS("spec", "!spec.nodeName"),
     POD(, ",'spec':{'containers':[{'name':'a','image':'i'},{'image':'j'},3]}")},
};

START_TEST(only_declared_fields_are_kept)
{
    cor_auto(cor_fields) fields = cor_fields_new(prunings[_i].paths);
    cor_auto(cor_fields) other = cor_fields_new(prunings[_i].other);
    cor_fields_merge(fields, other);
    json_auto_t *object = pruned_new(fields, pod);
    assert_json(object, prunings[_i].kept);
}
END_TEST

static const char *const unusable[] = {
    "[]",
    "{}",
    "{'metadata':{'name':''}}",
    "{'metadata':{'name':5}}",
    "{'metadata':{'name':'a\\u0000b'}}",
    "{'metadata':{'name':'a'}",
    "{'metadata':{'name':'a'} 'spec':1}",
    "{'metadata':{'name':'a',}}",
    "{metadata:{'name':'a'}}",
};

START_TEST(malformed_or_unnamed_text_gives_no_entry)
{
    cor_auto(cor_fields) fields = cor_fields_new(COR_STRINGS("*"));
    ck_assert_ptr_null(entry_of(fields, unusable[_i]));
}
END_TEST

START_TEST(what_does_not_parse_leaves_the_metadata)
{
    const char *text = POD(",'labels':{'a':'b'}", ",'spec':{'n':{'\\u0000':1}}");
    cor_auto(cor_fields) whole = cor_fields_new(COR_STRINGS("spec"));
    json_auto_t *unreadable = pruned_new(whole, text);
    ck_assert(cor_is_unreadable(unreadable));
    ck_assert_str_eq(cor_label(unreadable, "a"), "b");
    ck_assert_str_eq(cor_uid(unreadable), "u");

    cor_auto(cor_fields) part = cor_fields_new(COR_STRINGS("spec.m"));
    json_auto_t *readable = pruned_new(part, text);
    ck_assert(!cor_is_unreadable(readable));
}
END_TEST

START_TEST(metadata_alone_is_recognised)
{
    cor_auto(cor_fields) fields = cor_fields_new(COR_STRINGS("metadata.finalizers"));
    ck_assert(cor_fields_are_metadata(fields));
    cor_fields_add(fields, "data.key");
    ck_assert(!cor_fields_are_metadata(fields));

    cor_auto(cor_fields) everything = cor_fields_new(COR_STRINGS("*"));
    ck_assert(!cor_fields_are_metadata(everything));
}
END_TEST

static const struct {
    const char *patch;
    bool is_covered;
} patches[] = {
    {"{'metadata':{'labels':{'a':null}}}", true},
    {"{'spec':{'replicas':2}}", true},
    {"{'spec':{'ports':[{'port':1}]}}", false},
    {"{'spec':{'paused':true}}", false},
    {"{'spec':null}", false},
    {"{'metadata':{'name':'other'}}", false},
};

START_TEST(a_patch_may_replace_only_what_is_kept_whole)
{
    cor_auto(cor_fields) fields = cor_fields_new(COR_STRINGS("spec.replicas", "spec.ports.port"));
    json_auto_t *patch = json_of(patches[_i].patch);
    ck_assert_int_eq(cor_fields_cover(fields, patch), patches[_i].is_covered);
}
END_TEST

static const struct {
    const char *a;
    const char *b;
    bool reaches;
} versions[] = {
    {"10", "9", true}, {"9", "10", false},  {"7", "7", true}, {"b", "a", false},
    {"a", "a", true},  {"010", "9", false}, {"", "1", false},
};

START_TEST(only_plain_numbers_have_an_order)
{
    ck_assert_int_eq(cor_version_is_at_least(versions[_i].a, versions[_i].b), versions[_i].reaches);
}
END_TEST

START_TEST(entries_sort_by_namespace_first)
{
    cor_auto(cor_fields) fields = cor_fields_new(NULL);
    cor_auto(cor_entry) a = entry_of(fields, "{'metadata':{'namespace':'a','name':'z'}}");
    cor_auto(cor_entry) b = entry_of(fields, "{'metadata':{'namespace':'a-b','name':'a'}}");
    ck_assert_int_lt(cor_entry_compare(a, b), 0);
    ck_assert_int_gt(cor_entry_compare(b, a), 0);
}
END_TEST

static const struct {
    const char *kept[3];
    const char *other[3];
    bool is_included;
} inclusions[] = {
    {{"spec"}, {NULL}, true},
    {{"spec"}, {"spec.a"}, true},
    {{"spec.a"}, {"spec"}, false},
    {{"spec.a"}, {"status"}, false},
    {{"spec", "!spec.a"}, {"spec"}, false},
    {{"spec", "!spec.a"}, {"spec.a.b"}, false},
    {{"spec", "!spec.a"}, {"spec", "!spec.a"}, true},
};

START_TEST(a_choice_includes_what_it_keeps_whole)
{
    cor_auto(cor_fields) kept = cor_fields_new(inclusions[_i].kept);
    cor_auto(cor_fields) other = cor_fields_new(inclusions[_i].other);
    ck_assert_int_eq(cor_fields_include(kept, other), inclusions[_i].is_included);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_choice_includes_what_it_keeps_whole, inclusions);
    add_table_test(tests, only_declared_fields_are_kept, prunings);
    add_table_test(tests, malformed_or_unnamed_text_gives_no_entry, unusable);
    tcase_add_test(tests, what_does_not_parse_leaves_the_metadata);
    tcase_add_test(tests, metadata_alone_is_recognised);
    add_table_test(tests, a_patch_may_replace_only_what_is_kept_whole, patches);
    add_table_test(tests, only_plain_numbers_have_an_order, versions);
    tcase_add_test(tests, entries_sort_by_namespace_first);
}
