/* What the steps of one pass over an hdpl share. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_PASS_H
#define COR_CONTROLLERS_DEPLOYABLE_PASS_H

#include "deployable/targets.h"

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

    json_t *wanted;    /* see dpl_want() */
    json_t *served;    /* the cluster namespaces that have their main wrapper, as keys */
    bool is_storing;   /* the plan writes a discovered template to the hdpl */
    bool is_unsettled; /* a wanted child is missing or has failed, so the old ones must stay */
};

/* The main object of one target. */
struct dpl_placed {
    const json_t *template; /* normalised */
    const char *ns;         /* where it goes, on the hub or the cluster, and its dependencies too */
    const json_t *child;    /* NULL unless it is in the view */
    bool is_shared;         /* an earlier target in that cluster namespace has seen to everything */
};

/*
 * Notes that an object of this kind and key must be kept. False if it is wanted already: whoever
 * came first decides what it holds.
 */
bool dpl_want(struct dpl_pass *pass, const json_t *object);
bool dpl_is_wanted(const struct dpl_pass *pass, const json_t *object);

#endif
