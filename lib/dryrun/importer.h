/* Copies single objects from a real cluster into a server in memory, in batches. */
#ifndef COR_DRYRUN_IMPORTER_H
#define COR_DRYRUN_IMPORTER_H

#include "client/client.h"
#include "client/resource.h"
#include "fake/apiserver.h"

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
