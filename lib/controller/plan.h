/* The runtime's side of a plan. */
#ifndef COR_CONTROLLER_PLAN_H
#define COR_CONTROLLER_PLAN_H

#include "controller/step.h"
#include "events/recorder.h"

struct cor_group {
    struct cor_step *first;
    struct cor_step *last;
    char name[];
};

struct cor_plan {
    const struct cor_view *view; /* while the controller is running */
    const struct cor_source *primary_source;
    json_t *primary; /* as planned from; NULL if it is gone */
    bool is_reporting;

    struct cor_vec steps;
    struct cor_vec groups;
    struct cor_map groups_by_name;
    struct cor_group *group;
    int purpose;

    bool is_again;
    bool has_no_follow_up;
    bool has_recheck;
    uint64_t recheck_ms;

    json_t *holds;  /* strings; or NULL */
    json_t *status; /* NULL if the controller has not asked for it */
    struct cor_vec events;
    struct cor_vec announcements;
    struct cor_vec warnings;
};

struct cor_plan *cor_plan_new(const struct cor_view *view, const struct cor_source *primary_source,
                              const json_t *primary);
void cor_plan_free(struct cor_plan *plan);

/* Drops the Events so far. */
void cor_plan_silence(struct cor_plan *plan);

/* Drops the steps so far, and leaves `err` as the only one. */
void cor_plan_abandon(struct cor_plan *plan, const struct cor_error *err);

/*
 * The write that stores the planned status in the primary object at `version`; NULL if the stored
 * one will do.
 */
struct cor_step *cor_plan_status_step_new(const struct cor_plan *plan, const char *version);

#endif
