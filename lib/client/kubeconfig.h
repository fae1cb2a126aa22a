/* Kubeconfig files, merged as kubectl merges them, and the context chosen from them. */
#ifndef COR_CLIENT_KUBECONFIG_H
#define COR_CLIENT_KUBECONFIG_H

#include <coracle/buf.h>
#include <coracle/json.h>

/* One cluster, user or context. Its known fields have been checked to be of the right type. */
struct cor_stanza {
    const char *sort; /* "cluster", "user" or "context" */
    char *name;       /* NULL if none was asked for */
    char *file;       /* NULL if no file defines it */
    json_t *fields;
    bool is_in_cluster;
};

/* Nothing else of the files is kept, such as the credentials for other clusters. */
struct cor_kubeconfig {
    struct cor_stanza context;
    struct cor_stanza cluster;
    struct cor_stanza user; /* may be undefined, which is an error only with https */
};

struct cor_kubeconfig_options {
    const char *path;            /* NULL to look in the usual places */
    const char *context;         /* NULL for the current one */
    const char *service_account; /* the folder of a pod's token; NULL for the standard one */
};

/*
 * Reads the first of: `path`, the files of $KUBECONFIG, a pod's service account unless a context is
 * named, and ~/.kube/config. No error quotes a value that could be a credential.
 */
struct cor_kubeconfig *cor_kubeconfig_new(const struct cor_kubeconfig_options *options,
                                          struct cor_error *err);
void cor_kubeconfig_free(struct cor_kubeconfig *config);
COR_DEFINE_CLEANUP(cor_kubeconfig)

/* The stanza's fields as its file has them now. Their types are not checked. */
json_t *cor_stanza_reread_new(const struct cor_stanza *stanza, struct cor_error *err);

/* NULL if the field is absent or empty. */
const char *cor_stanza_str(const struct cor_stanza *stanza, const char *field);

/* `path` as an owned string. A relative one starts from the folder of the stanza's file. */
char *cor_stanza_resolve_new(const struct cor_stanza *stanza, const char *path);

/* The same for the path in a field; NULL if that is absent or empty. */
char *cor_stanza_path_new(const struct cor_stanza *stanza, const char *field);

/* Appends the file that `field` names, which must be set. An error names the field. */
bool cor_stanza_read_file(struct cor_buf *text, const struct cor_stanza *stanza, const char *field,
                          size_t limit, struct cor_error *err);

/* Fails if `field` names a file that is not safe to read on the loop, such as a FIFO. */
bool cor_stanza_check_regular(const struct cor_stanza *stanza, const char *field,
                              struct cor_error *err);

/* Puts the file and the stanza's name before the message. Returns false. */
bool cor_stanza_wrap(const struct cor_stanza *stanza, struct cor_error *err);

#endif
