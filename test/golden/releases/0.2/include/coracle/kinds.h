/* Kubernetes' own kinds. Declare any other as a struct cor_kind: see COR_KIND(). */
#ifndef CORACLE_KINDS_H
#define CORACLE_KINDS_H

#include <coracle/object.h>

/* The core group. */
extern const struct cor_kind cor_kind_config_map;
extern const struct cor_kind cor_kind_endpoints;
extern const struct cor_kind cor_kind_event;
extern const struct cor_kind cor_kind_namespace;
extern const struct cor_kind cor_kind_node;
extern const struct cor_kind cor_kind_persistent_volume;
extern const struct cor_kind cor_kind_persistent_volume_claim;
extern const struct cor_kind cor_kind_pod;
extern const struct cor_kind cor_kind_secret;
extern const struct cor_kind cor_kind_service;
extern const struct cor_kind cor_kind_service_account;

/* admissionregistration.k8s.io */
extern const struct cor_kind cor_kind_validating_webhook_configuration;

/* apiextensions.k8s.io */
extern const struct cor_kind cor_kind_custom_resource_definition;

/* apps */
extern const struct cor_kind cor_kind_controller_revision;
extern const struct cor_kind cor_kind_daemon_set;
extern const struct cor_kind cor_kind_deployment;
extern const struct cor_kind cor_kind_replica_set;
extern const struct cor_kind cor_kind_stateful_set;

/* autoscaling */
extern const struct cor_kind cor_kind_horizontal_pod_autoscaler;

/* batch */
extern const struct cor_kind cor_kind_cron_job;
extern const struct cor_kind cor_kind_job;

/* coordination.k8s.io */
extern const struct cor_kind cor_kind_lease;

/* networking.k8s.io */
extern const struct cor_kind cor_kind_ingress;

/* policy */
extern const struct cor_kind cor_kind_pod_disruption_budget;

/* rbac.authorization.k8s.io */
extern const struct cor_kind cor_kind_cluster_role;
extern const struct cor_kind cor_kind_cluster_role_binding;
extern const struct cor_kind cor_kind_role;
extern const struct cor_kind cor_kind_role_binding;

/* storage.k8s.io */
extern const struct cor_kind cor_kind_csi_driver;
extern const struct cor_kind cor_kind_storage_class;
extern const struct cor_kind cor_kind_volume_attachment;

#endif
