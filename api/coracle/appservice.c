#include "coracle/appservice.h"

const struct cor_kind cor_kind_app_service = {
    .group = "coracle.dev",
    .name = "AppService",
    .plural = "appservices",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
};
