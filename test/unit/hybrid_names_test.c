/* The hashes here were worked out apart from the code under test. */
#include "support/test.h"

#include "shared/hybrid/hybrid.h"

#define TEN "xxxxxxxxxx"
#define FIFTY TEN TEN TEN TEN TEN

static const struct {
    const char *raw, *cut;
} cut_to_ten[] = {
    {"a:b.c:d", "a-b.c-d"}, {"abcd.fgh:j", "abcd.fgh-j"},  {"abcd.fgh:jk", "abcd"},
    {"ab:defghijk", "ab"},  {"abcdefghijk", "abcdefghij"}, {"12-defgh--k", "defgh"},
    {"1234567890k", ""},
};

START_TEST(only_a_long_name_is_cut)
{
    cor_auto_free char *name = hyb_cut_name_new(cut_to_ten[_i].raw, 10);
    ck_assert_str_eq(name, cut_to_ten[_i].cut);
}
END_TEST

static const struct {
    const char *raw, *name;
} hashed[] = {
    {"job-press-a", "job-press-a-f44f39fc"},
    {"_a.b:c_", "a-b-c-749c4bcb"},
    {"...", "ec4b1219"},
    {FIFTY "abcdef", FIFTY "abcd-15d9ea32"},
    {FIFTY "abc.ef", FIFTY "abc-6e02af90"},
};

START_TEST(a_hashed_name_is_a_dns_label)
{
    cor_auto_free char *name = hyb_hashed_name_new(hashed[_i].raw);
    ck_assert_str_eq(name, hashed[_i].name);
}
END_TEST

static const struct {
    const char *prefix, *name;
} wrappers[] = {
    {"blog-", "blog-fd2e5"},
    {FIFTY "abcdefghi-", FIFTY "abcdefghfd2e5"},
    {FIFTY "abcdefg.i-", FIFTY "abcdefgfd2e5"},
};

START_TEST(a_wrapper_is_named_after_its_source)
{
    json_auto_t *source = json_of("{'metadata':{'namespace':'press','name':'blog'}}");
    cor_auto_free char *name = hyb_wrapper_name_new(wrappers[_i].prefix, source);
    ck_assert_str_eq(name, wrappers[_i].name);
}
END_TEST

START_TEST(a_name_is_made_of_cluster_kind_and_key)
{
    cor_auto_free char *remote = hyb_raw_name_new("oslo", "CronJob", (struct cor_key){"a", "B"});
    cor_auto_free char *on_hub = hyb_raw_name_new("", "Node", (struct cor_key){"", "n"});
    cor_auto_free char *prefix = hyb_payload_prefix_new("Job", (struct cor_key){"a", FIFTY TEN});
    ck_assert_str_eq(remote, "oslo-cronjob-a-b");
    ck_assert_str_eq(on_hub, "node--n");
    ck_assert_str_eq(prefix, "job-a-" FIFTY "xx-");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, only_a_long_name_is_cut, cut_to_ten);
    add_table_test(tests, a_hashed_name_is_a_dns_label, hashed);
    add_table_test(tests, a_wrapper_is_named_after_its_source, wrappers);
    tcase_add_test(tests, a_name_is_made_of_cluster_kind_and_key);
}
