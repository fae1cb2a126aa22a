/* One request and its response on a libcurl easy handle, which can then serve another. */
#ifndef COR_CLIENT_EXCHANGE_H
#define COR_CLIENT_EXCHANGE_H

#include "client/certificates.h"
#include "client/endpoint.h"
#include "client/transport.h"

#include <curl/curl.h>

struct cor_exchange {
    const struct cor_endpoint *endpoint;
    CURL *easy;

    /* Called from inside libcurl whenever a part of the response arrives. */
    void (*on_received)(struct cor_exchange *exchange);

    struct cor_request request;
    struct curl_slist *headers;
    size_t body_sent;
    size_t header_bytes; /* received */
    bool is_answered;    /* until then a reused easy handle may hold its previous response */
    bool looks_complete; /* the body so far ends as a whole reply would */
    struct cor_buf reply;
    const char *abort_reason; /* why we ended it ourselves, or NULL */
    char detail[CURL_ERROR_SIZE];
};

/* Borrows `endpoint`. The exchange must not move: it is its easy handle's CURLINFO_PRIVATE. */
void cor_exchange_init(struct cor_exchange *exchange, const struct cor_endpoint *endpoint,
                       void (*on_received)(struct cor_exchange *exchange));
void cor_exchange_release(struct cor_exchange *exchange);

/*
 * Sets the easy handle up for the exchange's `request`. `authorization` is a header line, or NULL.
 * `certificates` must stay as they are until the exchange ends.
 */
void cor_exchange_prepare(struct cor_exchange *exchange, const char *authorization,
                          const struct cor_certificates *certificates);

/*
 * Fills `response` with what has arrived and what `result` means. The caller owns its `warnings`,
 * and the rest is borrowed from the exchange.
 */
void cor_exchange_conclude(const struct cor_exchange *exchange, CURLcode result,
                           struct cor_response *response);

/* Forgets the request and the response. Call it before preparing another. */
void cor_exchange_reset(struct cor_exchange *exchange);

#endif
