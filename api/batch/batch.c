#include "batch/batch.h"

const struct cor_kind cor_kind_cron_job = {
    .group = "batch",
    .name = "CronJob",
    .plural = "cronjobs",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
    .takes_any_version = true,
};

const struct cor_kind cor_kind_job = {
    .group = "batch",
    .name = "Job",
    .plural = "jobs",
    .versions = COR_STRINGS("v1"),
    .has_status = true,
};
