#include "autoscaling/autoscaling.h"

const struct cor_kind cor_kind_horizontal_pod_autoscaler = {
    .group = "autoscaling",
    .name = "HorizontalPodAutoscaler",
    .plural = "horizontalpodautoscalers",
    .versions = COR_STRINGS("v2", "v1"),
    .has_status = true,
    .takes_any_version = true,
};
