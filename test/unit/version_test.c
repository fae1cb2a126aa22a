/* A program that asks for more than this library has. */
#include "support/test.h"

#include <coracle/program.h>
#include <coracle/trial.h>

#include <stdio.h>
#include <unistd.h>

#if COR_VERSION < COR_VERSION_OF(0, 1, 0) || COR_VERSION_OF(0, 999, 999) >= COR_VERSION_OF(1, 0, 0)
#error "the preprocessor must be able to compare versions"
#endif

static bool reconcile(const struct cor_view *view, const json_t *object, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)object, (void)plan, (void)err;
    return true;
}

static struct cor_kind kind = COR_KIND("test.io", "v1", "Box", "boxes");
static struct cor_index by_size = {.field = "spec.size"};
static struct cor_watch primary = {&kind, .indexes = COR_INDEXES(&by_size)};
static struct cor_watch secrets = {&cor_kind_secret};
static struct cor_flag flag = {"--lid", .help = "A lid"};
static struct cor_finalizer finalizer = {"test.io/a", reconcile};
static struct cor_meter meter;
static struct cor_webhook webhook = {.flag = &flag};
static struct cor_poll poll;
static struct cor_controller controller = {
    .name = "boxes",
    .primary = &primary,
    .watches = COR_WATCHES(&secrets),
    .flags = COR_FLAGS(&flag),
    .reconcile_object = reconcile,
    .finalizer = &finalizer,
};
static struct cor_program program = {"boxes", "1", "Boxes.", COR_CONTROLLERS(&controller)};

static char printed[512];

static void capture_output(void)
{
    dup2(fileno(tmpfile()), STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static const char *output(void)
{
    ck_assert_int_gt(pread(STDERR_FILENO, printed, sizeof printed - 1, 0), 0);
    return printed;
}

static int print_version(int headers_version)
{
    capture_output();
    char *argv[] = {(char *)"boxes", (char *)"version", NULL};
    return cor_main_for(headers_version, &program, 2, argv);
}

START_TEST(the_build_has_the_version_of_the_header)
{
    cor_auto_free char *text =
        cor_format("%d.%d.%d", COR_VERSION_MAJOR, COR_VERSION_MINOR, COR_VERSION_PATCH);
    ck_assert_str_eq(text, CORACLE_VERSION);
}

static const int accepted[] = {COR_VERSION_OF(0, 1, 0), COR_VERSION, COR_VERSION + 1};

START_TEST(an_earlier_release_or_a_later_patch_runs)
{
    cor_auto(cor_trial) trial = cor_trial_new_for(accepted[_i], &controller, NULL, NULL);
    ck_assert_ptr_nonnull(trial);
    ck_assert_int_eq(print_version(accepted[_i]), 0);
    ck_assert_str_eq(output(), "boxes 1\n");
}

static const int refused[][2] = {
    {COR_VERSION_MAJOR, COR_VERSION_MINOR + 1},
    {COR_VERSION_MAJOR + 1, 0},
};

START_TEST(a_later_release_is_refused_in_plain_words)
{
    int version = COR_VERSION_OF(refused[_i][0], refused[_i][1], 3);
    cor_auto_free char *want = cor_format("needs libcoracle %d.%d or later, and has found %s",
                                          refused[_i][0], refused[_i][1], CORACLE_VERSION);
    struct cor_error err;
    ck_assert_ptr_null(cor_trial_new_for(version, &controller, NULL, &err));
    assert_contains(err.message, want);
    ck_assert_int_eq(print_version(version), 1);
    assert_contains(output(), want);
}

START_TEST(a_trial_without_an_err_prints_why_it_cannot_start)
{
    capture_output();
    controller.name = NULL;
    ck_assert_ptr_null(cor_trial_new(&controller, NULL, NULL));
    assert_contains(output(), "'name' must be a DNS label");
}

#define LAST_WORD(value) (&(value).reserved[COR_COUNT((value).reserved) - 1])

static const struct {
    const void **word;
    const char *message;
} members[] = {
    {LAST_WORD(program), "struct cor_program sets a member that libcoracle " CORACLE_VERSION},
    {LAST_WORD(controller), "controller 'boxes': a struct cor_controller sets"},
    {&controller.reserved[0], "struct cor_controller sets"},
    {LAST_WORD(primary), "kind 'Box': a struct cor_watch sets"},
    {LAST_WORD(secrets), "kind 'Secret': a struct cor_watch sets"},
    {LAST_WORD(kind), "struct cor_kind sets"},
    {LAST_WORD(by_size), "struct cor_index sets"},
    {LAST_WORD(flag), "struct cor_flag sets"},
    {LAST_WORD(finalizer), "struct cor_finalizer sets"},
    {LAST_WORD(meter), "struct cor_meter sets"},
    {LAST_WORD(webhook), "struct cor_webhook sets"},
    {LAST_WORD(poll), "struct cor_poll sets"},
};

START_TEST(a_member_from_a_later_release_is_refused)
{
    controller.meter = &meter;
    controller.webhook = &webhook;
    controller.poll = &poll;
    *members[_i].word = "set";
    ck_assert_int_eq(print_version(COR_VERSION), 1);
    assert_contains(output(), members[_i].message);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_build_has_the_version_of_the_header);
    add_table_test(tests, an_earlier_release_or_a_later_patch_runs, accepted);
    add_table_test(tests, a_later_release_is_refused_in_plain_words, refused);
    tcase_add_test(tests, a_trial_without_an_err_prints_why_it_cannot_start);
    add_table_test(tests, a_member_from_a_later_release_is_refused, members);
}
