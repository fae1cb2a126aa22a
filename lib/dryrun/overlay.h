/*
 * A transport that shows a real cluster as it would be after writes that never leave this process.
 *
 * Discovery and lists go to the cluster. Everything else goes to a fake API server. When a request
 * first names an object, it is held until that object has been fetched from the cluster and copied
 * into the fake server. Watches report only the fake server's changes, so the cluster seems to
 * stand still. Every request to the cluster is a GET, and permission to list will do. Reads of the
 * outside are passed on too.
 *
 * The overlay's users run on a simulated loop, and the cluster's transport on a real one. Whenever
 * the simulated loop is idle, cor_overlay_wait() runs the real one.
 */
#ifndef COR_DRYRUN_OVERLAY_H
#define COR_DRYRUN_OVERLAY_H

#include "client/client.h"
#include "client/resource.h"
#include "fake/apiserver.h"

struct cor_overlay;

/* Borrows the simulated `loop`, and the cluster's transport with the loop that it runs on. */
struct cor_overlay *cor_overlay_new(struct cor_loop *loop, struct cor_loop *real_loop,
                                    struct cor_transport *cluster);

/* Every transfer must be done or cancelled. */
void cor_overlay_free(struct cor_overlay *overlay);

struct cor_transport *cor_overlay_transport(struct cor_overlay *overlay);
struct cor_fake_server *cor_overlay_server(struct cor_overlay *overlay);

/* Has the fake server serve a kind as the cluster does. Until then, watches of it are held. */
void cor_overlay_serve(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const struct cor_resource *resource);

/* The kind of `object`, with the cluster's scope and subresources; NULL if it is not served. */
const struct cor_kind *cor_overlay_kind_of(const struct cor_overlay *overlay, const json_t *object);

/* Has the next wait copy in the cluster's form of `object`, if its kind is served, and keep it. */
void cor_overlay_import(struct cor_overlay *overlay, const json_t *object);

/* Runs the real loop until all requests to the cluster have ended. False if there were none. */
bool cor_overlay_wait(struct cor_overlay *overlay);

/* Why an object could not be fetched, or NULL. After a failure, held requests stay held. */
const struct cor_error *cor_overlay_failure(const struct cor_overlay *overlay);

struct cor_overlay_traffic {
    size_t listed_bytes;
    size_t copied_objects;
};

struct cor_overlay_traffic cor_overlay_traffic(const struct cor_overlay *overlay);

#endif
