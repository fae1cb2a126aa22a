#include "builder.h"

#include "cli/manifests.h"

#include "base/log.h"
#include "controller/snapshot.h"
#include "fake/apiserver.h"

#include <coracle/names.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

const struct cor_flag look_flag_namespace = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME",
    .help = "The namespace to look in (default: the context's; with -f, all)",
};

const struct cor_flag look_flag_all_namespaces = {
    .name = "--all-namespaces",
    .letter = 'A',
    .help = "Look in every namespace",
};

const struct cor_flag look_flag_filename = {COR_INPUTS_FLAG};

struct look {
    const struct resource_type *type;
    struct cor_loop *loop;
    struct cor_connection *connection; /* one of these two */
    struct cor_fake_server *server;
    struct cor_client *client;
    struct cor_snapshot *snapshot;
    const char *namespaces[2]; /* one or none, then NULL */
};

static const char *given_namespace(const struct cor_args *args)
{
    const char *ns = cor_args_value(args, &look_flag_namespace);
    return ns && *ns ? ns : NULL;
}

bool look_check_flags(const struct cor_args *args, struct cor_error *err)
{
    if (cor_args_value(args, &look_flag_filename) &&
        (cor_args_value(args, &cor_flag_kubeconfig) || cor_args_value(args, &cor_flag_context)))
        return cor_fail(err, COR_E_INVALID,
                        "-f stands in for a cluster, so it excludes --kubeconfig and --context");
    const char *ns = given_namespace(args);
    if (ns && !cor_is_dns_label(ns))
        return cor_fail(err, COR_E_INVALID, "'%s' is not a valid name for a namespace", ns);
    return true;
}

static bool open_cluster(struct look *look, const struct cor_args *args, struct cor_error *err)
{
    look->loop = cor_loop_new();
    look->connection = cor_cluster_connection_new(look->loop, args, err);
    if (!look->connection)
        return false;
    look->client = cor_client_new(look->loop, cor_connection_transport(look->connection));
    look->namespaces[0] = given_namespace(args);
    if (!look->namespaces[0] && !look->type->is_cluster_wide)
        look->namespaces[0] = cor_connection_namespace(look->connection);
    return true;
}

static bool has_kind(const json_t *objects, const struct cor_kind *kind)
{
    cor_each (object, objects) {
        if (cor_is_kind(object, kind))
            return true;
    }
    return false;
}

/* Files that hold an outdated kind, and not its successor, stand for a server of that age. */
static void serve_kinds(const struct look *look, const json_t *objects)
{
    for (const struct cor_watch *const *watch = look->type->watches; *watch; watch++)
        cor_fake_server_serve(look->server, (*watch)->kind, true);
    for (const struct cor_watch *const *watch = look->type->watches; *watch; watch++) {
        const struct cor_kind *kind = (*watch)->kind;
        if (kind->successor && has_kind(objects, kind) && !has_kind(objects, kind->successor))
            cor_fake_server_serve(look->server, kind->successor, false);
    }
}

static bool open_files(struct look *look, const struct cor_args *args, struct cor_error *err)
{
    struct cor_input_options options = {
        .paths = cor_args_values(args, &look_flag_filename),
        .ns = given_namespace(args),
        .allows_other_namespaces = true,
        .controllers = (const struct cor_controller *const[]){NULL},
        .watches = look->type->watches,
    };
    json_auto_t *objects = cor_inputs_new(&options, err);
    if (!objects)
        return false;

    look->loop = cor_loop_simulated_new(1, 0);
    look->server = cor_fake_server_new(look->loop);
    serve_kinds(look, objects);
    cor_each_edit (object, objects)
        cor_storage_put(cor_fake_server_storage(look->server), json_incref(object));
    look->client = cor_client_new(look->loop, cor_fake_server_transport(look->server));
    look->namespaces[0] = options.ns;
    return true;
}

static bool snapshot(struct look *look, struct cor_error *err)
{
    struct cor_snapshot_options options = {
        .watches = look->type->watches,
        .namespaces = look->namespaces[0] ? look->namespaces : NULL,
    };

    /* A server that hangs up is an error to report, but a reader that does ends us quietly. */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    look->snapshot = cor_snapshot_new(look->loop, look->client, &options, err);
    signal(SIGPIPE, on_broken_pipe);
    return look->snapshot != NULL;
}

static void warn_of_gaps(const struct cor_view *view, const struct cor_watch *const *watches)
{
    for (; *watches; watches++) {
        const struct cor_kind *kind = (*watches)->kind;
        bool is_superseded = kind->successor && cor_view_shows(view, kind->successor);
        if (cor_view_state(view, kind) == COR_KIND_UNKNOWN && !is_superseded)
            fprintf(stderr, "warning: listing %s is forbidden, so they are left out\n",
                    kind->plural);
    }
}

struct look *look_new(const struct cor_args *args, const struct resource_type *type,
                      struct cor_error *err)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(look) look = cor_alloc(sizeof *look);
    look->type = type;
    bool is_open = cor_args_value(args, &look_flag_filename) ? open_files(look, args, err)
                                                             : open_cluster(look, args, err);
    if (cor_args_value(args, &look_flag_all_namespaces))
        look->namespaces[0] = NULL;
    if (!is_open || !snapshot(look, err))
        return NULL;
    if (type->check_view && !type->check_view(look_view(look), err))
        return NULL;
    warn_of_gaps(look_view(look), type->watches);
    return cor_take(&look);
}

void look_free(struct look *look)
{
    if (!look)
        return;
    cor_snapshot_free(look->snapshot);
    cor_client_free(look->client);
    cor_fake_server_free(look->server);
    cor_connection_free(look->connection);
    cor_loop_free(look->loop);
    free(look);
}

const struct cor_view *look_view(const struct look *look)
{
    return cor_snapshot_view(look->snapshot);
}

const char *look_namespace(const struct look *look)
{
    return look->type->is_cluster_wide ? NULL : look->namespaces[0];
}
