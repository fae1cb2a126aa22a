/* The checks that a controller's declaration gets at the start: see cor_declaration_check(). */
#include "controller/setup.h"

#include "base/text.h"
#include "cache/fields.h"
#include "controller/compatibility.h"

#include <coracle/names.h>

#include <string.h>

static bool require(bool holds, const char *complaint, struct cor_error *err)
{
    return holds || cor_fail(err, COR_E_BUG, "%s", complaint);
}

static bool check_kind(const struct cor_kind *kind, struct cor_error *err)
{
    return require(kind->group, "its 'group' must be set, to \"\" for the core group", err) &&
           require(kind->plural && *kind->plural, "its 'plural' must be set", err) &&
           require(kind->versions && *kind->versions, "its 'versions' must name one", err);
}

static bool check_paths(const char *const *paths, struct cor_error *err)
{
    for (; paths && *paths; paths++) {
        if (!cor_field_is_path(*paths + (**paths == '!')))
            return cor_fail(err, COR_E_BUG, "'%s' is not a path to a field", *paths);
    }
    return true;
}

static bool check_terms(const char *const *terms, struct cor_error *err)
{
    for (; terms && *terms; terms++) {
        cor_auto_free char *path = cor_field_term_path_new(*terms);
        if (!check_paths(COR_STRINGS(path), err))
            return false;
    }
    return true;
}

static bool check_selector(const char *text, struct cor_error *err)
{
    cor_auto(cor_selector) selector = text ? cor_selector_parse(text, err) : NULL;
    return !text || selector || cor_fail(err, COR_E_BUG, "'selector': %s", err->message);
}

static bool check_watch(const struct cor_watch *watch, struct cor_error *err)
{
    if (!watch->kind || !watch->kind->name)
        return cor_fail(err, COR_E_BUG, "a watch needs a 'kind' with a 'name'");
    bool ok =
        check_kind(watch->kind, err) && check_selector(watch->selector, err) &&
        require(!watch->field_selector || !(watch->access & ~(unsigned)COR_READ),
                "a watch with a 'field_selector' cannot write", err) &&
        require(!watch->only || (watch->only->ns && watch->only->name && !watch->field_selector),
                "'only' needs an 'ns' and a 'name', and excludes 'field_selector'", err) &&
        require(!watch->is_uncached || watch->access == COR_READ,
                "a watch that 'is_uncached' needs COR_READ, and cannot write", err) &&
        require(!watch->is_dispensable || watch->is_optional,
                "'is_dispensable' needs 'is_optional'", err) &&
        require(!watch->is_needed || !watch->is_optional, "'is_needed' excludes 'is_optional'",
                err) &&
        require(!watch->is_owned_by_label || (watch->access & COR_DELETE && !watch->is_owned),
                "'is_owned_by_label' needs COR_DELETE, and excludes 'is_owned'", err) &&
        check_paths(watch->fields, err) && check_terms(watch->only_with, err) &&
        check_paths(COR_STRINGS(watch->names_primary), err);
    for (const struct cor_index *const *index = watch->indexes; ok && index && *index; index++)
        ok = check_paths(COR_STRINGS((*index)->field), err);
    return ok || cor_wrap(err, "kind '%s'", watch->kind->name);
}

static bool check_watches(const struct cor_controller *controller, struct cor_error *err)
{
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if (!check_watch(*watch, err))
            return false;
        bool is_repeated = cor_kind_equal((*watch)->kind, controller->primary->kind);
        for (const struct cor_watch *const *other = controller->watches; other < watch; other++)
            is_repeated |= cor_kind_equal((*watch)->kind, (*other)->kind);
        if (is_repeated)
            return cor_fail(err, COR_E_BUG, "kind '%s' is declared twice", (*watch)->kind->name);
    }
    return true;
}

static bool check_flags(const struct cor_flag *const *flags, struct cor_error *err)
{
    for (; flags && *flags; flags++) {
        const char *name = (*flags)->name ?: "";
        if (!cor_starts_with(name, "--") || !cor_is_dns_label(name + strlen("--")))
            return cor_fail(err, COR_E_BUG, "flag '%s' must be spelled like --some-name", name);
        if (!(*flags)->help)
            return cor_fail(err, COR_E_BUG, "flag '%s' needs 'help'", name);
    }
    return true;
}

static bool check_finalizer(const struct cor_finalizer *finalizer, struct cor_error *err)
{
    return !finalizer ||
           (require(cor_is_label_key(finalizer->name) && strchr(finalizer->name, '/'),
                    "a finalizer's 'name' must be spelled like example.com/cleanup", err) &&
            require(finalizer->finalize, "a finalizer needs 'finalize'", err));
}

bool cor_declaration_check(const struct cor_controller *controller, struct cor_error *err)
{
    bool ok = require(cor_is_dns_label(controller->name), "'name' must be a DNS label", err) &&
              require(controller->reconcile || controller->reconcile_object,
                      "'reconcile' must be set", err) &&
              require(!controller->reconcile || !controller->reconcile_object,
                      "'reconcile' excludes 'reconcile_object'", err) &&
              require(controller->primary, "'primary' must be set", err) &&
              require(!controller->primary->is_uncached && !controller->primary->is_needed,
                      "'primary' must be cached", err) &&
              require(!controller->finalizer || !controller->primary->field_selector,
                      "a watch with a 'field_selector' cannot write a finalizer", err) &&
              require(!controller->dynamic_access || controller->tracks_reads ||
                          controller->reconcile_object,
                      "'dynamic_access' needs 'tracks_reads'", err) &&
              check_watch(controller->primary, err) && check_watches(controller, err) &&
              check_flags(controller->flags, err) && check_finalizer(controller->finalizer, err) &&
              cor_controller_check_reserved(controller, err);
    return ok || cor_wrap(err, "controller '%s'", controller->name ?: "");
}
