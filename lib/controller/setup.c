#include "controller/setup.h"

#include "base/text.h"
#include "base/vec.h"
#include "object/builtin.h"

#include <stdlib.h>
#include <string.h>

struct cor_controller_set {
    const struct cor_controller **controllers;
    struct cor_vec memory; /* the blocks that the completed declarations point to */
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

/* `controller` with the watches that its `configure` adds; NULL if that fails. */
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
