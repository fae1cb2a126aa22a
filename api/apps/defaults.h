/* What the API server fills into a workload: see `fill_defaults` in struct cor_kind. */
#ifndef COR_API_APPS_DEFAULTS_H
#define COR_API_APPS_DEFAULTS_H

#include <coracle/json.h>

void cor_deployment_default(json_t *deployment);
void cor_stateful_set_default(json_t *stateful_set);
void cor_daemon_set_default(json_t *daemon_set);

/* A pod template with its defaults, in normal form: the same before and after a server stores it.
 */
json_t *cor_pod_template_normal_form_new(const json_t *template);

#endif
