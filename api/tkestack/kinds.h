/* TKEStack's kinds. */
#ifndef API_TKESTACK_KINDS_H
#define API_TKESTACK_KINDS_H

#include <coracle/object.h>

/* With the value "disabled" on a claim, its denials become warnings. */
#define VOL_ADMISSION_LABEL "storage.tkestack.io/admission"

extern const struct cor_kind kind_claim_runtime;
extern const struct cor_kind kind_tapp;
extern const struct cor_kind kind_old_tapp;

#endif
