/*
 * A command's client, which sends one request at a time. Each call returns when it has its answer,
 * and an error names the request.
 */
#ifndef CMD_API_CLIENT_H
#define CMD_API_CLIENT_H

#include "cli/command.h"
#include "client/connection.h"

#include <coracle/object.h>

struct api_client {
    struct cor_loop *loop;
    struct cor_connection *connection;
    struct cor_client *client;
};

/* For the cluster that --kubeconfig and --context choose. It makes the process ignore SIGPIPE. */
struct api_client *api_client_new(const struct cor_args *args, struct cor_error *err);
void api_client_free(struct api_client *api);
COR_DEFINE_CLEANUP(api_client)

/*
 * Fails with COR_E_NOT_FOUND if the server does not serve `kind`. `server` is the word for the
 * server in a message, such as "hub".
 */
bool api_check_serves(struct api_client *api, const struct cor_kind *kind, const char *server,
                      struct cor_error *err);

/* Sets `*found` to the owned object, or to NULL if there is none. */
bool api_get(struct api_client *api, const struct cor_kind *kind, struct cor_key key,
             json_t **found, struct cor_error *err);

/*
 * The metadata of the objects in `ns` that match the label `selector`, which may be NULL, as an
 * array. It is empty if the kind is not served.
 */
json_t *api_list_new(struct api_client *api, const struct cor_kind *kind, const char *ns,
                     const char *selector, struct cor_error *err);

/* Returns the server's reply. */
json_t *api_create_new(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                       struct cor_error *err);

/* Posts a question such as a SubjectAccessReview, which has no name, and returns the answer. */
json_t *api_ask_new(struct api_client *api, const struct cor_kind *kind, const json_t *review,
                    struct cor_error *err);

/* Sends a JSON merge patch. */
bool api_patch(struct api_client *api, const struct cor_kind *kind, struct cor_key key,
               const json_t *patch, struct cor_error *err);

/* Sends a JSON merge patch, or a JSON patch if it is a list, to an object that was read. */
bool api_patch_object(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                      const json_t *patch, struct cor_error *err);

/*
 * Deletes an object that was read, with its UID as the precondition. It succeeds if the object is
 * NULL, is being deleted already, or is gone.
 */
bool api_delete(struct api_client *api, const struct cor_kind *kind, const json_t *object,
                struct cor_error *err);

/* The reading of the loop's clock `seconds` from now. */
uint64_t api_deadline_ms(const struct api_client *api, unsigned seconds);

/* Sleeps between two polls. Returns false at once if the deadline has passed. */
bool api_pause(struct api_client *api, uint64_t deadline_ms);

#endif
