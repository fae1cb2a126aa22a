/*
 * A round asks for /api, then /apis, then, where those are not aggregated, for each API that has
 * been looked up. One request is in flight at a time.
 */
#include "client/discovery.h"

#include "base/log.h"
#include "base/vec.h"
#include "client/catalog.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    PERIOD_MS = 30000,
    REFRESH_GAP_MS = 5000,
    SHORTEST_MISS_GAP_MS = 250,
};

struct root {
    const char *path;
    char *etag;
    struct cor_catalog catalog;
};

struct cor_discovery {
    struct cor_loop *loop;
    struct cor_client *client;
    void (*on_refresh)(void *arg, bool has_result);
    void *arg;
    const char *name;     /* of the cluster; or NULL */
    struct root roots[2]; /* the core group, then all others */

    struct cor_timer next_round;
    struct cor_backoff backoff;
    bool is_refresh_wanted;
    bool owes_answer;
    uint64_t refresh_allowed_ms;
    uint64_t recent_until_ms;
    char *logged_failure;

    bool is_on_demand;
    uint64_t first_miss_ms; /* of the look-ups that keep finding nothing */

    /* The round under way. */
    struct cor_call *call;
    size_t roots_done;
    struct cor_vec apis; /* to ask about after the roots */
    size_t apis_done;
    struct cor_error api_failure; /* the first */
};

static void log_failure(struct cor_discovery *discovery, const struct cor_error *err)
{
    if (cor_str_equal(discovery->logged_failure, err->message))
        return;
    const char *message = err->code == COR_E_UNAUTHORIZED ? "the server refused the credentials"
                                                          : "cannot discover the server's APIs";
    cor_log_error(message, "error", err->message, "cluster", discovery->name);
    free(discovery->logged_failure);
    discovery->logged_failure = cor_str_copy(err->message);
}

static void log_recovery(struct cor_discovery *discovery)
{
    if (discovery->logged_failure)
        cor_log_info("discovery works again", "cluster", discovery->name);
    free(cor_take(&discovery->logged_failure));
}

static void schedule_refresh(struct cor_discovery *discovery)
{
    if (!discovery->is_refresh_wanted || discovery->call)
        return;
    uint64_t now_ms = cor_loop_now_ms(discovery->loop);
    uint64_t allowed_ms = discovery->refresh_allowed_ms;
    cor_timer_hasten(&discovery->next_round, allowed_ms > now_ms ? allowed_ms - now_ms : 0);
}

static void end_round(struct cor_discovery *discovery, const struct cor_error *err)
{
    discovery->owes_answer = false;
    discovery->recent_until_ms = cor_loop_now_ms(discovery->loop) + REFRESH_GAP_MS;
    if (!discovery->is_on_demand || err->code)
        cor_timer_start(&discovery->next_round, PERIOD_MS);
    if (err->code) {
        log_failure(discovery, err);
        cor_timer_hasten(&discovery->next_round,
                         cor_backoff_next_ms(&discovery->backoff, discovery->loop));
    } else {
        log_recovery(discovery);
    }
    schedule_refresh(discovery);
}

static void ask(struct cor_discovery *discovery, struct cor_request request)
{
    request.method = "GET";
    request.arg = discovery;
    discovery->call = cor_client_send(discovery->client, &request);
}

static void ask_next_api(struct cor_discovery *discovery);

/* One broken API leaves the others usable, so its failure does not end the round. */
static void on_api(void *arg, const struct cor_response *response)
{
    struct cor_discovery *discovery = arg;
    struct cor_api *api = discovery->apis.items[discovery->apis_done++];
    discovery->call = NULL;

    struct cor_error err = response->error;
    if (err.code || !cor_api_load(api, cor_span_of(response->body, response->body_len), &err)) {
        if (response->status >= 500 || response->status == 404)
            api->is_known = false;
        cor_wrap(&err, "cannot get '%s'", api->path);
        if (!discovery->api_failure.code)
            discovery->api_failure = err;
    }
    ask_next_api(discovery);
}

static void ask_next_api(struct cor_discovery *discovery)
{
    if (discovery->apis_done < discovery->apis.len) {
        const struct cor_api *api = discovery->apis.items[discovery->apis_done];
        ask(discovery, (struct cor_request){.target = api->path, .on_done = on_api});
        return;
    }
    end_round(discovery, &discovery->api_failure);
    discovery->on_refresh(discovery->arg, true);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct cor_api *)a)->path, ((const struct cor_api *)b)->path);
}

static void collect_wanted_apis(struct cor_discovery *discovery)
{
    for (size_t i = 0; i < COR_COUNT(discovery->roots); i++) {
        const struct cor_catalog *catalog = &discovery->roots[i].catalog;
        cor_map_each (struct cor_api, api, &catalog->apis) {
            if (api->is_wanted && !catalog->is_aggregated)
                cor_vec_push(&discovery->apis, api);
        }
    }
    cor_vec_sort(&discovery->apis, compare_paths);
}

static bool load_root(struct root *root, const struct cor_response *response, struct cor_error *err)
{
    *err = response->error;
    if (err->code)
        return false;
    if (response->status == 304 && root->etag)
        return true;
    if (!cor_catalog_load(&root->catalog, cor_span_of(response->body, response->body_len), err))
        return false;
    free(root->etag);
    root->etag = cor_str_copy(response->etag);
    return true;
}

static void ask_next_root(struct cor_discovery *discovery);

static void on_root(void *arg, const struct cor_response *response)
{
    struct cor_discovery *discovery = arg;
    discovery->call = NULL;

    struct cor_error err;
    if (!load_root(&discovery->roots[discovery->roots_done], response, &err)) {
        end_round(discovery, &err);
        discovery->on_refresh(discovery->arg, false);
    } else if (++discovery->roots_done < COR_COUNT(discovery->roots)) {
        ask_next_root(discovery);
    } else {
        collect_wanted_apis(discovery);
        ask_next_api(discovery);
    }
}

static void ask_next_root(struct cor_discovery *discovery)
{
    const struct root *root = &discovery->roots[discovery->roots_done];
    struct cor_request request = {
        .target = root->path,
        .accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
                  "application/json",
        .if_none_match = root->etag,
        .on_done = on_root,
    };
    ask(discovery, request);
}

/* No CRD can add to the core group, so a routine round need not ask about it again. */
static bool can_skip_core(const struct cor_discovery *discovery)
{
    const struct cor_catalog *core = &discovery->roots[0].catalog;
    cor_map_each (const struct cor_api, api, &core->apis) {
        if (!api->is_known)
            return false;
    }
    return core->is_aggregated && !discovery->is_refresh_wanted && !discovery->logged_failure;
}

static void start_round(void *arg)
{
    struct cor_discovery *discovery = arg;
    discovery->roots_done = can_skip_core(discovery) ? 1 : 0;
    if (discovery->is_refresh_wanted)
        discovery->refresh_allowed_ms = cor_loop_now_ms(discovery->loop) + REFRESH_GAP_MS;
    discovery->is_refresh_wanted = false;

    cor_vec_release(&discovery->apis);
    discovery->apis_done = 0;
    discovery->api_failure.code = COR_OK;
    ask_next_root(discovery);
}

struct cor_discovery *cor_discovery_new(struct cor_loop *loop, struct cor_client *client,
                                        void (*on_refresh)(void *arg, bool has_result), void *arg)
{
    struct cor_discovery *discovery = cor_alloc(sizeof *discovery);
    *discovery = (struct cor_discovery){
        .loop = loop,
        .client = client,
        .on_refresh = on_refresh,
        .arg = arg,
        .roots = {{.path = "/api"}, {.path = "/apis"}},
    };
    cor_timer_init(&discovery->next_round, loop, start_round, discovery);
    cor_timer_start(&discovery->next_round, 0);
    return discovery;
}

void cor_discovery_free(struct cor_discovery *discovery)
{
    if (!discovery)
        return;
    cor_call_cancel(discovery->call);
    cor_timer_stop(&discovery->next_round);
    for (size_t i = 0; i < COR_COUNT(discovery->roots); i++) {
        cor_catalog_release(&discovery->roots[i].catalog);
        free(discovery->roots[i].etag);
    }
    cor_vec_release(&discovery->apis);
    free(discovery->logged_failure);
    free(discovery);
}

const char *cor_discovery_failure(const struct cor_discovery *discovery)
{
    return discovery->logged_failure;
}

void cor_discovery_set_name(struct cor_discovery *discovery, const char *name)
{
    discovery->name = name;
}

void cor_discovery_on_demand(struct cor_discovery *discovery)
{
    discovery->is_on_demand = true;
    discovery->first_miss_ms = cor_loop_now_ms(discovery->loop);
}

bool cor_discovery_is_recent(const struct cor_discovery *discovery)
{
    return cor_loop_now_ms(discovery->loop) < discovery->recent_until_ms;
}

void cor_discovery_refresh(struct cor_discovery *discovery)
{
    discovery->first_miss_ms = cor_loop_now_ms(discovery->loop);
    discovery->is_refresh_wanted = true;
    schedule_refresh(discovery);
}

static const struct cor_catalog *catalog_of(const struct cor_discovery *discovery,
                                            const char *group)
{
    return &discovery->roots[*group ? 1 : 0].catalog;
}

/* Has the API's own document fetched, in the round under way or in one that starts now. */
static void ask_soon(struct cor_discovery *discovery, struct cor_api *api)
{
    discovery->owes_answer = true;
    if (!discovery->call)
        cor_timer_hasten(&discovery->next_round, 0);
    else if (discovery->roots_done == COR_COUNT(discovery->roots))
        cor_vec_push(&discovery->apis, api);
}

/*
 * A kind that was not found may be about to appear. That gets less likely with time, so we wait
 * half as long as it has been missing.
 */
static void ask_after_miss(struct cor_discovery *discovery)
{
    if (!discovery->is_on_demand || discovery->call || discovery->logged_failure)
        return;
    uint64_t half_ms = (cor_loop_now_ms(discovery->loop) - discovery->first_miss_ms) / 2;
    cor_timer_hasten(&discovery->next_round, MIN(MAX(half_ms, SHORTEST_MISS_GAP_MS), PERIOD_MS));
}

static enum cor_served find_in(struct cor_discovery *discovery, struct cor_api *api,
                               struct cor_kind_query query, struct cor_resource *resource,
                               const char **kind)
{
    if (!api->is_wanted && !catalog_of(discovery, api->group)->is_aggregated)
        ask_soon(discovery, api);
    api->is_wanted = true;

    if (!api->is_known)
        return COR_SERVED_UNKNOWN;
    *kind = cor_api_find(api, query, resource);
    return *kind ? COR_SERVED_YES : COR_SERVED_NO;
}

static int compare_ranks(const void *a, const void *b)
{
    return (int)((const struct cor_api *)a)->rank - (int)((const struct cor_api *)b)->rank;
}

enum cor_served cor_discovery_query(struct cor_discovery *discovery, struct cor_kind_query query,
                                    struct cor_resource *resource, const char **kind)
{
    const struct cor_catalog *catalog = catalog_of(discovery, query.group);
    cor_auto_vec apis = {0};
    cor_map_each (struct cor_api, api, &catalog->apis) {
        if (cor_str_equal(api->group, query.group) &&
            (!query.version || cor_str_equal(api->version, query.version)))
            cor_vec_push(&apis, api);
    }
    cor_vec_sort(&apis, compare_ranks);

    enum cor_served served = catalog->is_loaded ? COR_SERVED_NO : COR_SERVED_UNKNOWN;
    cor_vec_each (struct cor_api, api, &apis) {
        if (served == COR_SERVED_NO)
            served = find_in(discovery, api, query, resource, kind);
    }
    if (served != COR_SERVED_YES)
        ask_after_miss(discovery);
    return served;
}

enum cor_served cor_discovery_find(struct cor_discovery *discovery, const char *group,
                                   const char *version, const char *kind,
                                   struct cor_resource *resource)
{
    struct cor_kind_query query = {.group = group, .version = version, .kind = kind};
    const char *found;
    return cor_discovery_query(discovery, query, resource, &found);
}

bool cor_discovery_owes_answer(const struct cor_discovery *discovery)
{
    return discovery->owes_answer;
}
