/* What the API server fills into a workload: see `fill_defaults` in struct cor_kind. */
#ifndef API_BUILTIN_DEFAULTS_H
#define API_BUILTIN_DEFAULTS_H

#include <coracle/json.h>

/*
 * `pod` is the template's `spec`. Parts of the wrong type are passed over. Hashes of the result are
 * stored in clusters, so adding a default here would restart pods.
 */
void pod_default(json_t *pod);

void deployment_default(json_t *deployment);
void stateful_set_default(json_t *stateful_set);
void daemon_set_default(json_t *daemon_set);

/* A pod template with its defaults, in normal form: the same before and after a server stores it.
 */
json_t *pod_template_normal_form_new(const json_t *template);

/*
 * A workload, or any part of one, in a form that is the same for all spellings of one meaning:
 * without the empty values that Go's types add or drop, and with quantities in thousandths. It is
 * for comparing and hashing. Hashes of it are stored in clusters, so it must never change.
 */
json_t *workload_normal_form_new(const json_t *json);

/* The hash of that, so the same however a value is spelled. */
struct cor_sha256 workload_hash(const json_t *json);

#endif
