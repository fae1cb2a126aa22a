/*
 * The assembler controller gives an ApplicationAssembler an Application, and makes a hybrid
 * Deployable, an "hdpl", for each component. The hdpl takes the existing object over where it is.
 */
#ifndef CONTROLLERS_ASSEMBLER_INTERNAL_H
#define CONTROLLERS_ASSEMBLER_INTERNAL_H

#include "shared/hybrid/hybrid.h"

/* assembler.c: the state of one reconcile, once the Application exists. */

struct asm_context {
    const struct cor_view *view;
    struct cor_plan *plan;
    const char *ns;
    const json_t *application;

    /* What the components so far have accounted for, as sets: see meta_add_key(). */
    json_t *origins;
    json_t *sources; /* by UID */
    json_t *hdpls;   /* by name, whether they exist or are planned */
    json_t *rules;   /* the names of those planned, and the UIDs of their clusters */

    bool has_failed_early; /* a component failed before it named its hdpl */
    bool is_waiting;
};

/* The hdpl of that name in the assembler's namespace, or NULL. */
const json_t *asm_hdpl_get(const struct asm_context *ctx, const char *name);

/* The Application selects its hdpls by a label that holds its UID. */
void asm_set_member(json_t *hdpl, const json_t *application, bool is_member);
bool asm_is_member(const json_t *hdpl, const json_t *application);

/*
 * component.c: one reference in the spec of an assembler, and what it stands for. That is worked
 * out in three stages, each of which needs the one before. An assembled component needs only the
 * first.
 */

enum asm_form {
    ASM_HDPL,    /* an hdpl, which only joins the application */
    ASM_OBJECT,  /* an object on the hub */
    ASM_WRAPPER, /* the payload of a wrapper */
    ASM_STUB,    /* an object on a managed cluster, known by name alone */
};

struct asm_component {
    const json_t *ref;
    enum asm_form form;
    struct cor_key cluster_key; /* empty on the hub */
    const char *origin;         /* what its hdpl has in the annotation `assembled-from` */

    /* From asm_component_check(). */
    struct cor_key key;            /* of what `ref` points at */
    const struct cor_kind *kind;   /* of a hub object */
    struct cor_served_kind served; /* likewise */

    /* From asm_component_identify(). */
    const json_t *cluster;      /* NULL on the hub */
    const json_t *subject;      /* has the `apiVersion` and `kind` of the template */
    struct cor_key subject_key; /* the template's */

    /* From asm_component_check_source(), at the latest. */
    const json_t *source; /* the hub object or the wrapper; NULL for a stub */
};

/* `cluster` is as the spec has it, and NULL for the hub. It is cut in place, and borrowed. */
struct asm_component asm_component_of(const json_t *ref, char *cluster);

/* All that can be checked of the reference without looking anything up. */
bool asm_component_check(const struct asm_context *ctx, struct asm_component *component,
                         struct cor_error *err);

/* Finds its cluster, and which object its template will be of. */
bool asm_component_identify(const struct asm_context *ctx, struct asm_component *component,
                            struct cor_error *err);

/* Finds its source, and checks that the hdpl of that name may take it over. */
bool asm_component_check_source(const struct asm_context *ctx, struct asm_component *component,
                                const char *hdpl_name, struct cor_error *err);

json_t *asm_component_template_new(const struct asm_context *ctx,
                                   const struct asm_component *component, struct cor_error *err);

/* placement.c: placing a new hdpl where its component already is. */

extern const struct cor_index asm_hybrid_rules_by_cluster;
extern const struct cor_index asm_ocm_rules_by_cluster;

/* The deployer type of the template of a component whose source has been checked. Owned. */
char *asm_template_type_new(const struct asm_context *ctx, const struct asm_component *component);

/* Gives `hdpl` its placement, or first creates the rule that this will refer to. */
bool asm_plan_placement(struct asm_context *ctx, const struct asm_component *component,
                        const json_t *hdpl, struct cor_error *err);

/* adoption.c: bringing components into the Application, and letting go of them. */

/* Hdpls by their annotation `assembled-from`. */
extern const struct cor_index asm_index_origin;

/* Plans the next step for one component, if any is left. `cluster` is NULL for the hub. */
bool asm_plan_component(struct asm_context *ctx, const json_t *ref, const char *cluster,
                        struct cor_error *err);

/* Takes the label off each hdpl among the references `listed` that no component has claimed. */
void asm_plan_removals(const struct asm_context *ctx, const json_t *listed);

/* status.c: the status of an assembler. */

/* The phase is "" while steps remain. */
#define ASM_COMPLETED "Completed"
#define ASM_FAILED "Failed"

/* Puts into the status what only `reconcile` knows, for asm_report() to finish. */
void asm_status_begin(const struct asm_context *ctx);

void asm_report(const struct cor_view *view, const json_t *assembler, struct cor_plan *plan);

#endif
