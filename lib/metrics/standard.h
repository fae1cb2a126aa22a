/* The metrics that every controller-runtime program has: rest_client_* and process_*. */
#ifndef COR_METRICS_STANDARD_H
#define COR_METRICS_STANDARD_H

#include "client/client.h"
#include "metrics/exposition.h"

/* The requests that a client makes, under client-go's names. */

struct cor_client_metrics;

/* Observes `client` until it is freed. Of the URL `server`, only the host and port are kept. */
struct cor_client_metrics *cor_client_metrics_new(struct cor_client *client, const char *server);
void cor_client_metrics_free(struct cor_client_metrics *metrics);
COR_DEFINE_CLEANUP(cor_client_metrics)

void cor_client_metrics_measure(const struct cor_client_metrics *metrics, struct cor_page *page);

/* The process's own metrics, under the names that every Prometheus client gives them. */

/* Memory and descriptors are read from /proc, and are left out if that fails. */
void cor_process_measure(struct cor_page *page, int64_t started_unix_seconds);

#endif
