#include "volumes/settings.h"

#include "shared/claims/sharing.h"

const struct cor_flag vol_flag_admission = {
    .name = "--workload-admission",
    .help = "Serve the webhook that warns of workloads that may get stuck on a claim",
};

const struct cor_flag vol_flag_exclusive_drivers = {
    .name = "--exclusive-drivers",
    .value_name = "NAME,...",
    .fallback = VOL_EXCLUSIVE_DRIVERS,
    .help = "CSI drivers whose volumes are held to one writer; may be empty",
};

const struct cor_flag vol_flag_usage = {
    .name = "--volume-usage",
    .help = "Ask the kubelets how full each mounted claim is; needs 'get' on nodes/proxy",
};

const char *vol_exclusive_drivers(const struct cor_view *view)
{
    return cor_view_setting(view, vol_flag_exclusive_drivers.name);
}
