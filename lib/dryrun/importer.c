#include "dryrun/importer.h"

#include "base/map.h"
#include "object/key_text.h"

#include <stdio.h>
#include <stdlib.h>

struct served_kind {
    struct cor_kind kind;
    struct cor_resource resource;
    bool refuses_get;
};

/* An object for which the server in memory answers, or is about to. */
struct claim {
    struct cor_importer *importer;
    const struct cor_kind *kind;
    char *ns;
    char *name;
    struct cor_resource resource; /* in the version first asked for */
    bool is_listed;               /* by name, in place of a get */
    struct cor_call *call;        /* while it is being fetched */
    json_t *found;                /* from then until it is copied in; NULL if there is none */
    bool is_copied;
    bool is_permanent; /* otherwise it was only read, and is let go soon */
    char id[];
};

struct cor_importer {
    struct cor_loop *real_loop;
    struct cor_client *cluster;
    struct cor_fake_server *server;
    struct cor_vec kinds;

    struct cor_map claims;   /* by id */
    struct cor_vec fetching; /* the claims that are yet to be copied in, in order */
    struct cor_vec fetched;  /* those that were copied in last */
    size_t calls;
    size_t replies;
    struct cor_error failure;
};

static struct served_kind *find_served(const struct cor_importer *importer,
                                       const struct cor_kind *kind)
{
    cor_vec_each (struct served_kind, served, &importer->kinds) {
        if (cor_kind_equal(&served->kind, kind))
            return served;
    }
    return NULL;
}

static void claim_free(struct claim *claim)
{
    cor_call_cancel(claim->call);
    json_decref(claim->found);
    free(claim->ns);
    free(claim->name);
    free(claim);
}

static void fail_claim(const struct claim *claim, struct cor_error *err)
{
    cor_wrap(err, "cannot read %s '%s%s%s'", claim->kind->name, claim->ns, *claim->ns ? "/" : "",
             claim->name);
    if (claim->importer->failure.code == COR_OK)
        claim->importer->failure = *err;
}

/* A list's items say neither their version nor their kind. */
static void keep(struct claim *claim, const json_t *object)
{
    cor_auto_free char *api_version =
        cor_api_version_new(claim->resource.group, claim->resource.version);
    claim->found = cor_copy(object);
    cor_set_str(claim->found, api_version, "apiVersion");
    cor_set_str(claim->found, claim->kind->name, "kind");
}

static bool take_reply(struct claim *claim, const struct cor_response *response,
                       struct cor_error *err)
{
    *err = response->error;
    if (err->code == COR_E_NOT_FOUND && !claim->is_listed)
        return *response->body == '{'; /* without a Status, it is the kind that has gone */
    json_auto_t *reply =
        err->code == COR_OK ? cor_json_parse(response->body, response->body_len, err) : NULL;
    if (!reply)
        return false;

    if (claim->is_listed && cor_has(reply, "metadata", "resourceVersion") &&
        cor_len(cor_get(reply, "items")) == 0)
        return true;
    const json_t *object = claim->is_listed ? cor_at(cor_get(reply, "items"), 0) : reply;
    if (!cor_str_equal(cor_name(object), claim->name))
        return cor_fail(err, COR_E_UNAVAILABLE, "the reply is not that object");
    keep(claim, object);
    return true;
}

static void fetch(struct claim *claim);

static void on_fetched(void *arg, const struct cor_response *response)
{
    struct claim *claim = arg;
    struct cor_error err;
    claim->call = NULL;
    if (response->error.code == COR_E_FORBIDDEN && !claim->is_listed) {
        find_served(claim->importer, claim->kind)->refuses_get = true;
        fetch(claim);
    } else if (take_reply(claim, response, &err)) {
        claim->importer->replies++;
    } else {
        fail_claim(claim, &err);
    }
    if (--claim->importer->calls == 0)
        cor_loop_stop(claim->importer->real_loop);
}

static bool add_list_by_name(struct cor_buf *target, const struct claim *claim,
                             struct cor_error *err)
{
    cor_auto_free char *selector = cor_name_selector_new(claim->name);
    if (!cor_collection_path(target, &claim->resource, claim->ns, err))
        return false;
    cor_query_add(target, "fieldSelector", selector);
    return true;
}

/* Coracle's own roles may list kinds that they may not get. That is slower, but does as well. */
static void fetch(struct claim *claim)
{
    struct cor_error err;
    cor_auto_buf target = {0};
    struct cor_key key = {claim->ns, claim->name};
    claim->is_listed = find_served(claim->importer, claim->kind)->refuses_get;
    if (!(claim->is_listed ? add_list_by_name(&target, claim, &err)
                           : cor_object_path(&target, &claim->resource, key, &err))) {
        fail_claim(claim, &err);
        return;
    }
    struct cor_request request = {
        .method = "GET", .target = target.data, .on_done = on_fetched, .arg = claim};
    claim->importer->calls++;
    claim->call = cor_client_send(claim->importer->cluster, &request);
}

static struct claim *claim_make(struct cor_importer *importer, const struct cor_kind *kind,
                                struct cor_key key, const char *api_version)
{
    cor_auto_free char *id = cor_format("%s/%s/%s/%s", kind->group, kind->name, key.ns, key.name);
    struct claim *claim = cor_map_get(&importer->claims, id);
    if (claim)
        return claim;

    claim = cor_map_add(&importer->claims, id, struct claim, id);
    claim->importer = importer;
    claim->kind = kind;
    claim->ns = cor_str_copy(key.ns);
    claim->name = cor_str_copy(key.name);
    claim->resource = find_served(importer, kind)->resource;
    snprintf(claim->resource.version, sizeof claim->resource.version, "%s",
             cor_api_version_in_group(api_version));
    cor_vec_push(&importer->fetching, claim);
    fetch(claim);
    return claim;
}

bool cor_importer_claim(struct cor_importer *importer, const struct cor_kind *kind,
                        struct cor_key key, const char *api_version, bool is_permanent)
{
    struct claim *claim = claim_make(importer, kind, key, api_version);
    claim->is_permanent |= is_permanent;
    return claim->is_copied;
}

void cor_importer_let_go_of_reads(struct cor_importer *importer)
{
    cor_vec_each (struct claim, claim, &importer->fetched) {
        if (claim->is_permanent)
            continue;
        cor_storage_forget(cor_fake_server_storage(importer->server), claim->kind,
                           (struct cor_key){claim->ns, claim->name});
        claim_free(cor_map_remove(&importer->claims, claim->id));
    }
    cor_vec_release(&importer->fetched);
}

/* In the order asked for, not that of the replies, so that one cluster always gives one result. */
void cor_importer_copy_in(struct cor_importer *importer)
{
    cor_vec_each (struct claim, claim, &importer->fetching) {
        if (claim->found)
            cor_storage_import(cor_fake_server_storage(importer->server), cor_take(&claim->found));
        claim->is_copied = true;
        cor_vec_push(&importer->fetched, claim);
    }
    cor_vec_release(&importer->fetching);
}

void cor_importer_add_kind(struct cor_importer *importer, const struct cor_kind *kind,
                           const struct cor_resource *resource)
{
    if (find_served(importer, kind))
        return;

    struct served_kind *served = cor_alloc(sizeof *served);
    *served = (struct served_kind){.kind = *kind, .resource = *resource};
    served->kind.plural = served->resource.plural;
    served->kind.is_cluster_scoped = !resource->is_namespaced;
    served->kind.has_status = resource->has_status;
    served->kind.takes_any_version = true;
    cor_vec_push(&importer->kinds, served);
    cor_fake_server_serve(importer->server, &served->kind, true);
}

const struct cor_kind *cor_importer_kind_of(const struct cor_importer *importer,
                                            const json_t *object)
{
    cor_vec_each (const struct served_kind, served, &importer->kinds) {
        if (cor_is_kind(object, &served->kind))
            return &served->kind;
    }
    return NULL;
}

bool cor_importer_has_kind(const struct cor_importer *importer, const struct cor_kind *kind)
{
    return find_served(importer, kind) != NULL;
}

struct cor_importer *cor_importer_new(struct cor_loop *real_loop, struct cor_client *cluster,
                                      struct cor_fake_server *server)
{
    struct cor_importer *importer = cor_alloc(sizeof *importer);
    *importer = (struct cor_importer){.real_loop = real_loop, .cluster = cluster, .server = server};
    return importer;
}

void cor_importer_free(struct cor_importer *importer)
{
    if (!importer)
        return;
    cor_map_each (struct claim, claim, &importer->claims)
        claim_free(claim);
    cor_map_release(&importer->claims);
    cor_vec_release(&importer->fetching);
    cor_vec_release(&importer->fetched);
    cor_vec_each (struct served_kind, served, &importer->kinds)
        free(served);
    cor_vec_release(&importer->kinds);
    free(importer);
}

bool cor_importer_is_fetching(const struct cor_importer *importer)
{
    return importer->calls > 0;
}

size_t cor_importer_replies(const struct cor_importer *importer)
{
    return importer->replies;
}

const struct cor_error *cor_importer_failure(const struct cor_importer *importer)
{
    return importer->failure.code == COR_OK ? NULL : &importer->failure;
}
