#include "cli/selection.h"

#include "cli/usage.h"

#include <string.h>

const struct cor_flag cor_flag_controllers = {
    .name = "--controllers",
    .value_name = "LIST",
    .fallback = "*",
    .help = "Names with commas between; * is all, and -name leaves one out",
};

struct wishes {
    bool has_star;
    struct cor_vec included;
    struct cor_vec excluded;
};

static void wishes_release(struct wishes *wishes)
{
    cor_vec_release(&wishes->included);
    cor_vec_release(&wishes->excluded);
}

static bool add_named(struct cor_vec *to, const struct cor_controller *const *all, const char *name,
                      struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (; *all; all++) {
        if (cor_str_equal((*all)->name, name)) {
            cor_vec_push(to, *all);
            return true;
        }
        cor_vec_push(&known, (*all)->name);
    }
    return cor_fail_unknown(err, "controller", name, &known);
}

static bool parse(struct wishes *wishes, const struct cor_controller *const *all, const char *list,
                  struct cor_error *err)
{
    cor_auto_free char *copy = cor_str_copy(list);
    for (char *rest = copy, *word; (word = strtok_r(rest, ", ", &rest));) {
        bool is_excluded = *word == '-';
        struct cor_vec *to = is_excluded ? &wishes->excluded : &wishes->included;
        if (cor_str_equal(word, "*"))
            wishes->has_star = true;
        else if (!add_named(to, all, word + is_excluded, err))
            return false;
    }
    return true;
}

static bool is_wanted(const struct wishes *wishes, const struct cor_controller *controller)
{
    bool starts_from_all = wishes->has_star || (wishes->excluded.len && !wishes->included.len);
    return (starts_from_all || cor_vec_has(&wishes->included, controller)) &&
           !cor_vec_has(&wishes->excluded, controller);
}

const struct cor_controller **cor_selection_new(const struct cor_controller *const *all,
                                                const char *list, struct cor_error *err)
{
    __attribute__((cleanup(wishes_release))) struct wishes wishes = {0};
    if (!parse(&wishes, all, list, err))
        return NULL;

    size_t total = 0;
    while (all[total])
        total++;
    cor_auto_free const struct cor_controller **selection = cor_alloc((total + 1) * sizeof(void *));
    for (size_t len = 0; *all; all++) {
        if (is_wanted(&wishes, *all))
            selection[len++] = *all;
    }
    if (selection[0])
        return cor_take(&selection);
    cor_fail(err, COR_E_INVALID, "--controllers '%s' selects no controller", list);
    return NULL;
}

static const struct cor_flag *switch_given(const struct cor_controller *controller,
                                           const struct cor_args *args)
{
    if (controller->webhook && cor_args_value(args, controller->webhook->flag))
        return controller->webhook->flag;
    if (controller->poll && cor_args_value(args, controller->poll->flag))
        return controller->poll->flag;
    return NULL;
}

bool cor_selection_check(const struct cor_controller *const *all,
                         const struct cor_controller *const *selection, const struct cor_args *args,
                         struct cor_error *err)
{
    for (; *all; all++) {
        const struct cor_flag *flag = switch_given(*all, args);
        if (*all == *selection)
            selection++;
        else if (flag)
            return cor_fail(err, COR_E_INVALID, "%s needs the controller '%s'", flag->name,
                            (*all)->name);
    }
    return true;
}
