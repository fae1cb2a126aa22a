/* The requests that a client makes, under client-go's names. */
#ifndef COR_METRICS_CLIENT_METRICS_H
#define COR_METRICS_CLIENT_METRICS_H

#include "client/client.h"
#include "metrics/exposition.h"

struct cor_client_metrics;

/* Observes `client` until it is freed. Of the URL `server`, only the host and port are kept. */
struct cor_client_metrics *cor_client_metrics_new(struct cor_client *client, const char *server);
void cor_client_metrics_free(struct cor_client_metrics *traffic);
COR_DEFINE_CLEANUP(cor_client_metrics)

void cor_client_metrics_measure(const struct cor_client_metrics *traffic, struct cor_page *page);

#endif
