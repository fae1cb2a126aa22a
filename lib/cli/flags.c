#include "cli/flags.h"

#include "base/self.h"
#include "base/text.h"
#include "cli/spelling.h"

#include <coracle/timestamp.h>

#include <assert.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const struct cor_flag cor_flag_help = {.name = "--help", .letter = 'h', .help = "Show this help"};

enum {
    LONGEST_DURATION_MS = 24 * 3600 * 1000,
};

/* How getopt reports what is not a letter. */
enum {
    OPERAND_CODE = 1,
    FIRST_LONG_CODE = 256, /* plus the flag's position */
};

/* A flag, and what was given for it. */
struct setting {
    const struct cor_flag *flag;
    char *fallback;
    const char **values;
    size_t len;
};

struct cor_args {
    struct cor_vec settings;
    struct cor_vec operands;
};

bool cor_flag_takes_value(const struct cor_flag *flag)
{
    return flag->value_name || flag->choices;
}

bool cor_flags_clash(const struct cor_flag *a, const struct cor_flag *b)
{
    return cor_str_equal(a->name, b->name) || (a->letter && a->letter == b->letter);
}

static size_t choice_of(const struct cor_flag *flag, const char *value)
{
    size_t index = 0;
    while (flag->choices[index] && !cor_str_equal(flag->choices[index], value))
        index++;
    return index;
}

static void declare(struct cor_args *args, const struct cor_flag *flag)
{
    struct setting *setting = cor_alloc(sizeof *setting);
    *setting = (struct setting){.flag = flag, .values = cor_alloc(sizeof *setting->values)};
    setting->fallback = cor_with_own_name_new(flag->fallback);
    cor_vec_push(&args->settings, setting);
}

static bool fail_choice(const struct cor_flag *flag, const char *value, struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const char *const *choice = flag->choices; *choice; choice++)
        cor_vec_push(&known, *choice);
    cor_fail_unknown(err, "value", value, &known);
    return cor_wrap(err, "%s", flag->name);
}

static bool record(struct setting *setting, const char *value, struct cor_error *err)
{
    const struct cor_flag *flag = setting->flag;
    if (flag->choices && !flag->choices[choice_of(flag, value)])
        return fail_choice(flag, value, err);

    setting->values = cor_resize(setting->values, setting->len + 2, sizeof *setting->values);
    setting->values[setting->len++] = value;
    setting->values[setting->len] = NULL;
    return true;
}

static bool record_switch(struct setting *setting, const char *value, struct cor_error *err)
{
    if (!value || cor_str_equal(value, "true"))
        return record(setting, "", err);
    if (!cor_str_equal(value, "false"))
        return cor_fail_value(err, setting->flag, value, "true or false");
    setting->len = 0;
    setting->values[0] = NULL;
    free(cor_take(&setting->fallback));
    return true;
}

static bool fail_flag(const struct cor_args *args, const char *spelling, struct cor_error *err)
{
    cor_auto_vec known = {0};
    cor_vec_each (const struct setting, setting, &args->settings)
        cor_vec_push(&known, setting->flag->name);
    return cor_fail_unknown(err, "flag", spelling, &known);
}

static struct setting *setting_by_code(const struct cor_args *args, int code)
{
    if (code >= FIRST_LONG_CODE)
        return args->settings.items[code - FIRST_LONG_CODE];
    cor_vec_each (struct setting, setting, &args->settings) {
        if (code && setting->flag->letter == code)
            return setting;
    }
    return NULL;
}

/* Records the flag in `word`, for which getopt_long() has returned `result`. */
static bool accept_flag(struct cor_args *args, int result, const char *word, struct cor_error *err)
{
    int code = result == '?' || result == ':' ? optopt : result;
    bool is_long = code >= FIRST_LONG_CODE;
    struct setting *setting = setting_by_code(args, code);
    cor_auto_free char *spelling = cor_format("%.*s", (int)strcspn(word, "="), word);

    /* getopt accepts abbreviations. We do not, since a later flag could make one ambiguous. */
    if (!setting || (is_long && !cor_str_equal(spelling, setting->flag->name)))
        return fail_flag(args, spelling, err);
    if (result == ':')
        return cor_fail(err, COR_E_INVALID, "flag '%s' needs a value", spelling);
    if (!cor_flag_takes_value(setting->flag))
        return record_switch(setting, is_long ? optarg : NULL, err);

    if (!optarg)
        return record(setting, setting->flag->implied, err);

    bool has_equals_sign = !is_long && optarg == word + 2 && *optarg == '=';
    return record(setting, optarg + has_equals_sign, err);
}

/* Returns getopt's table of long flags, and adds its string of short ones to `letters`. */
static struct option *options_new(const struct cor_args *args, struct cor_buf *letters)
{
    struct option *options = cor_alloc((args->settings.len + 1) * sizeof *options);
    cor_buf_add_str(letters, "-:"); /* keep the order of the words, and print nothing */
    for (size_t i = 0; i < args->settings.len; i++) {
        const struct cor_flag *flag = ((struct setting *)args->settings.items[i])->flag;
        bool needs_value = cor_flag_takes_value(flag) && !flag->implied;
        options[i] = (struct option){
            .name = flag->name + strlen("--"),
            .has_arg = needs_value ? required_argument : optional_argument,
            .val = FIRST_LONG_CODE + (int)i,
        };
        if (flag->letter)
            cor_buf_printf(letters, "%c%s", flag->letter, needs_value ? ":" : "");
    }
    return options;
}

static bool parse(struct cor_args *args, int argc, char **argv, struct cor_error *err)
{
    cor_auto_buf letters = {0};
    cor_auto_free struct option *options = options_new(args, &letters);

    optind = 0; /* makes getopt start afresh */
    for (int at = 1, result; (result = getopt_long(argc, argv, letters.data, options, NULL)) != -1;
         at = optind) {
        if (result == OPERAND_CODE)
            cor_vec_push(&args->operands, optarg);
        else if (!accept_flag(args, result, argv[at], err))
            return false;
    }
    for (int at = optind; at < argc; at++)
        cor_vec_push(&args->operands, argv[at]);
    return true;
}

static void add_synopsis(struct cor_buf *out, const struct cor_flag *flag)
{
    if (flag->letter)
        cor_buf_printf(out, "-%c, ", flag->letter);
    cor_buf_add_str(out, flag->name);
    const char *lead = flag->implied ? "[=" : " ";
    if (flag->value_name)
        cor_buf_printf(out, "%s%s", lead, flag->value_name);
    for (const char *const *choice = flag->choices; choice && *choice; choice++)
        cor_buf_printf(out, "%s%s", choice == flag->choices ? lead : "|", *choice);
    cor_buf_add_str(out, flag->implied ? "]" : "");
}

static const struct setting *setting_of(const struct cor_args *args, const struct cor_flag *flag)
{
    cor_vec_each (const struct setting, setting, &args->settings) {
        if (setting->flag == flag)
            return setting;
    }
    return NULL;
}

bool cor_args_check_required(const struct cor_args *args, const struct cor_flag *const *flags,
                             struct cor_error *err)
{
    if (cor_args_value(args, &cor_flag_help))
        return true;
    for (; flags && *flags; flags++) {
        const struct setting *setting = setting_of(args, *flags);
        if ((*flags)->is_required && setting && !setting->len) {
            cor_auto_buf synopsis = {0};
            add_synopsis(&synopsis, *flags);
            return cor_fail(err, COR_E_INVALID, "missing flag: %s", synopsis.data);
        }
    }
    return true;
}

struct cor_args *cor_args_new(const struct cor_flag *const *flags, int argc, char **argv,
                              struct cor_error *err)
{
    cor_auto(cor_args) args = cor_alloc(sizeof *args);
    for (; *flags; flags++)
        declare(args, *flags);
    declare(args, &cor_flag_help);
    return parse(args, argc, argv, err) ? cor_take(&args) : NULL;
}

void cor_args_free(struct cor_args *args)
{
    if (!args)
        return;
    cor_vec_each (struct setting, setting, &args->settings) {
        free(setting->fallback);
        free(setting->values);
        free(setting);
    }
    cor_vec_release(&args->settings);
    cor_vec_release(&args->operands);
    free(args);
}

const struct cor_vec *cor_args_operands(const struct cor_args *args)
{
    return &args->operands;
}

const char *const *cor_args_values(const struct cor_args *args, const struct cor_flag *flag)
{
    static const char *const none[] = {NULL};
    const struct setting *setting = setting_of(args, flag);
    return setting ? setting->values : none;
}

const char *cor_args_value(const struct cor_args *args, const struct cor_flag *flag)
{
    const struct setting *setting = setting_of(args, flag);
    if (!setting)
        return flag->fallback;
    return setting->len ? setting->values[setting->len - 1] : setting->fallback;
}

size_t cor_args_choice(const struct cor_args *args, const struct cor_flag *flag)
{
    size_t index = choice_of(flag, cor_args_value(args, flag));
    assert(flag->choices[index]);
    return index;
}

bool cor_args_duration(const struct cor_args *args, const struct cor_flag *flag, uint64_t *ms,
                       struct cor_error *err)
{
    const char *text = cor_args_value(args, flag);
    uint64_t parsed_ms;
    if (!cor_duration_parse(text, &parsed_ms) || parsed_ms > LONGEST_DURATION_MS)
        return cor_fail_value(err, flag, text, "a duration such as '15s', of at most a day");
    *ms = parsed_ms;
    return true;
}

bool cor_fail_value(struct cor_error *err, const struct cor_flag *flag, const char *value,
                    const char *what)
{
    return cor_fail(err, COR_E_INVALID, "%s: '%s' is not %s", flag->name, value, what);
}

static void describe(struct cor_buf *out, const struct cor_flag *flag)
{
    cor_buf_add_str(out, "  ");
    add_synopsis(out, flag);
    cor_buf_printf(out, "\n        %s", flag->help);
    cor_auto_free char *fallback = cor_with_own_name_new(flag->fallback);
    if (fallback)
        cor_buf_printf(out, " (default: %s)", fallback);
    cor_buf_add_char(out, '\n');
}

void cor_flags_describe(struct cor_buf *out, const struct cor_flag *const *flags)
{
    for (; *flags; flags++)
        describe(out, *flags);
    describe(out, &cor_flag_help);
}
