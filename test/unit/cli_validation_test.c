/* What an author can get wrong in a declaration is named, where it would crash or go unnoticed. */
#include "support/test.h"

#include "cli/command.h"

#define KIND(...) (&(const struct cor_kind){.name = "Ink", __VA_ARGS__})
#define INK KIND(.group = "", .plural = "inks", .versions = COR_STRINGS("v1"))
#define WATCH(...) (&(const struct cor_watch){__VA_ARGS__})
#define FLAG(...) (&(const struct cor_flag){.help = "Any", __VA_ARGS__})
#define CONTROLLER(...) (&(const struct cor_controller){.reconcile = reconcile, __VA_ARGS__})
#define WATCHING(...) CONTROLLER(.name = "pen", .primary = WATCH(__VA_ARGS__))
#define WITH(...) CONTROLLER(.name = "pen", .primary = WATCH(.kind = INK), __VA_ARGS__)

static bool reconcile(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)key, (void)plan, (void)err;
    return true;
}

static bool is_never_needed(const struct cor_view *view)
{
    (void)view;
    return false;
}

static const char *complaint_about(struct cor_program program)
{
    static struct cor_error err;
    const struct cor_command *const commands[] = {&cor_command_run, &cor_command_render,
                                                  &cor_command_plan, NULL};
    return cor_cli_check(&(struct cor_cli){&program, .commands = commands}, &err) ? "none"
                                                                                  : err.message;
}

static const struct {
    const struct cor_controller *controller;
    const char *complaint;
} controllers[] = {
    {WATCHING(.kind = INK, .fields = COR_STRINGS("*", "!a[b.c].d", "e.*")), "none"},
    {CONTROLLER(.primary = WATCH(.kind = INK)), "controller '': 'name' must be"},
    {&(const struct cor_controller){.name = "pen"}, "'reconcile' must be set"},
    {CONTROLLER(.name = "pen"), "'primary' must be set"},
    {WATCHING(.selector = "a"), "needs a 'kind'"},
    {WATCHING(.kind = KIND(.plural = "inks")), "controller 'pen': kind 'Ink': its 'group'"},
    {WATCHING(.kind = KIND(.group = "")), "its 'plural'"},
    {WATCHING(.kind = KIND(.group = "", .plural = "inks")), "its 'versions'"},
    {WATCHING(.kind = INK, .selector = "a in"), "kind 'Ink': 'selector': "},
    {WATCHING(.kind = INK, .fields = COR_STRINGS("data[a.b")), "'data[a.b' is not a path"},
    {WATCHING(.kind = INK, .only_with = COR_STRINGS("a..b")), "'a..b' is not a path"},
    {WATCHING(.kind = INK, .names_primary = ""), "'' is not a path"},
    {WATCHING(.kind = INK, .is_needed = is_never_needed), "'primary' must be cached"},
    {WITH(.watches =
              COR_WATCHES(WATCH(.kind = INK, .is_needed = is_never_needed, .is_optional = true))),
     "excludes"},
    {WATCHING(.kind = INK, .indexes = COR_INDEXES(&(const struct cor_index){.field = "a[]"})),
     "'a[]'"},
    {WITH(.watches = COR_WATCHES(WATCH(.kind = INK))), "kind 'Ink' is declared twice"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--image", .letter = 'i'))), "none"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--then"), FLAG(.name = "--advance"))), "none"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--leader-elect-on-loss"))), "none"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--all-namespaces"))), "none"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--address", .letter = 'A'))), "none"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "image"))), "like --some-name"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--namespace"))), "of '--namespace' in 'run'"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--font", .letter = 'f'))), "'--filename' in 'render'"},
    {WITH(.flags = COR_FLAGS(FLAG(.name = "--host", .letter = 'h'))), "of '--help'"},
};

START_TEST(a_controller_is_checked)
{
    const struct cor_controller *const all[] = {controllers[_i].controller, NULL};
    const char *complaint = complaint_about((struct cor_program){"pens", "1", "Writes.", all});
    assert_contains(complaint, controllers[_i].complaint);
}

START_TEST(the_program_is_checked)
{
    const struct cor_controller *pen = WATCHING(.kind = INK);
    struct cor_program program = {"My pens", "1", NULL, COR_CONTROLLERS(pen, pen)};
    ck_assert_str_eq(complaint_about(program), "the program's 'name' must be a DNS label");
    program.name = "pens";
    assert_contains(complaint_about(program), "a 'summary'");
    program.summary = "Writes.";
    ck_assert_str_eq(complaint_about(program), "two controllers are named 'pen'");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_controller_is_checked, controllers);
    tcase_add_test(tests, the_program_is_checked);
}
