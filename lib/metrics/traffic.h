/* The requests that a client makes, under client-go's names. */
#ifndef COR_METRICS_TRAFFIC_H
#define COR_METRICS_TRAFFIC_H

#include "client/client.h"
#include "metrics/page.h"

struct cor_traffic;

/* Observes `client` until it is freed. Of the URL `server`, only the host and port are kept. */
struct cor_traffic *cor_traffic_new(struct cor_client *client, const char *server);
void cor_traffic_free(struct cor_traffic *traffic);
COR_DEFINE_CLEANUP(cor_traffic)

void cor_traffic_measure(const struct cor_traffic *traffic, struct cor_page *page);

#endif
