/* The checks on `spec.extensions`. appservice.h has the values. */
#ifndef API_CORACLE_EXTENSIONS_H
#define API_CORACLE_EXTENSIONS_H

#include <coracle/json.h>

/* Fails with COR_E_INVALID on an unknown key or malformed value in a mapping of strings. */
bool app_service_check_extensions(const json_t *extensions, struct cor_error *err);

#endif
