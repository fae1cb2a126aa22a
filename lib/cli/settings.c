#include "cli/settings.h"

#include "cli/selection.h"

#include "base/vec.h"

#include <stdlib.h>

static void add_flags(struct cor_vec *all, const struct cor_flag *const *flags)
{
    for (; flags && *flags; flags++) {
        if (!cor_vec_has(all, *flags))
            cor_vec_push(all, *flags);
    }
}

const struct cor_flag **cor_all_flags_new(const struct cor_flag *const *own,
                                          const struct cor_controller *const *controllers)
{
    cor_auto_vec all = {0};
    add_flags(&all, own);
    for (; *controllers && cor_vec_has(&all, &cor_flag_controllers); controllers++)
        add_flags(&all, (*controllers)->flags);

    const struct cor_flag **list = cor_alloc((all.len + 1) * sizeof(void *));
    for (size_t i = 0; i < all.len; i++)
        list[i] = all.items[i];
    return list;
}

static const char *value_of(const struct cor_args *args, const struct cor_flag *flag)
{
    const char *value = cor_args_value(args, flag);
    return value && !flag->value_name && !flag->choices ? "true" : value;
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
