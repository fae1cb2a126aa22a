/* What the API server fills into a workload: see `fill_defaults` in struct cor_kind. */
#ifndef API_BUILTIN_DEFAULTS_H
#define API_BUILTIN_DEFAULTS_H

#include <coracle/json.h>

/*
 * `pod` is the template's `spec`. Parts of the wrong type are passed over. Hashes of the result are
 * stored in clusters, so adding a default here would restart pods.
 */
void pod_default(json_t *pod);

/* `serviceAccountName` and `serviceAccount` are two spellings of one field. This sets both. */
void pod_default_service_account(json_t *pod);

void pod_template_default(json_t *template);
void deployment_default(json_t *deployment);
void stateful_set_default(json_t *stateful_set);
void daemon_set_default(json_t *daemon_set);

#endif
