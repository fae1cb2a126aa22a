#include "controller/field_check.h"

#include "controller/admitted.h"

#include <coracle/kinds.h>

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct cor_field_check {
    json_t *findings; /* as keys */
    bool is_in_health;
};

struct cor_tracked_object {
    json_t *object;
    const char *controller;
    const struct cor_source *source;
    bool is_visited;
    struct cor_vec parts;
};

/* A mapping or a list in a tracked object, or that object itself. */
struct part {
    const json_t *json;
    const struct cor_fields *fields; /* what is kept of it, or of each of its elements */
    const struct cor_tracked_object *owner;
    const struct part *parent; /* NULL for the object */
    const char *key;           /* in the parent; NULL for the object and for an element */
};

_Thread_local struct cor_field_check *cor_current_field_check;

/* The parts of all tracked objects, as a tsearch() tree. */
static _Thread_local void *parts_by_address;

struct cor_field_check *cor_field_check_new(void)
{
    cor_current_field_check = cor_alloc(sizeof *cor_current_field_check);
    cor_current_field_check->findings = cor_object_new();
    return cor_current_field_check;
}

void cor_field_check_free(struct cor_field_check *check)
{
    if (!check)
        return;
    cor_current_field_check = NULL;
    json_decref(check->findings);
    free(check);
}

json_t *cor_field_check_findings_new(const struct cor_field_check *check)
{
    return cor_sorted_keys_new(check->findings);
}

void cor_field_check_set_in_health(bool is_in_health)
{
    if (cor_current_field_check)
        cor_current_field_check->is_in_health = is_in_health;
}

/* Tracking. */

static int compare_addresses(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct part *)a)->json;
    uintptr_t right = (uintptr_t)((const struct part *)b)->json;
    return (left > right) - (left < right);
}

static const struct part *part_at(const json_t *json)
{
    struct part **found = tfind(&(struct part){.json = json}, &parts_by_address, compare_addresses);
    return found ? *found : NULL;
}

static void add_parts(struct cor_tracked_object *owner, struct part value)
{
    if (!cor_as_object(value.json) && !cor_as_array(value.json))
        return;
    struct part *part = cor_alloc(sizeof *part);
    *part = value;
    cor_vec_push(&owner->parts, part);
    if (!tsearch(part, &parts_by_address, compare_addresses))
        abort(); /* out of memory */

    cor_each (element, part->json)
        add_parts(owner, (struct part){cor_as_object(element), part->fields, owner, part, NULL});
    cor_each_member (key, member, part->json) {
        const struct cor_fields *fields = part->fields;
        if (cor_fields_enter(&fields, key) == COR_KEPT_IN_PART)
            add_parts(owner, (struct part){member, fields, owner, part, key});
    }
}

struct cor_tracked_object *cor_tracked_object_new(const json_t *object, const char *controller,
                                                  const struct cor_source *source,
                                                  const struct cor_fields *visited)
{
    struct cor_tracked_object *tracked = cor_alloc(sizeof *tracked);
    *tracked = (struct cor_tracked_object){
        .object = json_incref((json_t *)object),
        .controller = controller,
        .source = source,
        .is_visited = visited != NULL,
    };
    if (!part_at(object))
        add_parts(tracked,
                  (struct part){object, visited ?: source->needed_fields, .owner = tracked});
    return tracked;
}

void cor_tracked_object_free(struct cor_tracked_object *tracked)
{
    if (!tracked)
        return;
    cor_vec_each (struct part, part, &tracked->parts) {
        tdelete(part, &parts_by_address, compare_addresses);
        free(part);
    }
    cor_vec_release(&tracked->parts);
    json_decref(tracked->object);
    free(tracked);
}

/* Checking. */

/* Spells the key as cor_watch.fields does. Returns false if it cannot be spelled. */
static bool add_key(struct cor_buf *path, const char *key)
{
    if (!*key || strchr(key, ']'))
        return false;
    if (strpbrk(key, ".[")) {
        cor_buf_printf(path, "[%s]", key);
    } else {
        cor_buf_separate(path, ".");
        cor_buf_add_str(path, key);
    }
    return true;
}

static void add_path_to(struct cor_buf *path, const struct part *part)
{
    if (part->parent)
        add_path_to(path, part->parent);
    if (part->key)
        add_key(path, part->key);
}

static const char *remedy_for(const struct cor_tracked_object *tracked)
{
    if (tracked->is_visited)
        return "add it to the 'fields' of cor_view_visit_owned()";
    if (tracked->source->is_dynamic)
        return "take the object from cor_view_whole()";
    return "add it to the 'fields' of that watch";
}

static char *finding_new(const struct part *part, struct cor_path path)
{
    cor_auto_buf field = {0};
    add_path_to(&field, part);
    for (size_t i = 0; i < path.len; i++) {
        if (!add_key(&field, path.keys[i]))
            break;
    }

    const struct cor_tracked_object *tracked = part->owner;
    return cor_format("controller '%s' reads the undeclared field \"%s\" of kind '%s': %s",
                      tracked->controller, field.len ? field.data : "*",
                      tracked->source->watch->kind->name, remedy_for(tracked));
}

/* NULL if no macro would help, as for an Event or an object that has no watch of its own. */
static char *health_finding_new(const struct cor_tracked_object *tracked)
{
    const struct cor_kind *kind = tracked->source->watch->kind;
    if (tracked->is_visited || tracked->source->is_dynamic || cor_kind_equal(kind, &cor_kind_event))
        return NULL;
    return cor_format("controller '%s' gives cor_health_of() too little of kind '%s': add %s to "
                      "the 'fields' of that watch",
                      tracked->controller, kind->name,
                      cor_kind_equal(kind, &cor_kind_pod) ? "COR_HEALTH_POD_FIELDS"
                                                          : "COR_HEALTH_FIELDS");
}

static void report(const struct part *part, struct cor_path path)
{
    struct cor_field_check *check = cor_current_field_check;
    cor_auto_free char *message = check->is_in_health ? health_finding_new(part->owner) : NULL;
    message = message ?: finding_new(part, path);
    cor_set_bool(check->findings, true, message);
}

/*
 * The runtime adds its own annotations to the fields of a watch, so `metadata.annotations` is kept
 * in part even if the controller has declared none. A read of that mapping must still count as
 * undeclared, since a loop over it would find none of the user's annotations.
 */
static bool is_kept_for_the_runtime(const struct cor_fields *fields,
                                    const struct cor_source *source)
{
    if (!cor_fields_keep_only(fields, COR_STRINGS(COR_ADMITTED_ANNOTATION, COR_SUSPEND_ANNOTATION)))
        return false;
    const struct cor_fields *listed = cor_source_listed_fields(source);
    cor_fields_enter(&listed, "metadata");
    return cor_fields_enter(&listed, "annotations") == COR_NOT_KEPT;
}

static bool is_declared(const struct part *part, struct cor_path path)
{
    if (!part->parent && cor_is_among(path.keys[0], COR_STRINGS("apiVersion", "kind")))
        return true;
    const struct cor_fields *fields = part->fields;
    for (size_t i = 0; i < path.len; i++) {
        enum cor_keeping keeping = cor_fields_enter(&fields, path.keys[i]);
        if (keeping != COR_KEPT_IN_PART)
            return keeping == COR_KEPT_WHOLE;
    }
    return !is_kept_for_the_runtime(fields, part->owner->source);
}

/* No object has a member under a NULL key, whatever is declared. */
static bool names_a_field(struct cor_path path)
{
    for (size_t i = 0; i < path.len; i++) {
        if (!path.keys[i])
            return false;
    }
    return path.len > 0;
}

void cor_field_check_read(const json_t *json, struct cor_path path)
{
    const struct part *part = json && names_a_field(path) ? part_at(json) : NULL;
    if (part && !is_declared(part, path))
        report(part, path);
}

void cor_field_check_setting(const struct cor_controller *controller, const char *name)
{
    bool is_known = controller->environment && cor_is_among(name, controller->environment);
    for (const struct cor_flag *const *flag = controller->flags; flag && *flag; flag++)
        is_known |= cor_str_equal(name, (*flag)->name);
    if (is_known)
        return;
    cor_auto_free char *message = cor_format("controller '%s' reads the setting '%s', which is in "
                                             "neither its 'flags' nor its 'environment'",
                                             controller->name, name);
    cor_set_bool(cor_current_field_check->findings, true, message);
}
