/* Supplied certificate files, on a simulated clock. */
#include "server/tls.h"
#include "support/folder.h"
#include "support/pki.h"
#include "support/test.h"
#include "webhook/cert_watcher.h"

#include <sys/stat.h>
#include <unistd.h>

static char *folder;
static struct cor_loop *loop;
static int pairs_taken;
static struct cor_read_counts counts;

static bool take(void *arg, const char *chain, const char *key, struct cor_error *err)
{
    (void)arg;
    cor_auto(cor_tls_cert) cert = cor_tls_cert_new(chain, key, err);
    pairs_taken += cert != NULL;
    return cert;
}

static struct cor_cert_watcher *watcher_new(struct cor_error *err)
{
    return cor_cert_watcher_new(
        &(struct cor_cert_watcher_options){loop, "tls.crt", "tls.key", take, .counts = &counts},
        err);
}

static void set_up(void)
{
    folder = enter_new_folder();
    loop = cor_loop_simulated_new(1, 0);
    pairs_taken = 0;
    counts = (struct cor_read_counts){0};
    write_key_pair("tls.crt", "tls.key");
}

static void tear_down(void)
{
    cor_loop_free(loop);
    remove_folder(folder);
}

START_TEST(only_a_new_and_whole_pair_is_taken)
{
    cor_auto(cor_cert_watcher) watcher = watcher_new(&(struct cor_error){0});
    ck_assert_ptr_nonnull(watcher);
    cor_loop_advance(loop, 10000);
    ck_assert_int_eq(pairs_taken, 1);

    write_key_pair("tls.crt", "next.key");
    cor_loop_advance(loop, 10000);
    unlink("tls.key");
    cor_loop_advance(loop, 10000);
    rename("next.key", "tls.key");
    cor_loop_advance(loop, 9999);
    ck_assert_int_eq(pairs_taken, 1);
    cor_loop_advance(loop, 1);
    ck_assert_int_eq(pairs_taken, 2);

    ck_assert_uint_eq(counts.reads, 5);
    ck_assert_uint_eq(counts.failures, 2);
}
END_TEST

static const char *const files[] = {"tls.crt", "tls.key"};

START_TEST(a_fifo_is_not_waited_for)
{
    cor_auto(cor_cert_watcher) watcher = watcher_new(&(struct cor_error){0});
    ck_assert_ptr_nonnull(watcher);
    unlink(files[_i]);
    ck_assert_int_eq(mkfifo(files[_i], 0600), 0);

    cor_loop_advance(loop, 10000);

    ck_assert_uint_eq(counts.reads, 2);
    ck_assert_uint_eq(counts.failures, 1);
}
END_TEST

START_TEST(an_unusable_first_pair_is_an_error)
{
    struct cor_error err;
    write_key_pair("other.crt", "tls.key");
    ck_assert_ptr_null(watcher_new(&err));
    assert_contains(err.message, "cannot use 'tls.crt' and 'tls.key': the key is not that of");

    write_file("tls.key", "");
    ck_assert_ptr_null(watcher_new(&err));
    assert_contains(err.message, "not a certificate and an unencrypted key");

    unlink("tls.crt");
    ck_assert_ptr_null(watcher_new(&err));
    assert_contains(err.message, "'tls.crt'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_a_new_and_whole_pair_is_taken);
    add_table_test(tests, a_fifo_is_not_waited_for, files);
    tcase_add_test(tests, an_unusable_first_pair_is_an_error);
}
