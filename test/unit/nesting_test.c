#include "support/test.h"

#include "json/simd.h"
#include "json/span.h"

#include <stdlib.h>

START_TEST(vector_lanes_match_as_single_bytes_do)
{
    static const uint8_t patterns[][2] = {{'"', 0}, {'{', 0x20}, {0, 0x1f}, {0x80, 0x7f}};
    for (int first = 0; first < 256; first++) {
        char bytes[COR_SIMD_BYTES];
        for (int i = 0; i < COR_SIMD_BYTES; i++)
            bytes[i] = (char)(first + i * 0x20 + i / 8);
        for (size_t i = 0; i < COR_COUNT(patterns); i++)
            ck_assert_uint_eq(cor_simd_match(bytes, patterns[i][0], patterns[i][1]),
                              cor_simd_match_singly(bytes, patterns[i][0], patterns[i][1]));
    }
    ck_assert_uint_eq(cor_simd_match("{a[;}{..........", '{', 0x20), 0x25);
}

START_TEST(finds_the_end_wherever_the_pieces_are_cut)
{
    static const char text[] =
        "{\"a\\\"}\":[\"\\\\\",{}],\"a key that takes us into a second block\":"
        "[\"]]\\\\\\\"}\",{\"k:{\\\"name\\\":\\\"a\\\"}\":{}}]} {}";
    const char *end = text + strlen(text);
    for (size_t size = 1; size <= strlen(text); size++) {
        struct cor_nesting nesting = {0};
        const char *found = NULL;
        for (size_t at = 0; !found && at < strlen(text); at += size)
            found = cor_nesting_scan(&nesting, text + at, text + at + strnlen(text + at, size));
        ck_assert_ptr_eq(found, end - strlen(" {}"));
    }
}

/* Of exactly `len` bytes, so that the sanitizer sees a read past them. */
static char *noise_new(unsigned *seed, size_t len, const char *letters)
{
    char *text = cor_alloc(len);
    for (size_t i = 0; i < len; i++)
        text[i] = letters[(size_t)rand_r(seed) % strlen(letters)];
    return text;
}

/* A piece of one byte is too short for any vector. */
START_TEST(blocks_and_single_bytes_agree_on_any_text)
{
    static const char *const alphabets[] = {"{[]}\"\\a;\xfb", "{[]}{aaaaaaaa\"\\",
                                            "\\\\\\\\\\\"}{"};
    unsigned seed = 1;
    for (size_t round = 0; round < 6000; round++) {
        size_t len = 1 + round % 300;
        cor_auto_free char *text = noise_new(&seed, len, alphabets[round / 300 % 3]);
        struct cor_nesting whole = {.depth = round % 7};
        struct cor_nesting single = whole;
        const char *found = NULL;
        for (size_t at = 0; !found && at < len; at++)
            found = cor_nesting_scan(&single, text + at, text + at + 1);

        if (cor_nesting_scan(&whole, text, text + len) != found || whole.depth != single.depth ||
            whole.in_string != single.in_string || whole.after_backslash != single.after_backslash)
            ck_abort_msg("they differ on %.*s", (int)len, text);
    }
}

START_TEST(a_string_ends_at_its_first_unescaped_quote)
{
    unsigned seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        size_t len = round % 60;
        cor_auto_free char *text = noise_new(&seed, len, "aaaaaaaaaaaaaaaa\\\\\\\"");
        size_t quote = 0;
        while (quote < len && text[quote] != '"')
            quote += text[quote] == '\\' ? 2 : 1;
        if (cor_string_scan(text, text + len) != (quote < len ? text + quote + 1 : NULL))
            ck_abort_msg("wrong end of %.*s", (int)len, text);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, vector_lanes_match_as_single_bytes_do);
    tcase_add_test(tests, finds_the_end_wherever_the_pieces_are_cut);
    tcase_add_test(tests, blocks_and_single_bytes_agree_on_any_text);
    tcase_add_test(tests, a_string_ends_at_its_first_unescaped_quote);
}
