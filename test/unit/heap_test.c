/* The sanitized build must not pool. `hack/test clang` runs these with glibc's own malloc. */
#include "base/heap.h"
#include "support/test.h"

#include <malloc.h>
#include <pthread.h>

#ifdef __SANITIZE_ADDRESS__

START_TEST(a_sanitizer_sees_every_free)
{
    json_free_t free_json;
    cor_heap_pool_json();
    json_get_alloc_funcs(NULL, &free_json);
    ck_assert(free_json == free);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sanitizer_sees_every_free);
}

#else

static void *build_and_free(void *arg)
{
    json_auto_t *list = cor_array_new();
    for (int i = 0; i < 50000; i++)
        cor_push(list, cor_str_new("some text"));
    return arg;
}

START_TEST(the_pool_is_bounded_and_a_trim_empties_it)
{
    cor_heap_pool_json();
    size_t before = mallinfo2().uordblks;
    build_and_free(NULL);
    ck_assert_uint_gt(mallinfo2().uordblks, before + 256 * 1024);
    ck_assert_uint_lt(mallinfo2().uordblks, before + 1024 * 1024);
    cor_heap_trim();
    ck_assert_uint_lt(mallinfo2().uordblks, before + 64 * 1024);
}
END_TEST

START_TEST(short_threads_leave_nothing_behind)
{
    cor_heap_pool_json();
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < 20; i++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, build_and_free, NULL), 0);
        pthread_join(thread, NULL);
    }
    ck_assert_uint_lt(mallinfo2().uordblks, before + 64 * 1024);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_pool_is_bounded_and_a_trim_empties_it);
    tcase_add_test(tests, short_threads_leave_nothing_behind);
}

#endif
