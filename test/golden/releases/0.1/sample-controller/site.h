#ifndef SITE_H
#define SITE_H

#include <coracle/program.h>

extern const struct cor_kind site_kind, config_map_kind, deployment_kind;
extern const struct cor_controller site_controller;

#endif
