/* What every unit test shares. A test file defines add_tests() and nothing else of the runner. */
#ifndef TEST_SUPPORT_TEST_H
#define TEST_SUPPORT_TEST_H

#include <coracle/json.h>

#include <check.h>
#include <string.h>

void add_tests(TCase *tests);

/* Adds a loop test that runs once per element of the array `table`, with the index in `_i`. */
#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, COR_COUNT(table))

/* `text` with each ' turned into ". Owned. */
char *quoted_new(const char *text);

/* Parses JSON in which ' stands for ", and fails the test if that is malformed. Owned. */
json_t *json_of(const char *text);

/* Fails the test, showing both sides, unless `actual` equals json_of(expected). */
#define assert_json(actual, expected) assert_json_at(__FILE__, __LINE__, actual, expected)
void assert_json_at(const char *file, int line, const json_t *actual, const char *expected);

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#endif
