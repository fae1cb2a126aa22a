#include "fake/sandbox.h"
#include "support/test.h"

static const struct cor_kind kind = {"example.test", "Task", "tasks",
                                     .versions = COR_STRINGS("v1")};
static const struct cor_index by_need = {.field = "needs"};

static json_t *cycle_sizes; /* by name, as each task's latest pass saw it */
static int passes;

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)plan;
    (void)err;
    cor_set_int(cycle_sizes, (int64_t)cor_len(cor_view_cycle(view, key)), key.name);
    passes++;
    return true;
}

static const struct cor_watch tasks = {
    .kind = &kind,
    .fields = COR_STRINGS("needs"),
    .indexes = COR_INDEXES(&by_need),
    .depends_on = &by_need,
};

static const struct cor_controller controller = {"tasks", &tasks, .reconcile = reconcile};
static const struct cor_controller *const controllers[] = {&controller, NULL};

static void put_task(struct cor_sandbox *sandbox, int number, int first_need, int second_need)
{
    cor_auto_free char *text =
        cor_format("{'apiVersion':'example.test/v1','kind':'Task','needs':['t%d','t%d'],"
                   "'metadata':{'namespace':'default','name':'t%d'}}",
                   first_need, second_need, number);
    json_auto_t *task = json_of(text);
    cor_fake_server_put(cor_sandbox_server(sandbox), task);
}

static void settle(struct cor_sandbox *sandbox)
{
    struct cor_error err;
    passes = 0;
    ck_assert_msg(cor_sandbox_settle(sandbox, &err), "%s", err.message);
}

static int64_t seen_cycle_size(int number)
{
    cor_auto_free char *name = cor_format("t%d", number);
    return cor_get_int(cycle_sizes, 0, name);
}

enum {
    SMALL = 8,
    LONG = 2000,
};

static bool reaches(int needs[SMALL][2], int from, int to, unsigned *visited)
{
    if (from >= SMALL || *visited & (1U << from))
        return false;
    *visited |= 1U << from;
    return from == to || reaches(needs, needs[from][0], to, visited) ||
           reaches(needs, needs[from][1], to, visited);
}

static int true_cycle_size(int needs[SMALL][2], int task)
{
    int size = 0;
    for (int other = 0; other < SMALL; other++)
        size += reaches(needs, task, other, &(unsigned){0}) &&
                reaches(needs, other, task, &(unsigned){0});
    return size > 1 ? size : 0;
}

START_TEST(every_task_hears_of_its_cycle_through_any_edits)
{
    json_auto_t *sizes = cor_object_new();
    cycle_sizes = sizes;
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    int needs[SMALL][2];
    uint32_t state = 1;
    for (int edit = 0; edit < 600; edit++) {
        state = state * 1664525 + 1013904223;
        int task = edit < SMALL ? edit : (int)(state >> 24) % SMALL;
        needs[task][0] = (int)(state >> 16 & 0xff) % (SMALL + 1);
        needs[task][1] = (int)(state >> 8 & 0xff) % (2 * SMALL);
        put_task(sandbox, task, needs[task][0], needs[task][1]);
        if (edit < SMALL || state >> 31)
            continue;

        settle(sandbox);
        for (task = 0; task < SMALL; task++)
            ck_assert_int_eq(seen_cycle_size(task), true_cycle_size(needs, task));
    }
}
END_TEST

START_TEST(a_change_to_a_long_chain_wakes_only_those_that_it_concerns)
{
    json_auto_t *sizes = cor_object_new();
    cycle_sizes = sizes;
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, 0);
    for (int task = 0; task < LONG; task++)
        put_task(sandbox, task, task + 1, LONG);
    settle(sandbox);
    ck_assert_int_eq(passes, LONG);

    put_task(sandbox, LONG - 1, LONG, LONG + 1);
    settle(sandbox);
    ck_assert_int_eq(passes, 2);

    put_task(sandbox, LONG - 1, 0, LONG);
    settle(sandbox);
    ck_assert_int_eq(passes, LONG);
    ck_assert_int_eq(seen_cycle_size(LONG / 2), LONG);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_task_hears_of_its_cycle_through_any_edits);
    tcase_add_test(tests, a_change_to_a_long_chain_wakes_only_those_that_it_concerns);
}
