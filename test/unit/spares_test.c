#include "support/test.h"

#include "base/spares.h"

#include <malloc.h>
#include <stdlib.h>

START_TEST(a_block_is_used_again)
{
    struct cor_spares spares = {0};
    void *block = malloc(72);
    cor_spares_give(&spares, block);
    ck_assert_uint_eq(spares.bytes, 72);
    ck_assert_ptr_eq(cor_spares_take(&spares, 60), block);
    ck_assert_uint_eq(spares.bytes, 0);
    free(block);
}

START_TEST(no_block_is_too_small)
{
    struct cor_spares spares = {0};
    cor_spares_give(&spares, NULL);
    for (size_t size = 1; size < 400; size++)
        cor_spares_give(&spares, malloc(size));
    for (size_t size = 1; size < 400; size++) {
        void *block = cor_spares_take(&spares, size);
        ck_assert_uint_ge(malloc_usable_size(block), size);
        cor_spares_give(&spares, block);
    }
    cor_spares_release(&spares);
    ck_assert_uint_eq(spares.bytes, 0);
}

START_TEST(it_holds_no_more_than_its_limit)
{
    struct cor_spares spares = {0};
    for (size_t bytes = 0; bytes < 2 * COR_SPARES_LIMIT; bytes += 200)
        cor_spares_give(&spares, malloc(200));
    ck_assert_uint_eq(spares.bytes, COR_SPARES_LIMIT / 200 * 200);
    cor_spares_release(&spares);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_block_is_used_again);
    tcase_add_test(tests, no_block_is_too_small);
    tcase_add_test(tests, it_holds_no_more_than_its_limit);
}
