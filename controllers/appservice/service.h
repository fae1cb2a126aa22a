/* An AppService as the reconciler works on it, and what all its children have in common. */
#ifndef CONTROLLERS_APPSERVICE_SERVICE_H
#define CONTROLLERS_APPSERVICE_SERVICE_H

#include <coracle/children.h>

/* Why a write or a failure is in a plan. */
enum asvc_purpose {
    ASVC_CHILD,
    ASVC_WORKLOAD,

    /* A service that is refused for one of these reasons can be stopped, and nothing else. */
    ASVC_REFUSE_SPEC,
    ASVC_REFUSE_MESH_IMAGE,
};

/* The one label that selects a service's pods. */
#define ASVC_LABEL "coracle.dev/appservice"

/* The label by which Rainbond's own selectors find workloads and Services. */
#define ASVC_NAME_LABEL "name"

struct asvc {
    const struct cor_view *view;
    json_t *object; /* with its defaults */
    const json_t *spec;
    const char *name;
    const char *ns;
    const char *alias;

    const struct cor_kind *kind; /* of its workload; NULL for a third party */
    const json_t *workload;      /* the one that it controls, perhaps terminating; or NULL */
    bool is_stopped;

    json_t *dependencies; /* those that exist, by name, with their defaults */
    const json_t *cycle;  /* as cor_view_cycle() */
};

/* It accepts an invalid service, but nothing may be rendered from one. */
struct asvc *asvc_new(const struct cor_view *view, const json_t *object);
void asvc_free(struct asvc *service);
COR_DEFINE_CLEANUP(asvc)

bool asvc_is_stateful(const struct asvc *service);

/* Adds the labels that every child and pod has. */
void asvc_label(const struct asvc *service, json_t *object);

/* A child with its owner and those labels. */
json_t *asvc_child_new(const struct asvc *service, const struct cor_kind *kind, const char *name);

/* Directs the plan to a group for that child alone, so that its failure stops no other. */
void asvc_plan_alone(const struct cor_kind *kind, const char *name, struct cor_plan *plan);

#endif
