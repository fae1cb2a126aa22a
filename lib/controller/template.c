/* Templates in a reconciler, where a mistake is a fault of the view. */
#include <coracle/template.h>

#include "controller/plan.h"
#include "controller/view.h"
#include "json/template.h"

static void fault(const struct cor_view *view, struct cor_error *err, const char *file, int line)
{
    cor_template_wrap(err, file, line);
    cor_view_fault(view, "%s", err->message);
}

const json_t *cor_view_template_at(const struct cor_view *view, const char *file, int line,
                                   const char *text, ...)
{
    struct cor_error err;
    va_list arguments;
    va_start(arguments, text);
    json_t *value = cor_template_fill_new(text, arguments, &err);
    va_end(arguments);
    if (value)
        return cor_view_lend(view, value);
    fault(view, &err, file, line);
    return NULL;
}

static bool check_child(const json_t *child, const json_t *blank, struct cor_error *err)
{
    if (!cor_as_object(child))
        return cor_fail(err, COR_E_INVALID, "a child must be a mapping, not %s",
                        cor_type_name(cor_type_of(child)));
    if (cor_has(child, "metadata") && !cor_get_object(child, "metadata"))
        return cor_fail(err, COR_E_INVALID, "'metadata' must be a mapping");
    if (cor_has(child, "kind") && !cor_is(child, cor_kind_name(blank), "kind"))
        return cor_fail(err, COR_E_INVALID, "'kind' must be '%s', or be left out",
                        cor_kind_name(blank));
    if (cor_has(child, "metadata", "name") && !cor_is(child, cor_name(blank), "metadata", "name"))
        return cor_fail(err, COR_E_INVALID, "'metadata.name' must be '%s', or be left out",
                        cor_name(blank));
    return true;
}

static void add_missing(json_t *mapping, const json_t *members)
{
    cor_each_member (key, value, members) {
        if (!cor_has(mapping, key))
            cor_set(mapping, value, key);
    }
}

enum cor_child_state cor_plan_child_at(struct cor_plan *plan, const struct cor_kind *kind,
                                       const char *name, const char *file, int line,
                                       const char *text, ...)
{
    struct cor_error err;
    va_list arguments;
    va_start(arguments, text);
    json_auto_t *child = cor_template_fill_new(text, arguments, &err);
    va_end(arguments);

    json_auto_t *blank = cor_child_new(plan->primary, kind, name);
    if (!child || !check_child(child, blank, &err)) {
        fault(plan->view, &err, file, line);
        return COR_CHILD_FAILED;
    }
    add_missing(child, blank);
    add_missing(cor_edit(child, "metadata"), cor_get(blank, "metadata"));
    return cor_plan_ensure(plan, child);
}
