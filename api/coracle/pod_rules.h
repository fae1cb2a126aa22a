/*
 * What the CRD lets through, but the server would refuse in a pod template. It must be found first,
 * since an OnDelete upgrade deletes the old StatefulSet before it offers the new one.
 */
#ifndef API_CORACLE_POD_RULES_H
#define API_CORACLE_POD_RULES_H

#include <coracle/object.h>

/* `service` has passed its schema, and the check of its extensions. */
bool app_service_check_pod(const json_t *service, struct cor_error *err);

#endif
