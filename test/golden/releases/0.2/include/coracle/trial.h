/*
 * Unit tests. A trial runs one controller on the real runtime, against a fake API server in memory
 * and a clock that moves only when the test says so. That server validates and defaults nothing,
 * and collects no garbage.
 */
#ifndef CORACLE_TRIAL_H
#define CORACLE_TRIAL_H

#include <coracle/controller.h>
#include <coracle/version.h>

struct cor_trial;

/*
 * `settings` maps the controller's flags ("--name") and environment variables to strings, and may
 * be NULL; other flags have their fallbacks. Fails if the controller refuses them, if its
 * declaration has a mistake, or if the library is older than these headers. If `err` is NULL, the
 * reason is then printed on stderr. It turns the process's log off.
 */
struct cor_trial *cor_trial_new(const struct cor_controller *controller, const json_t *settings,
                                struct cor_error *err);
void cor_trial_free(struct cor_trial *trial);
COR_DEFINE_CLEANUP(cor_trial)

/* The macro tells the library which headers the test was built against. */
#define cor_trial_new(...) cor_trial_new_for(COR_VERSION, __VA_ARGS__)
struct cor_trial *cor_trial_new_for(int headers_version, const struct cor_controller *controller,
                                    const json_t *settings, struct cor_error *err);

/*
 * Stores the objects in `text`, which is YAML or JSON, in place of any with their names. The
 * namespace is "default" if none is given. An object without a status keeps the stored one. If any
 * object is malformed or of a kind that the controller does not declare, none is stored. A Secret's
 * `stringData` goes into its `data`.
 *
 * An object keeps the finalizer of the controller's struct cor_finalizer, and a deletion time from
 * cor_trial_delete(). Its other finalizers are replaced. So to act as another controller that
 * removes its finalizer, put the object again without it.
 */
bool cor_trial_put(struct cor_trial *trial, const char *text, struct cor_error *err);

/*
 * Gives a Deployment, StatefulSet, DaemonSet, Job, claim or load balancer the status that it would
 * have if all went well. Any other object, or none, fails every later run.
 */
void cor_trial_make_healthy(struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key);

/* Removes the object, if there is one, whatever its finalizers. */
void cor_trial_remove(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key);

/*
 * Deletes the object, if there is one, as `kubectl delete` does. If it has finalizers, it gets a
 * deletion time and stays until they have gone.
 */
void cor_trial_delete(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key);

#define COR_TRIAL_ALWAYS SIZE_MAX

/*
 * Has the server refuse a write with an HTTP status from 400 to 599, the next `times` times or
 * COR_TRIAL_ALWAYS. `write` is spelled as in cor_trial_writes(), and may be cut short to match more
 * writes: "create ConfigMap home", "create ConfigMap" or "create".
 *
 * A later call with the same `write` replaces this one, so 0 times ends the refusals. If several
 * calls match a write, the earliest counts. An unknown verb or another status fails every later
 * run.
 */
void cor_trial_fail_write(struct cor_trial *trial, const char *write, int http_status,
                          size_t times);

struct cor_trial_reply {
    int status;        /* 0 refuses the connection */
    const char *body;  /* or NULL */
    uint64_t delay_ms; /* on the trial's clock; at the request's time limit, the call fails */

    /* Optional, as "Authorization: Bearer a". The run fails if the request lacks it. */
    const char *needs_header;

    COR_RESERVED(2);
};

/*
 * Scripts a reply to a call of coracle/http.h, which is spelled as "GET http://lamp/state?a=b".
 * Replies to one request are given in order. The last is repeated until another is scripted. A call
 * with no reply fails the run. It copies its arguments.
 */
void cor_trial_reply(struct cor_trial *trial, const char *request, struct cor_trial_reply reply);

/* As cor_channel_send() from the controller's `listen`. False if it has none. */
bool cor_trial_send(struct cor_trial *trial, struct cor_key key, const char *message);

/* Drops all that the runtime holds in memory, as a crash would. */
void cor_trial_restart(struct cor_trial *trial);

/*
 * Runs the controller until it has nothing to do but wait, and then for `duration_ms` of its clock.
 *
 * It fails with COR_E_BUG if the controller has read an undeclared field during this run: see
 * coracle/view.h. Otherwise it fails if the controller never stops writing, or with the first
 * failure of a map function or of any key's latest reconcile.
 */
bool cor_trial_run(struct cor_trial *trial, uint64_t duration_ms, struct cor_error *err);

/*
 * The writes that the latest run sent, stored or not, in their order and without Events: "", or
 * such as "create ConfigMap home, status Site shop/home". The other verbs are "update",
 * "delete" and "dry-run". The namespace "default" is left out. A write to the outside is spelled as
 * for cor_trial_reply(), and then has a space and its body, if any. It is valid until the next run.
 */
const char *cor_trial_writes(const struct cor_trial *trial);

/*
 * The Events that the latest run sent, in their order and with a newline between two: "", or such
 * as "Normal Scaled Site shop/home: now 3 pods". It is valid until the next run.
 */
const char *cor_trial_events(const struct cor_trial *trial);

/* The stored object, whole; or NULL. It is valid until the trial next changes. */
const json_t *cor_trial_get(const struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key);

/*
 * cor_trial_put() of `text`, which may be "", and then cor_trial_run(). Gives cor_trial_writes(),
 * or "error: " and the message if either fails or `trial` is NULL. It is valid until the next run.
 */
const char *cor_trial_step(struct cor_trial *trial, const char *text, uint64_t duration_ms);

/*
 * Unless the two strings are the same, prints both and the line on stderr, and exits with status 1.
 * A `*` in `want` stands for any text. NULL matches only NULL.
 *
 *     cor_expect(cor_trial_step(trial, site, 0), "create ConfigMap home, status Site home");
 */
#define cor_expect(have, want) cor_expect_at(__FILE__, __LINE__, have, want)
void cor_expect_at(const char *file, int line, const char *have, const char *want);

#endif
