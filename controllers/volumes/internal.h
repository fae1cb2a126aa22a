/* What the files of the volumes controller share. */
#ifndef CONTROLLERS_VOLUMES_INTERNAL_H
#define CONTROLLERS_VOLUMES_INTERNAL_H

#include "shared/claims/claims.h"

extern const struct cor_flag vol_flag_admission;
extern const struct cor_flag vol_flag_exclusive_drivers;
extern const struct cor_flag vol_flag_usage;

extern const struct cor_webhook vol_webhook;
extern const struct cor_poll vol_usage_poll;

/* Puts the claim's sample in place of `usageBytes`, if it differs enough to be worth a write. */
void vol_update_usage(const struct cor_view *view, const json_t *claim, json_t *summary);

#endif
