/* Keys, apiVersions and metadata: what the library needs beyond coracle/object.h. */
#ifndef COR_OBJECT_OBJECT_H
#define COR_OBJECT_OBJECT_H

#include <coracle/object.h>

/* "namespace/name", or "name", as cor_key_split() reads it. Owned. */
char *cor_key_text_new(struct cor_key key);

/* The same, for `name` in the namespace of the key `text`. */
char *cor_sibling_key_new(const char *text, const char *name);

/* The two parts of an apiVersion. The core group is "". */
char *cor_api_group_new(const char *api_version);
const char *cor_api_version_in_group(const char *api_version);

/*
 * The member of `metadata` in which the cache says why it cannot parse an object, and which
 * cor_is_unreadable() looks for. The server drops unknown members of `metadata`, so no stored
 * object can have it.
 */
#define COR_UNREADABLE_MARK "$unreadable"

#endif
