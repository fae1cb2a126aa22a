/* What the files of the `rollout` command share. Start reading at rollout() in command.c. */
#ifndef CMD_ROLLOUT_INTERNAL_H
#define CMD_ROLLOUT_INTERNAL_H

#include "api_client.h"
#include "commands.h"
#include "controller/snapshot.h"
#include "resource_type.h"
#include "shared/rollout/observe.h"

/* kinds.c: all that differs between the kinds that have rollouts. */

struct rollout_kind {
    const struct resource_type *type; /* for its names */

    /*
     * The watches of the object, and of the revisions that it owns, if it has any. `status` runs
     * for long, so it has the second pair instead, which keep fewer fields.
     */
    const struct cor_watch *object_watch;
    const struct cor_watch *revisions_watch;
    const struct cor_watch *status_watch;
    const struct cor_watch *checkpoints_watch;

    /* Optional. Fails if the object's CRD drops what the verbs need from its status. */
    bool (*check_crd)(const json_t *object, struct cor_error *err);

    /* Whether a target that can be reached is on its way to being healthy. */
    bool (*has_progressing_target)(const json_t *object);

    /* See yas_stored_rollout_new() and so on, in yurtappset/yurtappset.h. */
    json_t *(*stored_rollout_new)(const struct cor_view *view, const json_t *object);
    json_t *(*history_new)(const struct cor_view *view, const json_t *object);
    json_t *(*good_spec_new)(const struct cor_view *view, const json_t *object);
};

extern const struct rollout_kind *const rollout_kinds[]; /* ends in NULL */

/* subject.c: the object that the command is about. */

struct subject {
    const struct rollout_kind *kind;
    struct cor_key key;
    const char *noun; /* "yurtappset" */
    struct api_client *api;

    /* From the latest snapshot. */
    const struct cor_view *view;
    const json_t *object;
    json_t *state; /* of its rollout */

    /* What the view needs. */
    struct cor_watch object_watch;
    const struct cor_watch *watches[3];
    const char *namespaces[2];
    struct cor_snapshot *snapshot;
};

struct subject_options {
    const struct rollout_kind *kind;
    const char *ns; /* NULL for the context's */
    const char *name;
    bool is_followed; /* it is watched, and only what `status` needs is kept */
};

/* Reads the object from the cluster that `args` choose. It borrows all that it is given. */
struct subject *subject_new(const struct cor_args *args, struct subject_options options,
                            struct cor_error *err);
void subject_free(struct subject *subject);
COR_DEFINE_CLEANUP(subject)

/* As cor_snapshot_renew(), for one that is followed. It also fails if the object has gone. */
bool subject_renew(struct subject *subject, uint64_t timeout_ms, struct cor_error *err);

/* Prints a line such as "yurtappset/web paused". Returns COR_EXIT_OK. */
enum cor_exit subject_report(const struct subject *subject, const char *format, ...)
    COR_PRINTF(2, 3);

/* command.c: the command line. */

/* The flags that belong to one verb or two, once they have been checked. */
struct verb_options {
    bool watches;
    uint64_t timeout_ms; /* 0 for none */
    int64_t revision;    /* from --revision or --to-revision; 0 for none */
    const char *format;
    bool is_dry_run;
};

typedef enum cor_exit verb_fn(struct subject *subject, const struct verb_options *options);

verb_fn verb_status;                           /* status.c */
verb_fn verb_history, verb_undo;               /* history.c */
verb_fn verb_pause, verb_resume, verb_approve; /* steer.c */

/* progress.c: how far the rollout has come, judging by the object as it is now. */

enum progress_state {
    PROGRESS_WAITING,
    PROGRESS_DONE,
    PROGRESS_HELD, /* a failure if it lasts: see HOLD_GRACE_MS */
    PROGRESS_FAILED,
};

struct progress {
    enum progress_state state;

    /* Borrowed from the object. Once it is done, this is about unreachable targets, or NULL. */
    const char *message;
};

/* Whether its status is about its present spec. */
bool progress_is_observed(const json_t *object);

/* `state` is the stored one. */
struct progress progress_of(const struct rollout_kind *kind, const json_t *object,
                            const json_t *state);

/* history.c: the spec of `object`, with what `revision` records in place of its own. */
json_t *spec_with_new(const json_t *object, const json_t *revision);

#endif
