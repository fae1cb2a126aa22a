#include "builder.h"

#include "cli/inputs.h"
#include "cli/spelling.h"

#include "base/log.h"
#include "controller/snapshot.h"
#include "fake/apiserver.h"

#include <coracle/names.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct cor_flag flag_namespace = {
    .name = "--namespace",
    .letter = 'n',
    .value_name = "NAME",
    .help = "The namespace to look in (default: the context's; with -f, all)",
};

const struct cor_flag flag_all_namespaces = {
    .name = "--all-namespaces",
    .letter = 'A',
    .help = "Look in every namespace",
};

const struct cor_flag flag_filename = {COR_INPUTS_FLAG};

static const struct resource_type *const types[] = {
    &resource_app_services, &resource_applications,  &resource_assemblers,
    &resource_clusters,     &resource_deployables,   &resource_tenants,
    &resource_volumes,      &resource_yurt_app_sets, NULL,
};

/* The command line. */

static const char *given_namespace(const struct cor_args *args)
{
    const char *ns = cor_args_value(args, &flag_namespace);
    return ns && *ns ? ns : NULL;
}

bool check_namespace_name(const char *ns, struct cor_error *err)
{
    return !ns || cor_is_dns_label(ns) ||
           cor_fail(err, COR_E_INVALID, "'%s' is not a valid name for a namespace", ns);
}

static bool check_flags(const struct cor_args *args, struct cor_error *err)
{
    if (cor_args_value(args, &flag_filename) &&
        (cor_args_value(args, &cor_flag_kubeconfig) || cor_args_value(args, &cor_flag_context)))
        return cor_fail(err, COR_E_INVALID,
                        "-f stands in for a cluster, so it excludes --kubeconfig and --context");
    return check_namespace_name(given_namespace(args), err);
}

bool resource_type_is_named(const struct resource_type *type, const char *word)
{
    for (const char *const *name = type->names; *name; name++) {
        if (strcasecmp(*name, word) == 0)
            return true;
    }
    return false;
}

static bool find_type(struct builder *builder, const char *word, struct cor_error *err)
{
    cor_auto_vec known = {0};
    for (const struct resource_type *const *type = types; *type; type++) {
        if (resource_type_is_named(*type, word)) {
            builder->type = *type;
            return true;
        }
        cor_vec_push(&known, (*type)->names[0]);
    }
    return cor_fail_unknown(err, "subject", word, &known);
}

static bool parse_operands(struct builder *builder, struct cor_error *err)
{
    const struct cor_vec *operands = cor_args_operands(builder->args);
    if (!operands->len)
        return cor_fail(err, COR_E_INVALID, "missing subject, such as '%s'", types[0]->names[0]);

    const char *first = operands->items[0];
    size_t len = strcspn(first, "/");
    if (first[len])
        cor_vec_push(&builder->names, first + len + 1);
    for (size_t i = 1; i < operands->len; i++)
        cor_vec_push(&builder->names, operands->items[i]);
    cor_vec_each (const char, name, &builder->names) {
        if (!*name)
            return cor_fail(err, COR_E_INVALID, "a name may not be empty");
    }

    cor_auto_free char *word = cor_format("%.*s", (int)len, first);
    return find_type(builder, word, err);
}

struct builder *builder_new(const struct cor_args *args, struct cor_error *err)
{
    cor_auto(builder) builder = cor_alloc(sizeof *builder);
    builder->args = args;
    return parse_operands(builder, err) && check_flags(args, err) ? cor_take(&builder) : NULL;
}

void builder_free(struct builder *builder)
{
    if (!builder)
        return;
    cor_vec_release(&builder->names);
    json_decref(builder->records);
    cor_snapshot_free(builder->snapshot);
    cor_client_free(builder->client);
    cor_fake_server_free(builder->server);
    cor_connection_free(builder->connection);
    cor_loop_free(builder->loop);
    free(builder);
}

/* Loading. */

static bool open_cluster(struct builder *builder, const struct cor_args *args,
                         struct cor_error *err)
{
    builder->loop = cor_loop_new();
    builder->connection = cor_cluster_connection_new(builder->loop, args, err);
    if (!builder->connection)
        return false;
    builder->client = cor_client_new(builder->loop, cor_connection_transport(builder->connection));
    builder->namespaces[0] = given_namespace(args);
    if (!builder->namespaces[0] && !builder->type->is_cluster_wide)
        builder->namespaces[0] = cor_connection_namespace(builder->connection);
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

/*
 * Of a kind and its successor, the successor is read if it is served. So if the files have only the
 * older kind, the fake API server must not serve the successor.
 */
static void serve_kinds(const struct builder *builder, const json_t *objects)
{
    for (const struct cor_watch *const *watch = builder->type->watches; *watch; watch++)
        cor_fake_server_serve(builder->server, (*watch)->kind, true);
    for (const struct cor_watch *const *watch = builder->type->watches; *watch; watch++) {
        const struct cor_kind *kind = (*watch)->kind;
        if (kind->successor && has_kind(objects, kind) && !has_kind(objects, kind->successor))
            cor_fake_server_serve(builder->server, kind->successor, false);
    }
}

static bool open_files(struct builder *builder, const struct cor_args *args, struct cor_error *err)
{
    struct cor_input_options options = {
        .paths = cor_args_values(args, &flag_filename),
        .ns = given_namespace(args),
        .allows_other_namespaces = true,
        .controllers = COR_CONTROLLERS(NULL),
        .watches = builder->type->watches,
    };
    json_auto_t *objects = cor_inputs_new(&options, err);
    if (!objects)
        return false;

    builder->loop = cor_loop_simulated_new(1, 0);
    builder->server = cor_fake_server_new(builder->loop);
    serve_kinds(builder, objects);
    cor_each_edit (object, objects)
        cor_storage_put(cor_fake_server_storage(builder->server), json_incref(object));
    builder->client = cor_client_new(builder->loop, cor_fake_server_transport(builder->server));
    builder->namespaces[0] = options.ns;
    return true;
}

static bool snapshot(struct builder *builder, struct cor_error *err)
{
    struct cor_snapshot_options options = {
        .watches = builder->type->watches,
        .namespaces = builder->namespaces[0] ? builder->namespaces : NULL,
    };

    /*
     * A server that hangs up must give an error, and not kill us with SIGPIPE. Afterwards we want
     * the signal again, so that `coracle get ... | head` ends quietly.
     */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    builder->snapshot = cor_snapshot_new(builder->loop, builder->client, &options, err);
    signal(SIGPIPE, on_broken_pipe);
    return builder->snapshot != NULL;
}

static void warn_of_forbidden_kinds(const struct cor_view *view,
                                    const struct cor_watch *const *watches)
{
    for (; *watches; watches++) {
        const struct cor_kind *kind = (*watches)->kind;
        bool is_superseded = kind->successor && cor_view_shows(view, kind->successor);
        if (cor_view_state(view, kind) == COR_KIND_UNKNOWN && !is_superseded)
            fprintf(stderr, "warning: listing %s is forbidden, so they are left out\n",
                    kind->plural);
    }
}

/*
 * A view keeps what it has parsed until its scope ends. With a scope for each record, we never hold
 * a whole cluster parsed.
 */
static void add_record(void *arg, const json_t *object)
{
    struct builder *builder = arg;
    cor_auto(cor_view) scope = cor_view_scope_new(builder->view);
    cor_push(builder->records, builder->type->record_new(scope, object));
}

bool builder_load(struct builder *builder, struct cor_error *err)
{
    const struct cor_args *args = builder->args;
    const struct resource_type *type = builder->type;
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    bool is_open = cor_args_value(args, &flag_filename) ? open_files(builder, args, err)
                                                        : open_cluster(builder, args, err);
    if (cor_args_value(args, &flag_all_namespaces))
        builder->namespaces[0] = NULL;
    if (!is_open || !snapshot(builder, err))
        return false;

    builder->view = cor_snapshot_view(builder->snapshot);
    builder->ns = type->is_cluster_wide ? NULL : builder->namespaces[0];
    if (type->check_view && !type->check_view(builder->view, err))
        return false;
    warn_of_forbidden_kinds(builder->view, type->watches);

    const struct cor_watch *watch = type->watches[0];
    builder->records = type->records_new ? type->records_new(builder->view) : cor_array_new();
    if (type->record_new)
        cor_view_visit(builder->view, watch->kind, watch->indexes[0], "", "", add_record, builder);
    return true;
}

json_t *builder_find_new(const struct builder *builder, const char *name, struct cor_error *err)
{
    json_auto_t *matches = cor_array_new();
    for (const char *const *key = builder->type->name_keys; *key; key++) {
        cor_each (record, builder->records) {
            if (cor_is(record, name, *key))
                cor_list_add(matches, record);
        }
        if (cor_len(matches))
            return cor_take(&matches);
    }

    const char *singular = builder->type->names[1];
    if (builder->ns)
        cor_fail(err, COR_E_NOT_FOUND, "%s '%s' not found in namespace '%s'; -A looks in all",
                 singular, name, builder->ns);
    else
        cor_fail(err, COR_E_NOT_FOUND, "%s '%s' not found", singular, name);
    return NULL;
}
