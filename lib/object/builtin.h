/* What is known of Kubernetes' own kinds without asking a server. */
#ifndef COR_OBJECT_BUILTIN_H
#define COR_OBJECT_BUILTIN_H

#include <coracle/kinds.h>

/* False for a kind that is not built in. */
bool cor_builtin_is_cluster_scoped(const char *group, const char *name);

/* The plural that a kind of that name has by convention: "networkpolicies". Owned. */
char *cor_usual_plural_new(const char *kind);

#endif
