/* The runtime's side of a plan: its steps, each of which is one write, and what became of them. */
#ifndef COR_CONTROLLER_PLAN_H
#define COR_CONTROLLER_PLAN_H

#include "controller/intent.h"
#include "controller/source.h"
#include "events/recorder.h"
#include "object/identity.h"

/*
 * A write that got no answer, or a 5xx, may still take effect, or "land", after we have given up on
 * it. We assume that it does so within this time, or never.
 */
enum {
    COR_LANDING_MS = 10000
};

enum cor_verb {
    COR_VERB_FAIL, /* no write, but a failure that the reconciler found itself */
    COR_VERB_CREATE,
    COR_VERB_UPDATE,
    COR_VERB_STATUS,
    COR_VERB_DELETE,
    COR_VERB_DRY_RUN, /* an update as a dry run */
    COR_VERB_SEND,    /* an HTTP request to the outside; the step has no source and no object */
};

struct cor_step {
    struct cor_outcome outcome; /* first, so that a list of steps is a list of outcomes */
    struct cor_step *next;      /* in its group */

    enum cor_verb verb;
    const struct cor_source *source;
    char *api_version;
    char *ns;
    char *name;
    char *uid;              /* of the object planned from; once a create is done, of the new one */
    char *resource_version; /* of the object planned from; once the step is done, of the reply */
    bool made_resource_version; /* that version is new, and this very write made it */
    char *body;                 /* JSON; NULL if it has none, or once it has succeeded */
    size_t body_len;
    char *suffix; /* within `body`, if the executor is to choose the end of the name */
    char *why;

    /* A create or an update may be a server-side apply. */
    struct {
        bool is_on;
        bool is_forced;
        char *field_manager; /* or NULL */
    } apply;

    struct {
        struct cor_external_request *request; /* or NULL */
        bool is_sent;                         /* as it never is in a dry run */
        bool may_land;                        /* see cor_response_may_land() */
    } external;

    /* For admitted.h and fights.h. */
    struct cor_intent intent; /* empty for a delete, and for a create with a generated name */
    char *fields;             /* a few of the changed fields, for a fight's Warning; or NULL */
    struct cor_entry *reply;  /* once a create or an update is done; or NULL */
    bool is_record;           /* it writes only the record of what admission has altered */
    bool is_held_back;

    /*
     * Why it did not succeed. A conflict or a lost reply is a quiet failure: it is kept here, but
     * `outcome` shows the step as skipped, because a retry will mend it.
     */
    enum cor_code code;
    char *message;
};

/* A step that sends `body` to, or as, `object`. It counts as skipped until it has ended. */
struct cor_step *cor_step_new(enum cor_verb verb, const struct cor_source *source,
                              const json_t *object, const json_t *body, const char *why);

/* A step that sends `request`, which it consumes. Its name is such as "PUT 'http://lamp/state'". */
struct cor_step *cor_external_step_new(struct cor_external_request *request, const char *why);
void cor_step_free(struct cor_step *step);
COR_DEFINE_CLEANUP(cor_step)

/* Makes a patch conditional on the UID of `object`, and on that still being at `version`. */
void cor_set_preconditions(json_t *patch, const json_t *object, const char *version);

struct cor_key cor_step_key(const struct cor_step *step);

/* Whether it changes the cluster, as a failure, a dry run and a write to the outside do not. */
bool cor_step_is_write(const struct cor_step *step);

const char *cor_step_field_manager(const struct cor_step *step);

void cor_step_succeed(struct cor_step *step);

/* `was_answered` is false if no reply came. */
void cor_step_fail(struct cor_step *step, const struct cor_error *err, bool was_answered);

/* Shows a failure in the outcome, even a quiet one. */
void cor_step_report_failure(struct cor_step *step);

/* Whether its failure says nothing about the object, and so stays out of the status. */
bool cor_step_failed_quietly(const struct cor_step *step);

struct cor_group {
    struct cor_step *first;
    struct cor_step *last;
    bool follows_barrier;
    char name[];
};

struct cor_plan {
    const struct cor_view *view; /* while the controller is running */
    const struct cor_source *primary_source;
    json_t *primary;                     /* as planned from; NULL if it is gone */
    struct cor_last_writes *last_writes; /* those of the primary object's earlier reconciles */
    bool is_in_fight;                    /* another writer has been undoing those: see fights.h */
    bool is_reporting;

    struct cor_vec steps;
    struct cor_vec groups;
    struct cor_map groups_by_name;
    struct cor_group *group;
    int purpose;
    bool has_barrier; /* before the next new group */

    bool is_again;
    bool removes_finalizer; /* the declared one, once all the steps have succeeded */
    bool has_no_follow_up;
    bool wants_debounce;
    bool has_recheck;
    uint64_t recheck_ms;

    json_t *children; /* see note_child() in children.c; or NULL */

    json_t *holds;  /* strings; or NULL */
    json_t *status; /* NULL if the controller has not asked for it */

    /* The object that `status` is a copy of, after cor_plan_report_in(); or NULL. */
    json_t *reported_in;
    const struct cor_source *reported_source;

    struct cor_vec events;
    struct cor_vec announcements;
    struct cor_vec warnings;
};

struct cor_plan *cor_plan_new(const struct cor_view *view, const struct cor_source *primary_source,
                              const json_t *primary);
void cor_plan_free(struct cor_plan *plan);

/*
 * Whether `have` differs from `want` only by what admission has made of our writes. If so, the plan
 * may have gained a step that records this. False may also mean that they do not differ.
 * `is_complete` says that `want` has all that the reconciler wants of the object.
 */
bool cor_plan_accepts(struct cor_plan *plan, const json_t *have, const json_t *want,
                      bool is_complete);

/* Adds a dry run of the update from `have` to `want`, if they differ. */
void cor_plan_add_dry_run(struct cor_plan *plan, const json_t *have, const json_t *want);

/* Once the writes have ended: warns of the fields of ensured children that the server lacks. */
void cor_plan_warn_of_dropped_fields(struct cor_plan *plan);

/* Drops the Events so far. */
void cor_plan_silence(struct cor_plan *plan);

/* As cor_plan_warn(), but the Event is on `object`, which is cor_is_unreadable(), and says why. */
void cor_plan_warn_of_unreadable(struct cor_plan *plan, const json_t *object);

/* Drops the steps so far, and leaves `err` as the only one. */
void cor_plan_abandon(struct cor_plan *plan, const struct cor_error *err);

/* Adds `step`, which it consumes and returns, to the current group. */
struct cor_step *cor_plan_add_step(struct cor_plan *plan, struct cor_step *step);

/*
 * The write that stores the planned status; NULL if the stored one will do. `version` is that of
 * the primary object, or NULL if its status must not be written.
 */
struct cor_step *cor_plan_status_step_new(const struct cor_plan *plan, const char *version);

#endif
