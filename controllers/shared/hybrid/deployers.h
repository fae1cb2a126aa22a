/* Deployers, and who may see them. */
#ifndef CONTROLLERS_SHARED_HYBRID_DEPLOYERS_H
#define CONTROLLERS_SHARED_HYBRID_DEPLOYERS_H

#include <coracle/controller.h>

/* Declares the kind, with its spec and its `deployer-in-cluster` annotation. */
void hyb_watch_deployers(struct cor_setup *setup);

/* A list of those in the namespace `requester` or a trusted one, by namespace and name. */
json_t *hyb_visible_deployers_new(const struct cor_view *view, const char *requester);

/* The Deployer that stands in where there is none: local, namespaced, "kubernetes". */
json_t *hyb_implicit_deployer_new(const char *ns);

/* "kubernetes" if it states none. */
const char *hyb_deployer_type(const json_t *deployer);
bool hyb_deployer_is_local(const json_t *deployer);
bool hyb_deployer_is_cluster_scoped(const json_t *deployer);

#endif
