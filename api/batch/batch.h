/* The `batch` group. */
#ifndef COR_API_BATCH_H
#define COR_API_BATCH_H

#include <coracle/object.h>

extern const struct cor_kind cor_kind_cron_job;
extern const struct cor_kind cor_kind_job;

#endif
