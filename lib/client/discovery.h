/*
 * Which kinds the server serves. It asks at once and then every 30 s, or with backoff while that
 * fails, and logs a failure once per cause. A failure keeps what was known.
 */
#ifndef COR_CLIENT_DISCOVERY_H
#define COR_CLIENT_DISCOVERY_H

#include "client/client.h"
#include "client/resource.h"

#include <coracle/dynamic.h>

struct cor_discovery;

/*
 * `on_refresh` is called from the loop after each round. `has_result` is false if the round failed
 * before it learnt anything.
 */
struct cor_discovery *cor_discovery_new(struct cor_loop *loop, struct cor_client *client,
                                        void (*on_refresh)(void *arg, bool has_result), void *arg);
void cor_discovery_free(struct cor_discovery *discovery);

/* Adds the cluster's name to its log lines. Borrows `name`. */
void cor_discovery_set_name(struct cor_discovery *discovery, const char *name);

/*
 * From now on it asks again only after a look-up has found nothing: soon at first, and every 30 s
 * if that goes on. A kind that goes away is noticed by its watch.
 */
void cor_discovery_on_demand(struct cor_discovery *discovery);

/* Whether the last round ended so lately that cor_discovery_refresh() might have to wait. */
bool cor_discovery_is_recent(const struct cor_discovery *discovery);

/*
 * Starts a new round soon: at once, but at most every 5 s. A round under way may have missed the
 * change, so the new one follows it.
 */
void cor_discovery_refresh(struct cor_discovery *discovery);

/* Why the latest round failed, or NULL. */
const char *cor_discovery_failure(const struct cor_discovery *discovery);

enum cor_served {
    COR_SERVED_UNKNOWN, /* not asked yet, or the API of that group and version is broken */
    COR_SERVED_NO,
    COR_SERVED_YES,
};

/*
 * Fills `resource` if the answer is COR_SERVED_YES; a NULL `version` is any, by preference. A
 * server without aggregated discovery is asked only about the groups and versions looked up here,
 * so the first answer for each that it has is COR_SERVED_UNKNOWN, and `on_refresh` follows shortly.
 */
enum cor_served cor_discovery_find(struct cor_discovery *discovery, const char *group,
                                   const char *version, const char *kind,
                                   struct cor_resource *resource);

/* The same for any query. It also lends the name of the kind found, until the loop's next turn. */
enum cor_served cor_discovery_query(struct cor_discovery *discovery, struct cor_kind_query query,
                                    struct cor_resource *resource, const char **kind);

/* Whether a look-up got COR_SERVED_UNKNOWN for that reason, and `on_refresh` is still to come. */
bool cor_discovery_owes_answer(const struct cor_discovery *discovery);

#endif
