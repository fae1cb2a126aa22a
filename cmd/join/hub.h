/*
 * The hub's API server, one request at a time. Each call returns when it has its answer, and an
 * error names the request.
 */
#ifndef CMD_JOIN_HUB_H
#define CMD_JOIN_HUB_H

#include "cli/command.h"
#include "client/connection.h"

#include <coracle/object.h>

struct hub {
    struct cor_loop *loop;
    struct cor_connection *connection;
    struct cor_client *client;
};

/* For the cluster that --kubeconfig and --context choose. It makes the process ignore SIGPIPE. */
struct hub *hub_new(const struct cor_args *args, struct cor_error *err);
void hub_free(struct hub *hub);
COR_DEFINE_CLEANUP(hub)

/* Fails with COR_E_NOT_FOUND if the hub does not serve `kind`. */
bool hub_check_serves(struct hub *hub, const struct cor_kind *kind, struct cor_error *err);

/* Sets `*found` to the owned object, or to NULL if there is none. */
bool hub_get(struct hub *hub, const struct cor_kind *kind, struct cor_key key, json_t **found,
             struct cor_error *err);

/*
 * The metadata of the objects in `ns` that match the label `selector`, which may be NULL, as an
 * array. It is empty if the kind is not served.
 */
json_t *hub_list_new(struct hub *hub, const struct cor_kind *kind, const char *ns,
                     const char *selector, struct cor_error *err);

/* Returns the server's reply. */
json_t *hub_create_new(struct hub *hub, const struct cor_kind *kind, const json_t *object,
                       struct cor_error *err);

/* Posts a question such as a SubjectAccessReview, which has no name, and returns the answer. */
json_t *hub_ask_new(struct hub *hub, const struct cor_kind *kind, const json_t *review,
                    struct cor_error *err);

/* Sends a JSON merge patch. */
bool hub_patch(struct hub *hub, const struct cor_kind *kind, struct cor_key key,
               const json_t *patch, struct cor_error *err);

/* Deletes an object that was read, by its UID. One that is NULL, going or gone is a success. */
bool hub_delete(struct hub *hub, const struct cor_kind *kind, const json_t *object,
                struct cor_error *err);

/* The reading of the loop's clock `seconds` from now. */
uint64_t hub_deadline_ms(const struct hub *hub, unsigned seconds);

/* Sleeps between two polls. Returns false at once if the deadline has passed. */
bool hub_pause(struct hub *hub, uint64_t deadline_ms);

/* Prints a failure, with advice if it was for lack of permission. Returns COR_EXIT_FAILED. */
enum cor_exit hub_complain(const struct cor_error *err);

#endif
