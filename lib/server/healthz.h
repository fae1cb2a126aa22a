/*
 * A health endpoint, in the manner of Kubernetes' own.
 *
 *     /readyz                 200 "ok", or 500 with a line for each check
 *     /readyz?verbose         those lines on success too
 *     /readyz?exclude=NAME    without that check; it may be repeated
 *     /readyz/NAME            that check alone; 404 if there is none
 */
#ifndef COR_SERVER_HEALTHZ_H
#define COR_SERVER_HEALTHZ_H

#include "server/http.h"

struct cor_check {
    const char *name;
    bool (*passes)(void *arg);
};

struct cor_probe {
    const char *path;               /* such as "/readyz" */
    const struct cor_check *checks; /* ends in one without a name */
    void *arg;
};

/* Borrows `probe` for the life of the server. */
void cor_probe_serve(struct cor_probe *probe, struct cor_http_server *server);

#endif
