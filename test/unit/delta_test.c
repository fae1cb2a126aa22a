#include "base/loop.h"
#include "cache/delta.h"
#include "support/test.h"

static struct cor_span span_of(const struct cor_buf *buf)
{
    return (struct cor_span){cor_buf_str(buf), buf->len};
}

/* Returns the size of the delta. */
static size_t assert_round_trip(struct cor_span base, struct cor_span text)
{
    cor_auto(cor_differ) differ = cor_differ_new(base);
    cor_auto_buf delta = {0};
    cor_auto_buf back = {0};
    cor_delta_write(&delta, differ, text);
    cor_delta_expand(&back, base, span_of(&delta));
    ck_assert_uint_eq(back.len, text.len);
    ck_assert(memcmp(cor_buf_str(&back), text.data, text.len) == 0);
    return delta.len;
}

START_TEST(what_the_base_has_is_not_repeated)
{
    const char *base = "{'spec':{'nodeName':'north-1','restartPolicy':'Always'}}";
    const char *text = "{'spec':{'nodeName':'south-2','restartPolicy':'Always'}}";
    size_t len = strlen(text);
    ck_assert_uint_eq(assert_round_trip((struct cor_span){base, len}, (struct cor_span){text, len}),
                      2 + 2 + strlen("south-2"));
}
END_TEST

START_TEST(a_value_that_comes_twice_is_held_once)
{
    const char *base = "{'createdAt':'09:15:00','scheduledAt':'09:15:00','phase':'Running'}";
    const char *text = "{'createdAt':'17:42:31','scheduledAt':'17:42:31','phase':'Running'}";
    size_t len = strlen(text);
    ck_assert_uint_eq(assert_round_trip((struct cor_span){base, len}, (struct cor_span){text, len}),
                      2 + 2 + strlen("17:42:31") + 3);
}
END_TEST

static void add_noise(struct cor_buf *out, struct cor_loop *dice, size_t len, unsigned symbols)
{
    for (; len > 0; len--)
        cor_buf_add_char(out, (char)cor_loop_random(dice, symbols));
}

static const size_t base_lens[] = {0, 7, 8, 9, 255, 256, 3000, 65535, 65536, 70000};

START_TEST(any_mix_of_pieces_and_noise_comes_back)
{
    cor_auto(cor_loop) dice = cor_loop_simulated_new(_i, 0);
    for (int round = 0; round < 50; round++) {
        unsigned symbols = round % 2 ? 256 : 2;
        cor_auto_buf base = {0};
        cor_auto_buf text = {0};
        add_noise(&base, dice, base_lens[_i], symbols);
        for (int part = 0; part < round % 10; part++) {
            size_t at = cor_loop_random(dice, base.len + 1);
            add_noise(&text, dice, cor_loop_random(dice, 600), symbols);
            cor_buf_add(&text, cor_buf_str(&base) + at, cor_loop_random(dice, base.len - at + 1));
        }
        assert_round_trip(span_of(&base), span_of(&text));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_the_base_has_is_not_repeated);
    tcase_add_test(tests, a_value_that_comes_twice_is_held_once);
    add_table_test(tests, any_mix_of_pieces_and_noise_comes_back, base_lens);
}
