/* TKEStack's kinds, and the kinds of workload that can use a claim. */
#ifndef API_TKESTACK_KINDS_H
#define API_TKESTACK_KINDS_H

#include "builtin/kinds.h"

/* With the value "disabled" on a claim, its denials become warnings. */
#define VOL_ADMISSION_LABEL "storage.tkestack.io/admission"

extern const struct cor_kind kind_claim_runtime;
extern const struct cor_kind kind_tapp;
extern const struct cor_kind kind_old_tapp;

/* Ends in NULL. */
extern const struct cor_kind *const vol_workload_kinds[];

/* That of an object or a reference, if it is one of those; else NULL. */
const struct cor_kind *vol_workload_kind(const json_t *object);

bool vol_is_tapp(const json_t *object);

#endif
