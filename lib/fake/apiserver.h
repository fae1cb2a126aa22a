/*
 * The fake API server, for `render`, `plan` and tests. It lives in memory behind the transport
 * interface, and has discovery, list, watch, get, create, merge patch, apply and delete, with UIDs,
 * resource versions, generations, preconditions, finalizers and the status subresource. It
 * validates and defaults nothing, collects no garbage, and converts between versions as a CRD
 * without a webhook does.
 *
 * It keeps `managedFields` (see field_manager.h) for every apply, and for the other writes that
 * name a field manager other than the program. An apply must be in JSON.
 */
#ifndef COR_FAKE_APISERVER_H
#define COR_FAKE_APISERVER_H

#include "base/loop.h"
#include "client/transport.h"
#include "fake/storage.h"

#include <coracle/object.h>

struct cor_fake_server;

/* It serves core Events from the start, and nothing else. */
struct cor_fake_server *cor_fake_server_new(struct cor_loop *loop);

/*
 * The same, for the dry run, which copies a real server's objects into it. Its resource versions
 * are above any that a real one reaches, and what is written gets its kind's defaults.
 */
struct cor_fake_server *cor_fake_server_layer_new(struct cor_loop *loop);

/* Every transfer must be done or cancelled. */
void cor_fake_server_free(struct cor_fake_server *server);
COR_DEFINE_CLEANUP(cor_fake_server)

struct cor_transport *cor_fake_server_transport(struct cor_fake_server *server);
struct cor_storage *cor_fake_server_storage(struct cor_fake_server *server);

/* Starts or stops serving every version of `kind`, which is borrowed. Objects stay either way. */
void cor_fake_server_serve(struct cor_fake_server *server, const struct cor_kind *kind,
                           bool is_served);

/*
 * Stores a copy of `object`, of any kind and status included, in place of any of that name. A UID,
 * creation time and generation that it lacks are kept or made up; the generation rises if `spec`
 * changed. A made-up UID depends only on the kind, the key and how often that key has been created.
 */
void cor_fake_server_put(struct cor_fake_server *server, const json_t *object);

/* Removes the stored object with the kind and key of `object`, whatever its finalizers. */
void cor_fake_server_remove(struct cor_fake_server *server, const json_t *object);

/* A list of everything stored, by namespace, kind and name. Later changes do not show in it. */
json_t *cor_fake_server_objects_new(const struct cor_fake_server *server);

/* A write as it arrives. */
struct cor_fake_server_write {
    /* "create", "update", "status", "delete" or "dry-run"; an apply is one of the first two. */
    const char *verb;
    const struct cor_kind *kind;
    struct cor_key key;
    const json_t *body;   /* the object, the merge patch or the delete options */
    const json_t *stored; /* the object that it addresses, or NULL */
};

/* Returns 0 to let the write through, or an HTTP status to refuse it with, and sets `*message`. */
typedef int cor_admit_fn(void *arg, const struct cor_fake_server_write *write,
                         const char **message);

/* Shows `admit` every write that comes through the transport, before it is checked. */
void cor_fake_server_on_write(struct cor_fake_server *server, cor_admit_fn *admit, void *arg);

/* Returns what to store in place of `updated`, as a mutating webhook would. */
typedef json_t *cor_mutate_fn(const json_t *stored, const json_t *updated);

/* Passes every patched object through `mutate`. */
void cor_fake_server_mutate_updates(struct cor_fake_server *server, cor_mutate_fn *mutate);

#endif
