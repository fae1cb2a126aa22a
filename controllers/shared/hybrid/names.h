/* The names of hdpls, rules and wrappers. Every result is owned. */
#ifndef CONTROLLERS_SHARED_HYBRID_NAMES_H
#define CONTROLLERS_SHARED_HYBRID_NAMES_H

#include <coracle/object.h>

/* "<namespace>/<name>", as cor_key_split() reads it. */
char *hyb_key_new(const json_t *object);

/* "[<cluster>-]<kind>-<namespace>-<name>" in lower case. `cluster` is "" for the hub. */
char *hyb_raw_name_new(const char *cluster, const char *kind, struct cor_key key);

/*
 * `raw` with dashes for colons if it fits in `limit` bytes. Otherwise the first run of [a-z0-9-]
 * that starts with a letter within those bytes. It need not be a valid name.
 */
char *hyb_cut_name_new(const char *raw, size_t limit);

/* A DNS label made of the start of `raw` and a hash of all of it. */
char *hyb_hashed_name_new(const char *raw);

/* The name of a wrapper: the start of `prefix`, and a hash of the key of `source`. */
char *hyb_wrapper_name_new(const char *prefix, const json_t *source);

/*
 * The name of a wrapper for `payload` whose usual `name` is taken. It ends in a long hash of the
 * key of `source` and of which object the payload is, so that nobody else's wrapper can come to
 * have it.
 */
char *hyb_reserved_name_new(const char *name, const json_t *source, const json_t *payload);

/* Whether `name` has the form of those, and so must not be used as a usual name. */
bool hyb_is_reserved_name(const char *name);

/* The prefix for a wrapper that takes a payload of this kind and key to a cluster for an hdpl. */
char *hyb_payload_prefix_new(const char *kind, struct cor_key key);

#endif
