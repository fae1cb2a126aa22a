#include "builtin/kinds.h"
#include "coracle/appservice.h"
#include "shared/apps/inventory.h"

#include <coracle/controller.h>

#define MEMBERS(of_kind, ...)                                                                      \
    .kind = &(of_kind), .selector = APP_SELECTOR, .fields = COR_STRINGS(__VA_ARGS__),              \
    .indexes = COR_INDEXES(&index_service_id)

/* Not even annotations: the one that `kubectl apply` leaves repeats the data. */
#define LABELS_ONLY "metadata.labels"

const struct cor_watch *const app_inventory_watches[] = {
    &(const struct cor_watch){MEMBERS(kind_deployment, APP_DEPLOYMENT_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_stateful_set, APP_STATEFUL_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_replica_set, APP_REPLICA_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_pod, APP_INVENTORY_POD_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_service, APP_SERVICE_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_endpoints, APP_ENDPOINTS_FIELDS)},
    &(const struct cor_watch){MEMBERS(kind_ingress, "spec.rules.host", "spec.tls.secretName")},
    &(const struct cor_watch){MEMBERS(kind_config_map, LABELS_ONLY)},
    &(const struct cor_watch){MEMBERS(kind_secret, LABELS_ONLY), .is_optional = true},
    &(const struct cor_watch){STATEFUL_SET_EVENTS},
    &(const struct cor_watch){
        .kind = &kind_app_service,
        .fields = COR_STRINGS(APP_INVENTORY_APP_SERVICE_FIELDS),
        .indexes = COR_INDEXES(&cor_index_namespace),
        .is_optional = true,
    },
    NULL,
};
