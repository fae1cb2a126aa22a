/*
 * A transport that shows a real cluster as it would be after writes that never leave this process.
 *
 * Discovery and lists go to the cluster. All else goes to a server in memory, into which each
 * object is copied when a request first names it. Watches report that server's changes alone, so
 * the cluster seems to stand still. Every request to the cluster is a GET, and permission to list
 * will do.
 *
 * Its users run on a simulated loop, and get replies from the cluster in cor_overlay_exchange().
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

/* Takes on a kind, as the cluster serves it. Until then its watches are silent. */
void cor_overlay_serve(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const struct cor_resource *resource);

/* The kind of `object`, with the cluster's scope and subresources; NULL if it was not taken on. */
const struct cor_kind *cor_overlay_kind_of(const struct cor_overlay *overlay, const json_t *object);

/* Has the next exchange copy in the cluster's form of `object`, for good. */
void cor_overlay_claim(struct cor_overlay *overlay, const struct cor_kind *kind,
                       const json_t *object);

/* Runs the real loop until the cluster has answered all that waits. False if nothing did. */
bool cor_overlay_exchange(struct cor_overlay *overlay);

/* The first object that could not be copied in, or NULL. No request goes on after that. */
const struct cor_error *cor_overlay_failure(const struct cor_overlay *overlay);

struct cor_overlay_traffic {
    size_t listed_bytes;
    size_t copied_objects;
};

struct cor_overlay_traffic cor_overlay_traffic(const struct cor_overlay *overlay);

#endif
