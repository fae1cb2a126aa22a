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

/* Copies single objects from a real cluster into a server in memory, in batches. */

struct cor_importer;

/* Borrows all three. Stops `real_loop`, which `cluster` runs on, when the last fetch has ended. */
struct cor_importer *cor_importer_new(struct cor_loop *real_loop, struct cor_client *cluster,
                                      struct cor_fake_server *server);

/* The kinds that it gave the server go with it, so the server must take no more requests. */
void cor_importer_free(struct cor_importer *importer);

/* Has the server serve a kind as the cluster does, unless it does already. */
void cor_importer_add_kind(struct cor_importer *importer, const struct cor_kind *kind,
                           const struct cor_resource *resource);
bool cor_importer_has_kind(const struct cor_importer *importer, const struct cor_kind *kind);

/* The kind of `object`, as the cluster serves it; NULL if it was not added. */
const struct cor_kind *cor_importer_kind_of(const struct cor_importer *importer,
                                            const json_t *object);

/*
 * Whether the server can answer for an object of an added kind. If not, it is being fetched.
 * `is_permanent` is for one that will be written, and so must never be fetched again.
 */
bool cor_importer_claim(struct cor_importer *importer, const struct cor_kind *kind,
                        struct cor_key key, const char *api_version, bool is_permanent);

bool cor_importer_is_fetching(const struct cor_importer *importer);

/* Gives the server all that was claimed. Every fetch must have ended, and none failed. */
void cor_importer_copy_in(struct cor_importer *importer);

/* Drops what is not permanent: a controller may read a whole fleet, which must not stay parsed. */
void cor_importer_let_go_of_reads(struct cor_importer *importer);

/* How many fetches have succeeded; and the first that failed, or NULL. */
size_t cor_importer_replies(const struct cor_importer *importer);
const struct cor_error *cor_importer_failure(const struct cor_importer *importer);

#endif
