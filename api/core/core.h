/* The core group. */
#ifndef COR_API_CORE_H
#define COR_API_CORE_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_config_map;
extern const struct cor_kind cor_kind_endpoints;
extern const struct cor_kind cor_kind_event;
extern const struct cor_kind cor_kind_namespace;
extern const struct cor_kind cor_kind_node;
extern const struct cor_kind cor_kind_pod;
extern const struct cor_kind cor_kind_secret;
extern const struct cor_kind cor_kind_service;
extern const struct cor_kind cor_kind_service_account;
extern const struct cor_kind cor_kind_persistent_volume;
extern const struct cor_kind cor_kind_persistent_volume_claim;

#endif
