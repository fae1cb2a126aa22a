#include "components.h"

#include "base/text.h"
#include "resources/hybrid.h"

#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/conditions.h"
#include "shared/hybrid/hybrid.h"

/* The record of an Application or an assembler, while its components are added. */
struct sum {
    const struct cor_view *view;
    const char *ns;
    const char *rule; /* by which it places all its hdpls, or NULL */
    json_t *record;
    json_t *targets; /* a set of keys */
    struct tally tally;
};

#define auto_sum __attribute__((cleanup(sum_release))) struct sum

static void sum_release(struct sum *sum)
{
    json_decref(sum->record);
    json_decref(sum->targets);
    tally_release(&sum->tally);
}

static struct sum sum_make(const struct cor_view *view, const json_t *owner)
{
    json_t *record = hybrid_record_new(owner);
    cor_edit_array(record, "components");
    return (struct sum){view, cor_namespace(owner), .record = record, .targets = cor_object_new()};
}

/* Lends the new record. */
static json_t *add_component(struct sum *sum, const char *group, const char *kind, const char *name,
                             const struct health *health)
{
    json_t *component = cor_object_new();
    cor_set_str(component, group, "group");
    cor_set_str(component, kind, "kind");
    cor_set_str(component, name, "name");
    cor_set_str(component, "", "object");
    hybrid_set_health(component, health, "cause");
    cor_edit_array(component, "targets");
    cor_push(sum->record, component, "components");
    return component;
}

static struct health health_of_unseen_hdpl(const struct cor_view *view)
{
    switch (cor_view_state(view, &kind_hybrid_deployable)) {
    case COR_KIND_UNKNOWN:
        return health_make(HEALTH_UNKNOWN, "listing deployables is forbidden");
    case COR_KIND_UNSERVED:
        return health_make(HEALTH_UNKNOWN, "the server does not serve deployables");
    default:
        return health_make(HEALTH_UNKNOWN, "its Deployable is not found");
    }
}

static void add_hdpl(struct sum *sum, const char *name)
{
    const struct cor_kind *kind = &kind_hybrid_deployable;
    const json_t *hdpl = cor_view_shows(sum->view, kind)
                             ? cor_view_get(sum->view, kind, (struct cor_key){sum->ns, name})
                             : NULL;
    struct health health =
        hdpl ? health_of_member(hdpl, sum->rule) : health_of_unseen_hdpl(sum->view);
    tally_add(&sum->tally, name, &health);
    json_t *component = add_component(sum, kind->group, kind->name, name, &health);

    cor_auto_free char *object = hybrid_object_new(hdpl);
    cor_set_str(component, object, "object");
    cor_put(component, hybrid_targets_new(hdpl), "targets");
    cor_each (target, cor_get(component, "targets"))
        meta_add_key(sum->targets, cor_get_str(target, "name"));
    hybrid_add_notes(sum->record, hdpl);
}

static void add_hdpls(struct sum *sum, const json_t *names)
{
    json_auto_t *in_order = cor_sorted_keys_new(names);
    cor_each (name, in_order)
        add_hdpl(sum, cor_as_str(name));
}

/* The owner's own status may lag behind that of its components, or know of more trouble. */
static json_t *finish(struct sum *sum, const struct health *own)
{
    enum health_state state = tally_state(&sum->tally);
    cor_auto_buf message = {0};
    tally_write(&message, &sum->tally, state, "component");
    struct health health =
        own->state >= state ? *own : health_make(state, "%s", cor_buf_str(&message));

    hybrid_set_health(sum->record, &health, "message");
    hybrid_count(sum->record, "components");
    cor_put(sum->record, cor_sorted_keys_new(sum->targets), "targets");
    return cor_take(&sum->record);
}

/* Applications. */

static bool is_hdpl(const json_t *entry)
{
    return cor_is(entry, kind_hybrid_deployable.group, "group") &&
           cor_is(entry, kind_hybrid_deployable.name, "kind");
}

/* A set of those that it lists, and of those that it selects but has yet to list. */
static json_t *hdpl_names_new(const struct cor_view *view, const json_t *app)
{
    json_t *names = cor_object_new();
    cor_each (entry, cor_get(app, "status", "components")) {
        if (is_hdpl(entry))
            meta_add_key(names, cor_get_str_or(entry, "", "name"));
    }
    json_auto_t *members =
        cor_view_shows(view, &kind_hybrid_deployable) ? hyb_members_new(view, app) : NULL;
    cor_each (hdpl, members)
        meta_add_key(names, cor_name(hdpl));
    return names;
}

/*
 * An object on the hub, or a wrapper. Only the Application's conditions tell how these are doing,
 * and only in sum. `own` is what they say.
 */
static void add_other_component(struct sum *sum, const json_t *entry, const struct health *own)
{
    struct health health = *own;
    if (own->state != HEALTH_HEALTHY)
        health = health_make(HEALTH_UNKNOWN, "it has no report of its own");
    add_component(sum, cor_get_str_or(entry, "", "group"), cor_get_str_or(entry, "", "kind"),
                  cor_get_str_or(entry, "", "name"), &health);
    sum->tally.total++;
}

/* Without conditions, only hdpls can speak for it. */
static struct health health_of_application(const json_t *app, size_t hdpl_count)
{
    if (!cor_condition_of(app, "Ready")) {
        cor_each (entry, cor_get(app, "status", "components")) {
            if (!is_hdpl(entry))
                return health_make(HEALTH_UNKNOWN, "it does not report its health");
        }
        if (hdpl_count == 0)
            return health_make(HEALTH_UNKNOWN, "no component has been found");
    }
    return health_of(app, (struct health_evidence){0});
}

static void warn_of_problems(json_t *record, const json_t *app)
{
    cor_each (condition, cor_get(app, "status", "conditions")) {
        if (cor_starts_with(cor_get_str_or(condition, "", "type"), "coracle.dev/") &&
            cor_is(condition, "True", "status"))
            hybrid_warn(record, cor_get_str_or(condition, "", "reason"),
                        cor_get_str_or(condition, "", "message"));
    }
}

json_t *application_record_new(const struct cor_view *view, const json_t *app)
{
    auto_sum sum = sum_make(view, app);
    sum.rule = hyb_rule_of(app);
    cor_set_str(sum.record, sum.rule ?: "", "placement");
    warn_of_problems(sum.record, app);

    json_auto_t *names = hdpl_names_new(view, app);
    add_hdpls(&sum, names);
    struct health own = health_of_application(app, cor_len(names));
    cor_each (entry, cor_get(app, "status", "components")) {
        if (!is_hdpl(entry))
            add_other_component(&sum, entry, &own);
    }
    return finish(&sum, &own);
}

/* Assemblers. */

/* The phase is all that a CRD without conditions keeps. */
static struct health health_of_assembly(const json_t *assembler)
{
    struct health health = health_of(assembler, (struct health_evidence){0});
    const json_t *status = cor_get(assembler, "status");
    if (health.state != HEALTH_HEALTHY || cor_is(status, "Completed", "phase"))
        return health;
    return health_make(cor_is(status, "Failed", "phase") ? HEALTH_FAILED : HEALTH_PROGRESSING, "%s",
                       meta_get_nonempty(status, "message") ?: "it is not assembled yet");
}

json_t *assembler_record_new(const struct cor_view *view, const json_t *assembler)
{
    auto_sum sum = sum_make(view, assembler);
    const json_t *status = cor_get(assembler, "status");
    cor_set_str(sum.record, cor_get_str_or(status, "", "phase"), "phase");
    if (meta_get_nonempty(status, "reason"))
        hybrid_warn(sum.record, cor_get_str(status, "reason"),
                    cor_get_str_or(status, "", "message"));

    json_auto_t *names = cor_object_new();
    cor_each (ref, cor_get(status, "hybridDeployables"))
        meta_add_key(names, cor_get_str_or(ref, "", "name"));
    add_hdpls(&sum, names);

    struct health own = health_of_assembly(assembler);
    return finish(&sum, &own);
}
