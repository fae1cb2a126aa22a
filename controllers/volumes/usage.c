/* How full each mounted claim is, as its kubelet reports it. */
#include "volumes/internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CHANGE_BYTES = 1 << 20
};

static void prefer_node(void *arg, const json_t *pod)
{
    char **first = arg;
    const char *node = cor_get_str_or(pod, "", "spec", "nodeName");
    if (!*node || !cor_is(pod, "Running", "status", "phase") || !vol_pod_is_live(pod))
        return;
    if (!*first || strcmp(node, *first) < 0) {
        free(*first);
        *first = cor_str_copy(node);
    }
}

/* Every node that mounts a claim sees the same file system, so the first by name will do. */
static char *node_new(const struct cor_view *view, const json_t *claim)
{
    char *first = NULL;
    vol_visit_pods(view, claim, prefer_node, &first);
    return first;
}

static void read_pod(const json_t *pod, struct cor_samples *samples)
{
    cor_each (volume, cor_get(pod, "volume")) {
        struct cor_key claim = {cor_get_str(volume, "pvcRef", "namespace"),
                                cor_get_str(volume, "pvcRef", "name")};
        int64_t used_bytes = cor_get_int(volume, -1, "usedBytes");
        if (claim.ns && claim.name && used_bytes >= 0)
            cor_sample(samples, claim, used_bytes);
    }
}

const struct cor_poll vol_usage_poll = {
    .flag = &vol_flag_usage,
    .name = "usage",
    .caution = "Lets --volume-usage read the kubelets' statistics. This permission also allows "
               "running commands in any container.",
    .kind = &kind_node,
    .subresource = "proxy",
    .path = "stats/summary",
    .target_new = node_new,
    .list = "pods",
    .fields = COR_STRINGS("volume.pvcRef", "volume.usedBytes"),
    .read = read_pod,
};

void vol_update_usage(const struct cor_view *view, const json_t *claim, json_t *summary)
{
    int64_t stored = cor_get_int(summary, 0, "usageBytes");
    int64_t sample;
    if (cor_view_sample(view, claim, &sample) &&
        (stored <= 0 || llabs(sample - stored) >= LEAST_CHANGE_BYTES))
        cor_set_int(summary, sample, "usageBytes");
}
