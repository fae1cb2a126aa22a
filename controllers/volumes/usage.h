/* How full each mounted claim is, as its kubelet reports it. */
#ifndef CONTROLLERS_VOLUMES_USAGE_H
#define CONTROLLERS_VOLUMES_USAGE_H

#include <coracle/poll.h>

extern const struct cor_poll vol_usage_poll;

/* Puts the claim's sample, if it has one that is worth a write, in place of `usageBytes`. */
void vol_update_usage(const struct cor_view *view, const json_t *claim, json_t *summary);

#endif
