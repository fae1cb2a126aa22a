#include "cli/scope.h"

#include <coracle/names.h>

#include <stdlib.h>
#include <string.h>

const struct cor_flag cor_flag_namespaces = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME,...",
    .help = "Look after this namespace; may be repeated (default: all)",
};

const struct cor_flag cor_flag_shard = {
    .name = "--selector",
    .letter = 'l',
    .value_name = "SELECTOR",
    .help = "Look after only the primary objects with these labels",
};

static void add_namespace(struct cor_scope *scope, const char *name)
{
    size_t len = 0;
    for (; scope->namespaces && scope->namespaces[len]; len++) {
        if (cor_str_equal(scope->namespaces[len], name))
            return;
    }
    scope->namespaces = cor_resize(scope->namespaces, len + 2, sizeof *scope->namespaces);
    scope->namespaces[len] = cor_str_copy(name);
    scope->namespaces[len + 1] = NULL;
}

/* An empty name is refused: it is more likely an unset variable than a wish for everything. */
static bool add_namespaces(struct cor_scope *scope, const char *list, struct cor_error *err)
{
    cor_auto_free char *copy = cor_str_copy(list);
    for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
        if (!cor_is_dns_label(name))
            return cor_fail_value(err, &cor_flag_namespaces, name, "a namespace");
        add_namespace(scope, name);
    }
    return true;
}

/* So is an empty selector, with which this shard would write to the objects of all others. */
static bool set_shard(struct cor_scope *scope, const char *selector, struct cor_error *err)
{
    scope->shard = cor_selector_parse(selector, err);
    if (!scope->shard)
        return cor_wrap(err, "%s", cor_flag_shard.name);
    return !cor_selector_is_empty(scope->shard) ||
           cor_fail_value(err, &cor_flag_shard, selector, "a selector of some objects");
}

struct cor_scope *cor_scope_new(const struct cor_args *args, struct cor_error *err)
{
    cor_auto(cor_scope) scope = cor_alloc(sizeof *scope);
    for (const char *const *list = cor_args_values(args, &cor_flag_namespaces); *list; list++) {
        if (!add_namespaces(scope, *list, err))
            return NULL;
    }

    const char *selector = cor_args_value(args, &cor_flag_shard);
    return !selector || set_shard(scope, selector, err) ? cor_take(&scope) : NULL;
}

void cor_scope_free(struct cor_scope *scope)
{
    if (!scope)
        return;
    for (const char **name = scope->namespaces; name && *name; name++)
        free((char *)*name);
    free(scope->namespaces);
    cor_selector_free(scope->shard);
    free(scope);
}
