#include "coracle/appservice.h"
#include "networking/networking.h"
#include "rainbond/census.h"

#include <coracle/controller.h>

#define MEMBERS(of_kind, ...)                                                                      \
    .kind = &(of_kind), .selector = COR_APP_SELECTOR, .fields = COR_STRINGS(__VA_ARGS__),          \
    .indexes = COR_INDEXES(&cor_index_service_id)

/* Not even annotations: the one that `kubectl apply` leaves repeats the data. */
#define LABELS_ONLY "metadata.labels"

const struct cor_watch *const cor_census_watches[] = {
    &(const struct cor_watch){MEMBERS(cor_kind_deployment, COR_APP_DEPLOYMENT_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_stateful_set, COR_APP_STATEFUL_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_replica_set, COR_APP_REPLICA_SET_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_pod, COR_CENSUS_POD_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_service, COR_APP_SERVICE_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_endpoints, COR_APP_ENDPOINTS_FIELDS)},
    &(const struct cor_watch){MEMBERS(cor_kind_ingress, "spec.rules.host", "spec.tls.secretName")},
    &(const struct cor_watch){MEMBERS(cor_kind_config_map, LABELS_ONLY)},
    &(const struct cor_watch){MEMBERS(cor_kind_secret, LABELS_ONLY), .is_optional = true},
    &(const struct cor_watch){COR_STATEFUL_SET_EVENTS},
    &(const struct cor_watch){
        .kind = &cor_kind_app_service,
        .fields = COR_STRINGS(COR_CENSUS_APP_SERVICE_FIELDS),
        .indexes = COR_INDEXES(&cor_index_namespace),
        .is_optional = true,
    },
    NULL,
};
