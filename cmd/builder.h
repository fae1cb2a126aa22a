/*
 * Turns the command line of `get` or `describe` into records, as kubectl's resource builder does.
 * They come from one snapshot of a cluster, or of files that stand for one.
 */
#ifndef CMD_BUILDER_H
#define CMD_BUILDER_H

#include "cli/command.h"
#include "cli/options.h"
#include "resource_type.h"

extern const struct cor_flag flag_namespace;
extern const struct cor_flag flag_all_namespaces;
extern const struct cor_flag flag_filename;

#define BUILDER_FLAGS                                                                              \
    &flag_namespace, &flag_all_namespaces, &flag_filename, &cor_flag_kubeconfig, &cor_flag_context

/* For the value of -n, which may be NULL. */
bool check_namespace_name(const char *ns, struct cor_error *err);

/* Whether `word` is one of the type's names, in any case. */
bool resource_type_is_named(const struct resource_type *type, const char *word);

struct builder {
    const struct cor_args *args;
    const struct resource_type *type;
    struct cor_vec names; /* borrowed from the command line */

    /* Set by builder_load(). */
    const struct cor_view *view;
    json_t *records;
    const char *ns; /* the one namespace that the records are of, or NULL for all */

    /* What the view needs. */
    struct cor_loop *loop;
    struct cor_connection *connection; /* one of these two */
    struct cor_fake_server *server;
    struct cor_client *client;
    struct cor_snapshot *snapshot;
    const char *namespaces[2]; /* one or none, then NULL */
};

/* Parses "TYPE [NAME...]" or "TYPE/NAME", and the flags. A failure is a usage error. */
struct builder *builder_new(const struct cor_args *args, struct cor_error *err);
void builder_free(struct builder *builder);
COR_DEFINE_CLEANUP(builder)

/* Reads the cluster or the files. It warns on stderr of each optional kind that is forbidden. */
bool builder_load(struct builder *builder, struct cor_error *err);

/* A list of the records that `name` stands for. If there is none, NULL and COR_E_NOT_FOUND. */
json_t *builder_find_new(const struct builder *builder, const char *name, struct cor_error *err);

#endif
