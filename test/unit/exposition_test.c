#include "support/test.h"

#include "metrics/exposition.h"

static const struct cor_metric apples = {"apples", "Of \"all\"\nsorts\\.", COR_STRINGS("a", "b")};
static const struct cor_metric pears = {"pears_total", "Pears.", NULL};
static const struct cor_metric waits = {"wait_seconds", "Waits.", COR_STRINGS("a")};

static char *printed_new(struct cor_page *page)
{
    cor_auto_buf text = {0};
    cor_page_print(page, &text);
    return cor_buf_take(&text);
}

START_TEST(an_empty_page_prints_nothing)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_auto_free char *text = printed_new(page);
    ck_assert_str_eq(text, "");
}
END_TEST

START_TEST(samples_are_grouped_under_their_metric)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_page_counter(page, &pears, NULL, 3);
    cor_page_gauge(page, &apples, COR_STRINGS("x", ""), 1);
    cor_page_gauge(page, &apples, COR_STRINGS("y", "z"), -2);

    cor_auto_free char *text = printed_new(page);
    ck_assert_str_eq(text, "# HELP apples Of \"all\"\\nsorts\\\\.\n"
                           "# TYPE apples gauge\n"
                           "apples{a=\"x\",b=\"\"} 1\n"
                           "apples{a=\"y\",b=\"z\"} -2\n"
                           "# HELP pears_total Pears.\n"
                           "# TYPE pears_total counter\n"
                           "pears_total 3\n");
}
END_TEST

START_TEST(merged_pages_print_a_shared_metric_once)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_auto(cor_page) other = cor_page_new();
    cor_page_gauge(page, &waits, COR_STRINGS("x"), 1);
    cor_page_gauge(other, &waits, COR_STRINGS("y"), 2);
    cor_page_counter(other, &pears, NULL, 3);
    cor_page_merge(page, other);

    cor_auto_free char *text = printed_new(page);
    ck_assert_str_eq(text, "# HELP pears_total Pears.\n"
                           "# TYPE pears_total counter\n"
                           "pears_total 3\n"
                           "# HELP wait_seconds Waits.\n"
                           "# TYPE wait_seconds gauge\n"
                           "wait_seconds{a=\"x\"} 1\n"
                           "wait_seconds{a=\"y\"} 2\n");
}
END_TEST

START_TEST(a_label_value_stays_text)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_page_gauge(page, &apples, COR_STRINGS("\"} 1\nup{x=\"\\", "%s\xff"), 1);

    cor_auto_free char *text = printed_new(page);
    assert_contains(text, "\napples{a=\"\\\"} 1\\nup{x=\\\"\\\\\",b=\"%s\xef\xbf\xbd\"} 1\n");
}
END_TEST

static const struct {
    double number;
    const char *line;
} numbers[] = {
    {0.55, "\npears_total 0.55\n"},
    {1e-8, "\npears_total 1e-08\n"},
    {301989888, "\npears_total 301989888\n"},
    {9007199254740991, "\npears_total 9007199254740991\n"},
};

START_TEST(numbers_are_short_and_exact)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_page_counter(page, &pears, NULL, numbers[_i].number);
    cor_auto_free char *text = printed_new(page);
    assert_contains(text, numbers[_i].line);
}
END_TEST

START_TEST(buckets_are_cumulative_and_include_their_bound)
{
    static const struct cor_buckets buckets = {{0.5, 2}};
    struct cor_histogram histogram = {0};
    const double observations[] = {0, 0.5, 0.75, 2, 100};
    for (size_t i = 0; i < COR_COUNT(observations); i++)
        cor_histogram_observe(&histogram, &buckets, observations[i]);

    cor_auto(cor_page) page = cor_page_new();
    cor_page_histogram(page, &waits, COR_STRINGS("x"), &buckets, &histogram);
    cor_auto_free char *text = printed_new(page);
    ck_assert_str_eq(text, "# HELP wait_seconds Waits.\n"
                           "# TYPE wait_seconds histogram\n"
                           "wait_seconds_bucket{a=\"x\",le=\"0.5\"} 2\n"
                           "wait_seconds_bucket{a=\"x\",le=\"2\"} 4\n"
                           "wait_seconds_bucket{a=\"x\",le=\"+Inf\"} 5\n"
                           "wait_seconds_sum{a=\"x\"} 103.25\n"
                           "wait_seconds_count{a=\"x\"} 5\n");
}
END_TEST

START_TEST(megabytes_of_lines_are_merged_and_printed_in_order)
{
    const struct cor_metric size = {"size", "Bytes.", .labels = COR_STRINGS("name")};
    cor_auto(cor_page) page = cor_page_new();
    cor_auto(cor_page) other = cor_page_new();
    cor_auto_buf want = {0};
    cor_buf_add_str(&want, "# HELP size Bytes.\n# TYPE size gauge\n");
    for (int i = 0; i < 5000; i++) {
        cor_auto_free char *name = cor_format("%01000d", i);
        cor_page_gauge(i < 2500 ? page : other, &size, COR_STRINGS(name), i);
        cor_buf_printf(&want, "size{name=\"%s\"} %d\n", name, i);
    }

    cor_auto_buf text = {0};
    cor_page_merge(page, other);
    cor_page_print(page, &text);
    ck_assert(cor_str_equal(text.data, want.data));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, megabytes_of_lines_are_merged_and_printed_in_order);
    tcase_add_test(tests, an_empty_page_prints_nothing);
    tcase_add_test(tests, samples_are_grouped_under_their_metric);
    tcase_add_test(tests, merged_pages_print_a_shared_metric_once);
    tcase_add_test(tests, a_label_value_stays_text);
    add_table_test(tests, numbers_are_short_and_exact, numbers);
    tcase_add_test(tests, buckets_are_cumulative_and_include_their_bound);
}
