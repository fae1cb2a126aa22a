/* What is served, according to one discovery document (/api or /apis) and those under it. */
#ifndef COR_CLIENT_CATALOG_H
#define COR_CLIENT_CATALOG_H

#include "base/map.h"
#include "client/resource.h"
#include "json/span.h"

#include <coracle/dynamic.h>

/* One version of one group. */
struct cor_api {
    char *path; /* "/apis/apps/v1" */
    char *group;
    char *version;
    struct cor_map kinds;
    uint32_t rank;  /* the server prefers the version of a group that has the lowest */
    bool is_known;  /* `kinds` is all that it serves */
    bool is_wanted; /* somebody looked it up */
};

/* Zeroed is empty. */
struct cor_catalog {
    struct cor_map apis; /* by path */
    bool is_loaded;
    bool is_aggregated; /* otherwise each API's kinds are in a document of its own */
};

void cor_catalog_release(struct cor_catalog *catalog);

/*
 * Replaces the content with an APIGroupDiscoveryList, APIGroupList or APIVersions. The last two
 * keep what is known of the APIs that they still name. A failure changes nothing.
 */
bool cor_catalog_load(struct cor_catalog *catalog, struct cor_span document, struct cor_error *err);

/* Replaces the kinds with those of an APIResourceList. A failure changes nothing. */
bool cor_api_load(struct cor_api *api, struct cor_span document, struct cor_error *err);

/* If the API has the kind or the plural of `query`, fills `resource` and lends the kind's name. */
const char *cor_api_find(const struct cor_api *api, struct cor_kind_query query,
                         struct cor_resource *resource);

#endif
