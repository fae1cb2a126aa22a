#include "support/test.h"

#include <coracle/timestamp.h>

static const struct {
    const char *text;
    int64_t seconds;
    const char *printed; /* NULL if the same */
} times[] = {
    {"1970-01-01T00:00:00Z", 0, NULL},
    {"1969-12-31T23:59:59Z", -1, NULL},
    {"0001-01-01T00:00:00Z", -62135596800, NULL},
    {"2024-02-29T12:00:00Z", 1709208000, NULL},
    {"2024-02-29T12:00:00.999999Z", 1709208000, "2024-02-29T12:00:00Z"},
    {"2024-02-29T17:30:00+05:30", 1709208000, "2024-02-29T12:00:00Z"},
    {"2024-02-29T11:30:00.5-00:30", 1709208000, "2024-02-29T12:00:00Z"},
};

START_TEST(reads_and_prints)
{
    int64_t seconds;
    ck_assert(cor_timestamp_parse(times[_i].text, &seconds));
    ck_assert_int_eq(seconds, times[_i].seconds);
    struct cor_timestamp printed = cor_timestamp(seconds);
    ck_assert_str_eq(printed.text, times[_i].printed ?: times[_i].text);
}

static const char *const malformed[] = {
    NULL,
    "",
    "2024-02-29",
    "2024-02-29T12:00:00",
    "2024-02-29 12:00:00Z",
    "2023-02-29T12:00:00Z",
    "2024-13-01T12:00:00Z",
    "2024-02-29T24:00:00Z",
    "2024-02-29T12:00:00.Z",
    "2024-02-29T12:00:00Z ",
    "2024-02-29T12:00:00+0530",
    "2024-02-29T12:00:00+05:60",
};

START_TEST(refuses_anything_else)
{
    int64_t seconds = 7;
    ck_assert(!cor_timestamp_parse(malformed[_i], &seconds));
    ck_assert_int_eq(seconds, 7);
}

START_TEST(keeps_years_to_four_digits)
{
    struct cor_timestamp first = cor_timestamp(INT64_MIN);
    struct cor_timestamp last = cor_timestamp(INT64_MAX);
    ck_assert_str_eq(first.text, "0000-01-01T00:00:00Z");
    ck_assert_str_eq(last.text, "9999-12-31T23:59:59Z");
}

static const struct {
    const char *text;
    uint64_t ms; /* 7 if it is refused */
} durations[] = {
    {"90s", 90000}, {"1h30m", 5400000}, {"0.5s", 500},
    {"20ms", 20},   {"1e3ms", 1000},    {"8784h", 31622400000},
    {"8785h", 7},   {"1e999s", 7},      {"10", 7},
    {"1d", 7},      {"-1s", 7},         {"1s ", 7},
    {"", 7},        {NULL, 7},
};

START_TEST(reads_durations)
{
    uint64_t ms = 7;
    ck_assert_int_eq(cor_duration_parse(durations[_i].text, &ms), durations[_i].ms != 7);
    ck_assert_uint_eq(ms, durations[_i].ms);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, reads_and_prints, times);
    add_table_test(tests, refuses_anything_else, malformed);
    add_table_test(tests, reads_durations, durations);
    tcase_add_test(tests, keeps_years_to_four_digits);
}
