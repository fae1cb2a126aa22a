/* A controller for the tests of calls to the outside. A Probe's spec says which calls to make. */
#ifndef TEST_SUPPORT_PROBE_H
#define TEST_SUPPORT_PROBE_H

#include <coracle/program.h>
#include <coracle/trial.h>

extern const struct cor_kind probe_kind;

/*
 * Reads `spec.get` into the status. Unless that gives "done", sends each of `spec.send`, between
 * creating the ConfigMaps that `spec.createFirst` and `spec.create` name.
 */
extern const struct cor_controller probe_controller;

/* How often its reconciler has run since probe_trial_new(). */
extern int probe_reconciles;

#define NAMED(name, spec)                                                                          \
    "{apiVersion: test.io/v1, kind: Probe, metadata: {name: " name "}, spec: " spec "}"
#define PROBE(spec) NAMED("a", spec)
#define POLLED PROBE("{get: {url: 'http://d/x', maxAge: 30000}}")
#define STUBBORN                                                                                   \
    PROBE("{get: {url: 'http://d/x', maxAge: 300000}, send: [{method: PUT, url: 'http://d/x'}]}")

/* The key of a PROBE(). */
extern const struct cor_key probe_a;

struct cor_trial *probe_trial_new(void);

/* A member of the status of that Probe, or NULL. */
const json_t *probe_status(const struct cor_trial *trial, const char *member);

/* As cor_trial_reply(), with no delay. */
void probe_reply(struct cor_trial *trial, const char *request, int status, const char *body);

#endif
