#include "support/test.h"

#include "cli/controller_flags.h"

static const struct cor_flag file_flag = {
    .name = "--file",
    .letter = 'f',
    .value_name = "PATH",
    .is_required = true,
};
static const struct cor_flag output_flag = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("yaml", "json"),
    .fallback = "yaml",
};
static const struct cor_flag all_flag = {.name = "--all", .letter = 'A'};
static const struct cor_flag *const *const flags = COR_FLAGS(&file_flag, &output_flag, &all_flag);

/* The outcome is the files, the format, the switches and the operands; or the error. */
static const struct {
    const char *line;
    const char *outcome;
} lines[] = {
    {"--file a --file=b -f c -fd -f=e", "a b c d e yaml"},
    {"-f - --output json --all", "- json all"},
    {"-f =a --file==b --file=", "=a =b  yaml"},
    {"-ojson -Af a -o yaml --", "a yaml all"},
    {"-h", "yaml help"},
    {"--all", "missing flag: -f, --file PATH"},
    {"--file", "flag '--file' needs a value"},
    {"-f a -o", "flag '-o' needs a value"},
    {"-f a --all=true", "a yaml all"},
    {"-f a -A --all=false", "a yaml"},
    {"--all=yes", "--all: 'yes' is not true or false"},
    {"--outptu=json", "unknown flag '--outptu'; did you mean '--output'?"},
    {"--outp json", "unknown flag '--outp'; did you mean '--output'?"},
    {"-all", "unknown flag '-all'; did you mean '--all'?"},
    {"-x", "unknown flag '-x'; choose from --file, --output, --all, --help"},
    {"-o JSON", "--output: unknown value 'JSON'; did you mean 'json'?"},
    {"-o jsno", "--output: unknown value 'jsno'; did you mean 'json'?"},
    {"-o toml", "--output: unknown value 'toml'; choose from yaml, json"},
    {"x -f a y --all -- -o", "a yaml all <x> <y> <-o>"},
};

START_TEST(a_command_line_is_read_as_kubectl_would)
{
    cor_auto_free char *line = cor_format("command %s", lines[_i].line);
    char *argv[16] = {0};
    int argc = 0;
    for (char *rest = line; rest;)
        argv[argc++] = strsep(&rest, " ");

    struct cor_error err;
    cor_auto(cor_args) args = cor_args_new(flags, argc, argv, &err);

    cor_auto_buf outcome = {0};
    bool is_valid = args && cor_args_check_required(args, flags, &err);
    if (is_valid) {
        for (const char *const *file = cor_args_values(args, &file_flag); *file; file++)
            cor_buf_printf(&outcome, "%s ", *file);
        cor_buf_add_str(&outcome, output_flag.choices[cor_args_choice(args, &output_flag)]);
        cor_buf_add_str(&outcome, cor_args_value(args, &all_flag) ? " all" : "");
        cor_buf_add_str(&outcome, cor_args_value(args, &cor_flag_help) ? " help" : "");
        cor_vec_each (const char, operand, cor_args_operands(args))
            cor_buf_printf(&outcome, " <%s>", operand);
    }
    ck_assert_str_eq(is_valid ? outcome.data : err.message, lines[_i].outcome);
}
END_TEST

static const struct cor_controller north = {.name = "north"};
static const struct cor_controller east = {.name = "east"};
static const struct cor_controller south = {.name = "south"};
static const struct cor_controller *const controllers[] = {&north, &east, &south, NULL};

static const struct {
    const char *list;
    const char *outcome;
} selections[] = {
    {"*", "north east south"},
    {"south, north,south", "north south"},
    {"-east,*", "north south"},
    {"-east", "north south"},
    {"north,-east", "north"},
    {"east,-east", "--controllers 'east,-east' selects no controller"},
    {"", "--controllers '' selects no controller"},
    {"*,-suoth", "unknown controller 'suoth'; did you mean 'south'?"},
    {"up", "unknown controller 'up'; choose from north, east, south"},
};

START_TEST(a_list_selects_controllers)
{
    struct cor_error err;
    cor_auto_free const struct cor_controller **selection =
        cor_selection_new(controllers, selections[_i].list, &err);

    cor_auto_buf names = {0};
    for (size_t i = 0; selection && selection[i]; i++) {
        cor_buf_separate(&names, " ");
        cor_buf_add_str(&names, selection[i]->name);
    }
    ck_assert_str_eq(selection ? cor_buf_str(&names) : err.message, selections[_i].outcome);
}
END_TEST

static const struct {
    const char *text;
    int64_t ms; /* -1 if it is refused */
} durations[] = {
    {"15s", 15000},    {"1m30s", 90000}, {"250ms", 250}, {"1.5s", 1500},
    {"24h", 86400000}, {"25h", -1},      {"15", -1},     {"", -1},
    {"-1s", -1},       {"1sec", -1},     {"1e999s", -1},
};

START_TEST(a_duration_is_read_as_go_writes_it)
{
    struct cor_flag flag = {.name = "--wait", .value_name = "T", .fallback = durations[_i].text};
    struct cor_error err;
    cor_auto(cor_args) args = cor_args_new(COR_FLAGS(&flag), 1, (char *[]){NULL, NULL}, &err);
    uint64_t ms;
    ck_assert_int_eq(cor_args_duration(args, &flag, &ms, &err) ? (int64_t)ms : -1,
                     durations[_i].ms);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_duration_is_read_as_go_writes_it, durations);
    add_table_test(tests, a_command_line_is_read_as_kubectl_would, lines);
    add_table_test(tests, a_list_selects_controllers, selections);
}
