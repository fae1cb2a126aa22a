/*
 * A controller under test: the real runtime, against an API server in memory and a clock that
 * stands still. That server validates and defaults nothing, and collects no garbage.
 */
#ifndef CORACLE_TRIAL_H
#define CORACLE_TRIAL_H

#include <coracle/controller.h>

struct cor_trial;

/*
 * `settings` maps the controller's flags ("--name") and environment variables to strings, and may
 * be NULL; other flags have their fallbacks. Fails if the controller refuses them, or its
 * declaration has a mistake. It turns the process's log off.
 */
struct cor_trial *cor_trial_new(const struct cor_controller *controller, const json_t *settings,
                                struct cor_error *err);
void cor_trial_free(struct cor_trial *trial);
COR_DEFINE_CLEANUP(cor_trial)

/*
 * Stores the objects in `text`, which is YAML or JSON, in place of any with their names. The
 * namespace is "default" if none is given, and a stored status stays unless one is. If any is
 * malformed or of a kind that the controller does not declare, none is stored.
 */
bool cor_trial_put(struct cor_trial *trial, const char *text, struct cor_error *err);

/* Removes the object, if there is one, whatever its finalizers. */
void cor_trial_remove(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key);

/* Drops all that the runtime holds in memory, as a crash would. */
void cor_trial_restart(struct cor_trial *trial);

/*
 * Runs the controller until it only waits, and then for `duration_ms` of its clock. Fails if it
 * never stops writing, or with the first failure of any key's latest pass.
 */
bool cor_trial_run(struct cor_trial *trial, uint64_t duration_ms, struct cor_error *err);

/*
 * The writes that the latest run sent, stored or not, in their order and without Events: "", or
 * such as "create ConfigMap home, status Site shop/home". The other verbs are "update" and
 * "delete", and the namespace "default" is left out. It is valid until the next run.
 */
const char *cor_trial_writes(const struct cor_trial *trial);

/* The stored object, whole; or NULL. It is valid until the trial next changes. */
const json_t *cor_trial_get(const struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key);

#endif
