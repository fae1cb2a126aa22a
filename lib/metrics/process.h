/* The process's own metrics, under the names that every Prometheus client gives them. */
#ifndef COR_METRICS_PROCESS_H
#define COR_METRICS_PROCESS_H

#include "metrics/exposition.h"

/* Memory and descriptors are read from /proc, and are left out if that fails. */
void cor_process_measure(struct cor_page *page, int64_t started_unix_seconds);

#endif
