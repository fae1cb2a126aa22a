#include "controller/setup.h"

#include "base/text.h"
#include "base/vec.h"
#include "cache/fields.h"
#include "controller/compatibility.h"
#include "object/builtin.h"

#include <coracle/names.h>

#include <stdlib.h>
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

struct cor_controller_set {
    const struct cor_controller **controllers;
    struct cor_vec memory;
};

struct cor_setup {
    struct cor_controller_set *set;
    const json_t *settings;
    struct cor_vec watches;
};

static void *own(struct cor_controller_set *set, void *memory)
{
    cor_vec_push(&set->memory, memory);
    return memory;
}

static void *own_copy(struct cor_controller_set *set, const void *value, size_t size)
{
    return memcpy(own(set, cor_alloc(size)), value, size);
}

/* The items of `vec`, and then NULL. */
static void *own_list(struct cor_controller_set *set, const struct cor_vec *vec)
{
    void **list = own(set, cor_alloc((vec->len + 1) * sizeof *list));
    for (size_t i = 0; i < vec->len; i++)
        list[i] = vec->items[i];
    return list;
}

const char *cor_setup_setting(const struct cor_setup *setup, const char *name)
{
    const char *value = cor_get_str(setup->settings, name);
    return value && *value ? value : NULL;
}

const struct cor_kind *cor_setup_kind(struct cor_setup *setup, const char *group, const char *name)
{
    static const char *const usual_versions[] = {"v1", NULL};
    struct cor_kind kind = {
        .group = own(setup->set, cor_str_copy(group)),
        .name = own(setup->set, cor_str_copy(name)),
        .plural = own(setup->set, cor_usual_plural_new(name)),
        .versions = usual_versions,
        .takes_any_version = true,
        .is_cluster_scoped = cor_builtin_is_cluster_scoped(group, name),
    };
    return own_copy(setup->set, &kind, sizeof kind);
}

void cor_setup_watch(struct cor_setup *setup, const struct cor_watch *watch)
{
    cor_vec_each (const struct cor_watch, known, &setup->watches) {
        if (cor_kind_equal(known->kind, watch->kind))
            return;
    }
    struct cor_watch *copy = own_copy(setup->set, watch, sizeof *watch);
    if (watch->only)
        copy->only = own_copy(setup->set, watch->only, sizeof *watch->only);
    cor_vec_push(&setup->watches, copy);
}

static const struct cor_controller *configured(struct cor_controller_set *set,
                                               const struct cor_controller *controller,
                                               const json_t *settings, struct cor_error *err)
{
    if (!controller->configure)
        return controller;

    struct cor_setup setup = {set, settings, {0}};
    cor_vec_push(&setup.watches, controller->primary);
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++)
        cor_vec_push(&setup.watches, *watch);
    *err = (struct cor_error){0};
    bool is_valid = controller->configure(&setup, err);
    if (!is_valid && err->code == COR_OK)
        cor_fail(err, COR_E_BUG, "controller '%s': 'configure' failed without setting an error",
                 controller->name);

    struct cor_controller *complete = own_copy(set, controller, sizeof *controller);
    cor_vec_remove(&setup.watches, controller->primary);
    complete->watches = own_list(set, &setup.watches);
    complete->configure = NULL;
    cor_vec_release(&setup.watches);
    return is_valid && cor_declaration_check(complete, err) ? complete : NULL;
}

static void add_field(struct cor_controller_set *set, struct cor_watch *watch, const char *path)
{
    cor_auto_vec fields = {0};
    for (const char *const *field = watch->fields; field && *field; field++)
        cor_vec_push(&fields, *field);
    cor_vec_push(&fields, path);
    watch->fields = own_list(set, &fields);
}

static bool owns_by_label(const struct cor_controller *controller)
{
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if ((*watch)->is_owned_by_label)
            return true;
    }
    return controller->primary->is_owned_by_label;
}

/* Sets the members that others imply. */
static const struct cor_controller *completed(struct cor_controller_set *set,
                                              const struct cor_controller *controller)
{
    if (!controller->reconcile_object && !controller->finalizer && !owns_by_label(controller))
        return controller;

    struct cor_controller *complete = own_copy(set, controller, sizeof *controller);
    struct cor_watch *primary = own_copy(set, controller->primary, sizeof *primary);
    complete->primary = primary;
    if (controller->reconcile_object)
        complete->tracks_reads = true;
    if (controller->finalizer) {
        complete->has_finalizer = true;
        primary->access |= COR_UPDATE;
        add_field(set, primary, "metadata.finalizers");
    }
    if (owns_by_label(controller))
        primary->access |= COR_READ; /* the garbage collector asks whether an object is gone */
    return complete;
}

struct cor_controller_set *cor_controller_set_new(const struct cor_controller *const *controllers,
                                                  const json_t *settings, struct cor_error *err)
{
    cor_auto(cor_controller_set) set = cor_alloc(sizeof *set);
    cor_auto_vec all = {0};
    for (; *controllers; controllers++) {
        const struct cor_controller *controller = configured(set, *controllers, settings, err);
        if (!controller)
            return NULL;
        cor_vec_push(&all, completed(set, controller));
    }
    set->controllers = own_list(set, &all);
    return cor_take(&set);
}

void cor_controller_set_free(struct cor_controller_set *set)
{
    if (!set)
        return;
    cor_vec_each (void, memory, &set->memory)
        free(memory);
    cor_vec_release(&set->memory);
    free(set);
}

const struct cor_controller *const *
cor_controller_set_controllers(const struct cor_controller_set *set)
{
    return set->controllers;
}
