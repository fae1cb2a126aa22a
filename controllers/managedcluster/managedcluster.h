/* Says in a ManagedCluster's status whether its agent still renews its Lease. */
#ifndef CONTROLLERS_MANAGEDCLUSTER_MANAGEDCLUSTER_H
#define CONTROLLERS_MANAGEDCLUSTER_MANAGEDCLUSTER_H

#include <coracle/controller.h>

extern const struct cor_controller managedcluster_controller;

#endif
