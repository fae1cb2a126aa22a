#include "safety.h"

#include "census.h"
#include "nodes.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"

#include <stdlib.h>
#include <string.h>

struct safety {
    struct fleet *fleet;
    struct cor_buf *verdict;
    json_t *last; /* the census after the step before */

    /* By a Deployable's UID, a list with an item for each generation: see note_versions(). */
    json_t *generations;

    /* By a Deployable's UID and site, the UID of the Job that has finished there. */
    json_t *finished;

    /* These have the keys of Deployables, and last for a round. */
    json_t *harmed;      /* somebody else has stopped or deleted a copy */
    json_t *withdrawn;   /* it has been deleted, or has asked for no target */
    json_t *edited;      /* it has had another template, or been made again */
    json_t *fresh;       /* by site too: its Job's end may not have reached Coracle yet */
    json_t *named_rules; /* by rule too: its placement has named that one */

    /* These last for a round too. */
    json_t *empty_rules;     /* the names of those that have listed no cluster */
    bool lacks_applications; /* their kind has been unserved */
};

#define fail(safety, ...)                                                                          \
    ((safety)->verdict->len == 0 ? cor_buf_printf((safety)->verdict, __VA_ARGS__) : (void)0)

static const json_t *hdpl_of(const json_t *entry)
{
    return cor_get(entry, "hdpl");
}

static bool is_job(const json_t *entry)
{
    return cor_is_kind(template_of(hdpl_of(entry)), &cor_kind_job);
}

/* Excuses. */

static void note_empty_rules(struct safety *safety)
{
    json_auto_t *rules =
        cor_storage_list_new(fleet_site(safety->fleet, HUB)->ledger, &kind_ocm_placement_rule);
    cor_each (rule, rules) {
        if (cor_len(cor_get(rule, "spec", "clusters")) == 0)
            meta_add_key(safety->empty_rules, cor_name(rule));
    }
}

/* The two watches lag apart, so Coracle may pair any of this round's rules with any placement. */
static bool asks_for_no_target(struct safety *safety, const char *key, const json_t *hdpl)
{
    const json_t *placement = cor_get(hdpl, "spec", "placement");
    const char *rule = cor_get_str(placement, "placementRef", "name");
    if (rule)
        cor_set_bool(safety->named_rules, true, key, rule);
    cor_each_member (name, unused, cor_get(safety->named_rules, key)) {
        if (cor_has(safety->empty_rules, name))
            return true;
    }
    return cor_len(placement) == 0;
}

static void note_intent(struct safety *safety, const char *key, const json_t *hdpl)
{
    const json_t *before = hdpl_of(cor_get(safety->last, key));
    if (cor_is_deleting(hdpl) || asks_for_no_target(safety, key, hdpl))
        meta_add_key(safety->withdrawn, key);
    if (cor_is_deleting(hdpl) ||
        (before && before != hdpl && !is_same_version(template_of(before), template_of(hdpl))))
        meta_add_key(safety->edited, key);
}

static void note_harm(struct safety *safety, const json_t *census)
{
    cor_each_member (key, before, safety->last) {
        cor_each_member (site, unused, cor_get(before, "running")) {
            if (cor_has(census, key, "running", site))
                continue;
            meta_add_key(safety->harmed, key);
            if (cor_has(safety->fresh, key, site))
                cor_unset(safety->finished, cor_uid(hdpl_of(before)), site);
        }
    }
}

static bool may_stop(const struct safety *safety, const char *key)
{
    return cor_has(safety->harmed, key) || cor_has(safety->withdrawn, key);
}

/* Running somewhere. A Job is left out, since it is meant to stop. */

static void check_runs_somewhere(struct safety *safety, const char *key, const json_t *entry)
{
    if (cor_has(entry, "running") || is_job(entry) || may_stop(safety, key))
        return;
    cor_each_member (site, unused, cor_get(safety->last, key, "running"))
        fail(safety, "Deployable %s runs nowhere: its last copy was in %s", key, site);
}

static bool runs_whole_in(const json_t *census, const json_t *members, const char *site)
{
    cor_each_member (key, unused, members) {
        if (!cor_has(census, key, "running", site))
            return false;
    }
    return true;
}

/* The first site that runs all of them, or NULL. */
static const char *home_of(const struct safety *safety, const json_t *census, const json_t *members)
{
    const struct site *site;
    for (size_t i = 0; (site = fleet_site_at(safety->fleet, i)); i++) {
        if (runs_whole_in(census, members, site->name))
            return site->name;
    }
    return NULL;
}

/* Without the kind, only a Deployable that an Application has placed knows that it is in one. */
static bool may_move_alone(const struct safety *safety, const json_t *entry)
{
    return safety->lacks_applications && !cor_annotation(hdpl_of(entry), HYB_PLACEMENT);
}

static void check_runs_whole(struct safety *safety, const json_t *census, const json_t *application)
{
    json_auto_t *members = cor_object_new();
    cor_each_member (key, entry, census) {
        if (!is_member(application, hdpl_of(entry)) || is_job(entry))
            continue;
        if (may_stop(safety, key) || may_move_alone(safety, entry))
            return;
        meta_add_key(members, key);
    }

    const char *home = home_of(safety, safety->last, members);
    if (home && !home_of(safety, census, members))
        fail(safety, "Application %s runs whole nowhere: it last did in %s", cor_name(application),
             home);
}

static void check_applications(struct safety *safety, const json_t *census)
{
    json_auto_t *applications =
        cor_storage_list_new(fleet_site(safety->fleet, HUB)->ledger, &kind_application);
    cor_each (application, applications)
        check_runs_whole(safety, census, application);
}

/* Claims. */

static void check_claims(struct safety *safety, const char *key, const json_t *entry)
{
    if (cor_is_deleting(hdpl_of(entry)))
        return;
    cor_each_member (site, copy, cor_get(safety->last, key, "copies")) {
        if (claim_is_bound(copy) &&
            !cor_str_equal(cor_uid(copy), cor_uid(cor_get(entry, "copies", site))))
            fail(safety, "the bound claim of Deployable %s in %s is lost", key, site);
    }
}

/* Jobs. */

static bool is_known_to_hub(const struct site *site, const char *job_uid)
{
    return !site->cluster || cor_has(site->reported, job_uid);
}

/* Coracle cannot know that a Job has finished, if its wrapper is deleted before the agent says. */
static void forget_untold_ends(struct safety *safety, const char *key, const json_t *entry)
{
    json_t *finished = cor_edit(safety->finished, cor_uid(hdpl_of(entry)));
    cor_each_member (name, job_uid, finished) {
        const struct site *site = fleet_site(safety->fleet, name);
        const json_t *job = site_get(site, cor_get(safety->last, key, "copies", name));
        if (is_known_to_hub(site, cor_as_str(job_uid)))
            continue;
        cor_set_bool(safety->fresh, true, key, name);
        if (job && !cor_has(entry, "copies", name))
            cor_unset(finished, name);
    }
}

static void check_jobs(struct safety *safety, const char *key, const json_t *entry)
{
    const json_t *hdpl = hdpl_of(entry);
    if (cor_has(safety->edited, key)) {
        cor_unset(safety->finished, cor_uid(hdpl));
        return;
    }

    forget_untold_ends(safety, key, entry);
    cor_each_member (site, job, cor_get(entry, "copies")) {
        const char *earlier = cor_get_str(safety->finished, cor_uid(hdpl), site);
        if (!is_same_version(job, template_of(hdpl)))
            continue;
        if (earlier && !cor_str_equal(earlier, cor_uid(job)))
            fail(safety, "the finished Job of Deployable %s runs again in %s", key, site);
        if (!earlier && job_has_finished(job)) {
            cor_set_str(safety->finished, cor_uid(job), cor_uid(hdpl), site);
            cor_set_bool(safety->fresh, true, key, site);
        }
    }
}

/* Reports. */

/*
 * Each generation has its "template", and under "healthy" the sites where that version has been
 * healthy since the generation began. A Job stays finished once it has gone, so it passes those on.
 */
static const json_t *note_versions(struct safety *safety, const json_t *entry)
{
    const json_t *hdpl = hdpl_of(entry);
    json_t *generations = cor_edit_array(safety->generations, cor_uid(hdpl));
    while ((int64_t)cor_len(generations) < cor_generation(hdpl)) {
        json_t *next = cor_object_new();
        cor_set(next, template_of(hdpl), "template");
        cor_each (earlier, is_job(entry) ? generations : NULL) {
            if (is_same_version(cor_get(earlier, "template"), template_of(hdpl)))
                cor_set_all(next, cor_get(earlier, "healthy"), "healthy");
        }
        cor_push(generations, next);
    }

    cor_each_edit (generation, generations) {
        cor_each_member (site, unused, cor_get(entry, "healthy")) {
            if (!cor_has(generation, "healthy", site) &&
                is_healthy_in(entry, site, cor_get(generation, "template")))
                cor_set_bool(generation, true, "healthy", site);
        }
    }
    return generations;
}

static const struct site *site_of_target(const struct safety *safety, const char *target)
{
    cor_auto_free char *ns = cor_format("%.*s", (int)strcspn(target, "/"), target);
    return fleet_site(safety->fleet, ns) ?: fleet_site(safety->fleet, HUB);
}

static void check_reports(struct safety *safety, const char *key, const json_t *entry)
{
    const json_t *hdpl = hdpl_of(entry);
    const json_t *generations = note_versions(safety, entry);
    int64_t observed = cor_get_int(hdpl, cor_generation(hdpl), "status", "observedGeneration");
    const json_t *generation = cor_at(generations, (size_t)observed - 1);
    if (cor_equal(cor_get(hdpl, "status"), cor_get(safety->last, key, "hdpl", "status")) ||
        cor_has(safety->harmed, key))
        return;

    cor_each_member (target, report, cor_get(hdpl, "status", HYB_TARGETS)) {
        const struct site *site = site_of_target(safety, target);

        /* An agent of the older dialect does not say which version it has applied. */
        if (cor_is(report, HYB_DEPLOYED, "phase") && !cor_has(generation, "healthy", site->name) &&
            !cor_is_kind(site->cluster, &kind_registry_cluster))
            fail(safety, "Deployable %s is Deployed in %s, where that version has not been healthy",
                 key, site->name);
    }
}

/* Steps. */

static void check_step(struct safety *safety, bool is_act)
{
    json_auto_t *census = census_new(safety->fleet);
    if (is_act)
        note_harm(safety, census);
    note_empty_rules(safety);
    cor_each_member (key, entry, census) {
        note_intent(safety, key, hdpl_of(entry));
        if (!is_act)
            check_claims(safety, key, entry);
        check_runs_somewhere(safety, key, entry);
        if (is_job(entry))
            check_jobs(safety, key, entry);
        check_reports(safety, key, entry);
    }
    check_applications(safety, census);
    json_decref(safety->last);
    safety->last = cor_take(&census);
}

void safety_check(struct safety *safety)
{
    check_step(safety, false);
}

void safety_note_act(struct safety *safety)
{
    check_step(safety, true);
}

void safety_note_unserved(struct safety *safety, const struct cor_kind *kind)
{
    safety->lacks_applications |= cor_kind_equal(kind, &kind_application);
}

void safety_begin_round(struct safety *safety)
{
    safety->lacks_applications = false;
    json_object_clear(safety->harmed);
    json_object_clear(safety->withdrawn);
    json_object_clear(safety->edited);
    json_object_clear(safety->fresh);
    json_object_clear(safety->named_rules);
    json_object_clear(safety->empty_rules);
    safety_check(safety);
}

struct safety *safety_new(struct fleet *fleet, struct cor_buf *verdict)
{
    struct safety *safety = cor_alloc(sizeof *safety);
    *safety = (struct safety){
        .fleet = fleet,
        .verdict = verdict,
        .generations = cor_object_new(),
        .finished = cor_object_new(),
        .harmed = cor_object_new(),
        .withdrawn = cor_object_new(),
        .edited = cor_object_new(),
        .fresh = cor_object_new(),
        .named_rules = cor_object_new(),
        .empty_rules = cor_object_new(),
    };
    return safety;
}

void safety_free(struct safety *safety)
{
    json_decref(safety->last);
    json_decref(safety->generations);
    json_decref(safety->finished);
    json_decref(safety->harmed);
    json_decref(safety->withdrawn);
    json_decref(safety->edited);
    json_decref(safety->fresh);
    json_decref(safety->named_rules);
    json_decref(safety->empty_rules);
    free(safety);
}
