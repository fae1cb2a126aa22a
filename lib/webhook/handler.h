/* One webhook's path on a server: reviews in, verdicts out, and the metrics of that. */
#ifndef COR_WEBHOOK_HANDLER_H
#define COR_WEBHOOK_HANDLER_H

#include "server/http.h"
#include "webhook/validator.h"

struct cor_handler;

/* Copies `judge`. It must outlive `server`. */
struct cor_handler *cor_handler_new(struct cor_http_server *server,
                                    const struct cor_validator *validator);
void cor_handler_free(struct cor_handler *handler);

void cor_handler_measure(const struct cor_handler *handler, struct cor_page *page);

#endif
