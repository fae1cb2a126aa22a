#include "cli/controller_flags.h"

#include "cli/spelling.h"

#include <stdlib.h>
#include <string.h>

const struct cor_flag cor_flag_controllers = {
    .name = "--controllers",
    .value_name = "LIST",
    .fallback = "*",
    .help = "Names with commas between; * is all, and -name leaves one out",
};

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

static void add_all(struct cor_vec *to, const struct cor_controller *const *all)
{
    for (; *all; all++)
        cor_vec_push(to, *all);
}

const struct cor_controller **cor_selection_new(const struct cor_controller *const *all,
                                                const char *list, struct cor_error *err)
{
    cor_auto_vec included = {0};
    cor_auto_vec excluded = {0};
    cor_auto_free char *copy = cor_str_copy(list);
    for (char *rest = copy, *word; (word = strtok_r(rest, ", ", &rest));) {
        bool is_excluded = *word == '-';
        if (cor_str_equal(word, "*"))
            add_all(&included, all);
        else if (!add_named(is_excluded ? &excluded : &included, all, word + is_excluded, err))
            return NULL;
    }
    if (excluded.len > 0 && included.len == 0)
        add_all(&included, all);

    cor_auto_free const struct cor_controller **selection =
        cor_alloc((included.len + 1) * sizeof(void *));
    for (size_t len = 0; *all; all++) {
        if (cor_vec_has(&included, *all) && !cor_vec_has(&excluded, *all))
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
    /* The selection is in the order of `all`, so one walk goes through both. */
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

static void add_flags(struct cor_vec *all, const struct cor_flag *const *flags)
{
    for (; flags && *flags; flags++) {
        if (!cor_vec_has(all, *flags))
            cor_vec_push(all, *flags);
    }
}

/*
 * The built-in flags that are newer than release 0.1. A controller may have had the name or the
 * letter first, and its program must still start. Add each new flag of run, plan, render, rbac and
 * manifests here.
 */
static const char *const later_flags[] = {
    "--advance",        "--all-namespaces", "--crds",    "--image", "--leader-elect-on-loss",
    "--operator-image", "--replicas",       "--replies", "--then",  NULL,
};

/* Whether the built-in flag `own` gives way to one of the controllers' flags. */
static bool is_shadowed(const struct cor_flag *own, const struct cor_vec *theirs)
{
    cor_vec_each (const struct cor_flag, flag, theirs) {
        if (cor_flags_clash(flag, own))
            return cor_is_among(own->name, later_flags);
    }
    return false;
}

const struct cor_flag **cor_all_flags_new(const struct cor_flag *const *own,
                                          const struct cor_controller *const *controllers)
{
    cor_auto_vec all = {0};
    cor_auto_vec theirs = {0};
    add_flags(&all, own);
    for (; *controllers && cor_vec_has(&all, &cor_flag_controllers); controllers++)
        add_flags(&theirs, (*controllers)->flags);

    const struct cor_flag **list = cor_alloc((all.len + theirs.len + 1) * sizeof(void *));
    size_t len = 0;
    cor_vec_each (const struct cor_flag, flag, &all) {
        if (!is_shadowed(flag, &theirs))
            list[len++] = flag;
    }
    cor_vec_each (const struct cor_flag, flag, &theirs) {
        if (!cor_vec_has(&all, flag))
            list[len++] = flag;
    }
    return list;
}

static const char *value_of(const struct cor_args *args, const struct cor_flag *flag)
{
    const char *value = cor_args_value(args, flag);
    return value && !cor_flag_takes_value(flag) ? "true" : value;
}

json_t *cor_settings_new(const struct cor_controller *const *controllers,
                         const struct cor_args *args)
{
    json_t *settings = cor_object_new();
    for (; *controllers; controllers++) {
        for (const struct cor_flag *const *flag = (*controllers)->flags; flag && *flag; flag++)
            cor_set_str(settings, value_of(args, *flag), (*flag)->name);
        for (const char *const *name = (*controllers)->environment; name && *name; name++)
            cor_set_str(settings, getenv(*name), *name);
    }
    return settings;
}
