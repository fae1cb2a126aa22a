/* Buffers, text and the errors made of them. */
#include "support/test.h"

#include "base/text.h"

#include <stdint.h>

#define BAD "\xef\xbf\xbd"

START_TEST(a_buffer_stays_terminated_as_it_grows)
{
    for (int width = 1; width < 300; width++) {
        cor_auto_buf buf = {0};
        cor_buf_printf(&buf, "%*d", width, 7);
        cor_buf_add_char(&buf, '!');
        ck_assert_uint_eq(buf.len, width + 1);
        ck_assert_str_eq(buf.data + width - 1, "7!");
    }
}

START_TEST(a_buffer_is_cut_separated_and_taken)
{
    cor_auto_buf buf = {0};
    cor_buf_truncate(&buf, 0);
    cor_buf_separate(&buf, ", ");
    ck_assert_str_eq(cor_buf_str(&buf), "");
    cor_buf_add_str(&buf, "abc");
    cor_buf_truncate(&buf, 1);
    cor_buf_truncate(&buf, 9);
    cor_buf_separate(&buf, ", ");

    cor_auto_free char *first = cor_buf_take(&buf);
    cor_auto_free char *second = cor_buf_take(&buf);
    ck_assert_str_eq(first, "a, ");
    ck_assert_str_eq(second, "");
}

START_TEST(a_buffer_keeps_to_its_limit)
{
    cor_auto_buf buf = {0};
    ck_assert(cor_buf_add_within(&buf, "a\0", 2, 3));
    ck_assert(!cor_buf_add_within(&buf, "bc", 2, 3));
    ck_assert(cor_buf_add_within(&buf, "d", 1, 3));
    ck_assert_mem_eq(buf.data, "a\0d", 4);
}

static const struct {
    const char *text;
    const char *valid;
    const char *printable;
} texts[] = {
    {"é€😀", "é€😀", "é€😀"},
    {"\n\x1b[\x7f", "\n\x1b[\x7f", "\\n\\x1b[\\x7f"},
    {"\xc2\x9b", "\xc2\x9b", "\\xc2\\x9b"},
    {"x\x80y", "x" BAD "y", "x\\x80y"},
    {"\xe2\x82", BAD BAD, "\\xe2\\x82"},
    {"\xc0\xaf", BAD BAD, "\\xc0\\xaf"},
    {"\xed\xa0\x80", BAD BAD BAD, "\\xed\\xa0\\x80"},
    {"\xf4\x90\x80\x80", BAD BAD BAD BAD, "\\xf4\\x90\\x80\\x80"},
};

START_TEST(makes_foreign_text_safe)
{
    cor_auto_buf valid = {0};
    cor_auto_buf printable = {0};
    cor_buf_add_utf8(&valid, texts[_i].text, strlen(texts[_i].text));
    cor_buf_add_printable(&printable, texts[_i].text);
    ck_assert_str_eq(valid.data, texts[_i].valid);
    ck_assert_str_eq(printable.data, texts[_i].printable);
}

START_TEST(cuts_between_characters)
{
    static const size_t lengths[] = {0, 1, 1, 1, 4, 4};
    for (size_t limit = 0; limit < COR_COUNT(lengths); limit++)
        ck_assert_uint_eq(cor_utf8_prefix("a€", limit), lengths[limit]);
}

START_TEST(tests_both_ends)
{
    ck_assert(cor_starts_with("ab", "a") && !cor_starts_with("a", "ab"));
    ck_assert(cor_ends_with("ab", "b") && !cor_ends_with("b", "ab"));
}

START_TEST(adds_a_file_to_what_is_there)
{
    cor_auto_buf buf = {0};
    struct cor_error err;
    cor_buf_add_str(&buf, "> ");
    ck_assert(cor_buf_add_file(&buf, SOURCE_DIR "/CMakeLists.txt", SIZE_MAX, &err));
    ck_assert(cor_starts_with(buf.data, "> cmake_minimum_required"));
}

static const struct {
    const char *path;
    enum cor_code code;
    const char *message;
} bad_files[] = {
    {SOURCE_DIR "/missing", COR_E_NOT_FOUND, "/missing': No such file"},
    {SOURCE_DIR "/lib", COR_E_IO, "/lib': Is a directory"},
    {SOURCE_DIR "/LICENSE", COR_E_INVALID, "/LICENSE': larger than the limit of 1 KiB"},
};

START_TEST(says_why_a_file_cannot_be_read)
{
    cor_auto_buf buf = {0};
    struct cor_error err;
    ck_assert(!cor_buf_add_file(&buf, bad_files[_i].path, 1024, &err));
    ck_assert_int_eq(err.code, bad_files[_i].code);
    assert_contains(err.message, bad_files[_i].message);
}

START_TEST(an_error_gathers_context)
{
    struct cor_error err;
    ck_assert(!cor_fail(&err, COR_E_IO, "bad \xff"));
    ck_assert(!cor_fail(&err, COR_E_CONFLICT, "(%s)", err.message));
    ck_assert(!cor_wrap(&err, "step %d", 2));
    ck_assert_int_eq(err.code, COR_E_CONFLICT);
    ck_assert_str_eq(err.message, "step 2: (bad " BAD ")");
}

START_TEST(a_long_error_is_cut_between_characters)
{
    struct cor_error err;
    cor_fail(&err, COR_E_IO, "%*s€€€", COR_ERROR_SIZE - 9, "");
    ck_assert_str_eq(err.message + COR_ERROR_SIZE - 9, "€...");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_buffer_stays_terminated_as_it_grows);
    tcase_add_test(tests, a_buffer_is_cut_separated_and_taken);
    tcase_add_test(tests, a_buffer_keeps_to_its_limit);
    add_table_test(tests, makes_foreign_text_safe, texts);
    tcase_add_test(tests, cuts_between_characters);
    tcase_add_test(tests, tests_both_ends);
    tcase_add_test(tests, adds_a_file_to_what_is_there);
    add_table_test(tests, says_why_a_file_cannot_be_read, bad_files);
    tcase_add_test(tests, an_error_gathers_context);
    tcase_add_test(tests, a_long_error_is_cut_between_characters);
}
