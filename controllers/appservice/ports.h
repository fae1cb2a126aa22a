/* The entries of `spec.ports`. */
#ifndef CONTROLLERS_APPSERVICE_PORTS_H
#define CONTROLLERS_APPSERVICE_PORTS_H

#include "appservice/service.h"

bool asvc_port_is_inner(const json_t *port);
bool asvc_port_is_outer(const json_t *port);
bool asvc_port_is_tcp(const json_t *port);

/* The first port of `spec` that passes `test`, or NULL. */
const json_t *asvc_first_port(const json_t *spec, bool (*test)(const json_t *port));

/* The ports of `spec` that pass `test`, as a list. */
json_t *asvc_ports_new(const json_t *spec, bool (*test)(const json_t *port));

/* What the container listens on: each target and protocol once, as a port that targets itself. */
json_t *asvc_target_ports_new(const json_t *spec);

/* As in "tcp-80". Owned. */
char *asvc_port_name_new(const json_t *port);

#endif
