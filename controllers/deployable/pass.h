/* What the steps of one pass over an hdpl share. */
#ifndef CONTROLLERS_DEPLOYABLE_PASS_H
#define CONTROLLERS_DEPLOYABLE_PASS_H

#include "deployable/targets.h"
#include "shared/health.h"

#include <coracle/plan.h>

/* Of a plan's group. */
enum dpl_purpose {
    DPL_OTHER,
    DPL_TARGET, /* the group is named by the target's key */
};

struct dpl_pass {
    const struct cor_view *view;
    struct cor_plan *plan;
    const json_t *hdpl;
    const json_t *children; /* from dpl_children_new() */

    json_t *wanted;   /* see dpl_want() */
    json_t *served;   /* see dpl_first_target_for() */
    json_t *troubled; /* the namespaces of the children of targets that are not healthy, as keys */
    json_t *finished; /* see jobs.h */
    bool is_storing;  /* the plan writes a discovered template to the hdpl */
};

/* What one target gets, and how that is doing. */
struct dpl_placed {
    const struct dpl_target *target;
    const json_t *template; /* normalised */
    bool is_stub;           /* the template only names an object that an agent has yet to report */

    const char *ns;      /* where it goes, on the hub or the cluster, and its dependencies too */
    const json_t *child; /* the main one; NULL unless it is in the view */
    const char *twin;    /* the key of an earlier target that has the same main child, or NULL */

    struct health health; /* the worst of the main object and the copies: see dpl_note() */
    const char *reason;   /* for that, if it has failed */
};

/* Notes the health of one of the target's objects. `reason` counts only for a failure. */
void dpl_note(struct dpl_placed *placed, struct health health, const char *reason);
void dpl_note_progress(struct dpl_placed *placed, const char *cause);

/*
 * Two Deployers can lead to one object on the hub, or to one cluster. This gives the key of the
 * earlier target, or NULL if `placed` is the first. `object` is NULL for a remote target.
 */
const char *dpl_first_target_for(struct dpl_pass *pass, const struct dpl_placed *placed,
                                 const json_t *object);

/*
 * Notes that an object of this kind and key must be kept. False if it is wanted already: whoever
 * came first decides what it holds.
 */
bool dpl_want(struct dpl_pass *pass, const json_t *object);
bool dpl_is_wanted(const struct dpl_pass *pass, const json_t *object);

#endif
