#include "support/test.h"

#include "base/dlist.h"
#include "base/loop.h"
#include "base/map.h"
#include "base/vec.h"

#include <stdio.h>

static int compare_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

START_TEST(a_vector_keeps_its_order)
{
    static const char *const letters[] = {"e", "b", "d", "a", "f", "c"};
    cor_auto_vec vec = {0};
    for (size_t i = 0; i < COR_COUNT(letters); i++)
        cor_vec_push(&vec, letters[i]);
    cor_vec_sort(&vec, compare_text);
    cor_vec_remove(&vec, letters[1]);
    cor_vec_remove(&vec, letters[1]);
    ck_assert(cor_vec_has(&vec, letters[0]) && !cor_vec_has(&vec, letters[1]));

    cor_auto_buf seen = {0};
    cor_vec_each (const char, letter, &vec) {
        cor_buf_add_str(&seen, letter);
        if (*letter == 'a')
            cor_vec_push(&vec, "z");
    }
    ck_assert_str_eq(seen.data, "acdefz");
}

START_TEST(a_map_agrees_with_an_array_under_random_changes)
{
    static char keys[200][32];
    const char *expected[COR_COUNT(keys)] = {0};
    cor_auto(cor_loop) chance = cor_loop_simulated_new(1, 0);
    cor_auto_map map = {0};
    for (size_t i = 0; i < COR_COUNT(keys); i++)
        snprintf(keys[i], sizeof keys[i], "%*zu", (int)(i % 20), i);

    int disagreements = 0;
    for (int step = 0; step < 50000; step++) {
        size_t i = cor_loop_random(chance, COR_COUNT(keys));
        const char *value = cor_loop_random(chance, 2) ? keys[i] : NULL;
        disagreements += cor_map_get(&map, keys[i]) != expected[i];
        void *old = value ? cor_map_put(&map, keys[i], value) : cor_map_remove(&map, keys[i]);
        disagreements += old != expected[i];
        expected[i] = value;
    }
    ck_assert_int_eq(disagreements, 0);

    size_t present = 0;
    size_t visited = 0;
    for (size_t i = 0; i < COR_COUNT(keys); i++)
        present += expected[i] != NULL;
    cor_map_each (const char, value, &map)
        visited += cor_map_get(&map, value) == value;
    ck_assert_uint_eq(map.len, present);
    ck_assert_uint_eq(visited, present);
}

struct letter {
    char name;
    struct cor_link link;
};

static const char *const after_removal[] = {"bca", "acb", "abc"};

START_TEST(a_chain_gives_up_any_link)
{
    struct letter letters[] = {{.name = 'a'}, {.name = 'b'}, {.name = 'c'}};
    struct cor_dlist chain = {0};
    for (size_t i = 0; i < COR_COUNT(letters); i++)
        cor_dlist_append(&chain, &letters[i].link);
    cor_dlist_remove(&chain, &letters[_i].link);
    ck_assert_uint_eq(chain.len, 2);
    cor_dlist_append(&chain, &letters[_i].link);

    cor_auto_buf seen = {0};
    for (struct letter *next;
         (next = cor_container_of(cor_dlist_shift(&chain), struct letter, link));)
        cor_buf_add_char(&seen, next->name);
    ck_assert_str_eq(seen.data, after_removal[_i]);
    ck_assert(!chain.len && !chain.first && !chain.last);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_vector_keeps_its_order);
    tcase_add_test(tests, a_map_agrees_with_an_array_under_random_changes);
    add_table_test(tests, a_chain_gives_up_any_link, after_removal);
}
