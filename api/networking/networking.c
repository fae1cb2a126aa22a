#include "networking/networking.h"

const struct cor_kind cor_kind_ingress = {
    .group = "networking.k8s.io",
    .name = "Ingress",
    .plural = "ingresses",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};
