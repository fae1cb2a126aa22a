#include "client/kubeconfig.h"

#include "base/map.h"
#include "base/text.h"
#include "base/vec.h"
#include "json/yaml.h"

#include <coracle/names.h>

#include <stdlib.h>
#include <string.h>

enum {
    FILE_LIMIT = 16 << 20,
    NAMESPACE_FILE_LIMIT = 1 << 10,
};

struct file {
    char *path;
    json_t *root; /* NULL for an empty file */
};

struct field {
    const char *name;
    enum cor_type type;
};

static const struct field root_fields[] = {
    {"clusters", COR_ARRAY},
    {"users", COR_ARRAY},
    {"contexts", COR_ARRAY},
    {"current-context", COR_STRING},
    {0},
};

static const struct field context_fields[] = {
    {"cluster", COR_STRING},
    {"user", COR_STRING},
    {"namespace", COR_STRING},
    {0},
};

static const struct field cluster_fields[] = {
    {"server", COR_STRING},
    {"certificate-authority", COR_STRING},
    {"certificate-authority-data", COR_STRING},
    {"insecure-skip-tls-verify", COR_BOOL},
    {"disable-compression", COR_BOOL},
    {"proxy-url", COR_STRING},
    {"tls-server-name", COR_STRING},
    {0},
};

static const struct field user_fields[] = {
    {"token", COR_STRING},
    {"tokenFile", COR_STRING},
    {"username", COR_STRING},
    {"password", COR_STRING},
    {"client-certificate", COR_STRING},
    {"client-certificate-data", COR_STRING},
    {"client-key", COR_STRING},
    {"client-key-data", COR_STRING},
    {"exec", COR_OBJECT},
    {"auth-provider", COR_OBJECT},
    {"as", COR_STRING},
    {"as-uid", COR_STRING},
    {"as-groups", COR_ARRAY},
    {"as-user-extra", COR_OBJECT},
    {0},
};

static const struct field exec_fields[] = {
    {"apiVersion", COR_STRING},
    {"command", COR_STRING},
    {"args", COR_ARRAY},
    {"env", COR_ARRAY},
    {"installHint", COR_STRING},
    {"interactiveMode", COR_STRING},
    {"provideClusterInfo", COR_BOOL},
    {0},
};

static const struct field auth_provider_fields[] = {
    {"name", COR_STRING},
    {"config", COR_OBJECT},
    {0},
};

static const struct field oidc_fields[] = {
    {"id-token", COR_STRING},
    {0},
};

static bool check_field(const json_t *object, const struct field *field, struct cor_error *err)
{
    const json_t *value = cor_get(object, field->name);
    if (!value)
        return true;
    if (cor_type_of(value) != field->type)
        return cor_fail(err, COR_E_INVALID, "'%s' must be %s, not %s", field->name,
                        cor_type_name(field->type), cor_type_name(cor_type_of(value)));
    if (field->type == COR_STRING && !cor_as_str(value))
        return cor_fail(err, COR_E_INVALID, "'%s' holds a NUL", field->name);
    return true;
}

static bool check_fields(const json_t *object, const struct field *fields, struct cor_error *err)
{
    if (object && !cor_as_object(object))
        return cor_fail(err, COR_E_INVALID, "expected %s, not %s", cor_type_name(COR_OBJECT),
                        cor_type_name(cor_type_of(object)));
    for (const struct field *field = fields; field->name; field++) {
        if (!check_field(object, field, err))
            return false;
    }
    return true;
}

static bool check_names(const json_t *root, const char *list, struct cor_error *err)
{
    static const struct field entry_fields[] = {{"name", COR_STRING}, {0}};
    cor_auto_map seen = {0};
    cor_each (entry, cor_get(root, list)) {
        if (!check_fields(cor_get(entry), entry_fields, err))
            return cor_wrap(err, "%s[%zu]", list, cor_index_of(entry));
        const char *name = cor_get_str_or(entry, "", "name");
        if (cor_map_put(&seen, name, entry))
            return cor_fail(err, COR_E_INVALID, "'%s' has the name '%s' twice", list, name);
    }
    return true;
}

static bool check_root(const json_t *root, struct cor_error *err)
{
    if (cor_has(root, "kind") && !cor_is(root, "Config", "kind"))
        return cor_fail(err, COR_E_INVALID, "'kind' must be 'Config'");
    return check_fields(root, root_fields, err) && check_names(root, "clusters", err) &&
           check_names(root, "users", err) && check_names(root, "contexts", err);
}

static bool add_file(struct cor_vec *files, const char *path, struct cor_error *err)
{
    cor_auto_buf text = {0};
    if (!cor_buf_add_file(&text, path, FILE_LIMIT, err))
        return cor_wrap(err, "kubeconfig");
    json_auto_t *documents = cor_documents_new(cor_buf_str(&text), text.len, path, err);
    if (!documents)
        return cor_wrap(err, "kubeconfig");

    struct file *file = cor_alloc(sizeof *file);
    *file = (struct file){.path = cor_str_copy(path),
                          .root = json_incref(json_array_get(documents, 0))};
    cor_vec_push(files, file);
    return check_root(file->root, err) || cor_wrap(err, "kubeconfig '%s'", path);
}

static bool add_listed_files(struct cor_vec *files, const char *list, struct cor_error *err)
{
    cor_auto_free char *paths = cor_str_copy(list);
    for (char *rest = paths, *path; (path = strsep(&rest, ":"));) {
        if (*path && !add_file(files, path, err) && err->code != COR_E_NOT_FOUND)
            return false;
    }
    return files->len > 0 ||
           cor_fail(err, COR_E_NOT_FOUND, "no kubeconfig: no file of KUBECONFIG '%s' exists", list);
}

static bool add_home_file(struct cor_vec *files, struct cor_error *err)
{
    static const char advice[] = "pass --kubeconfig or set KUBECONFIG";
    if (!cor_env("HOME"))
        return cor_fail(err, COR_E_NOT_FOUND, "no kubeconfig: %s", advice);

    cor_auto_free char *path = cor_format("%s/.kube/config", cor_env("HOME"));
    if (add_file(files, path, err))
        return true;
    if (err->code == COR_E_NOT_FOUND)
        cor_fail(err, COR_E_NOT_FOUND, "no kubeconfig at '%s': %s", path, advice);
    return false;
}

static bool add_first_source(struct cor_vec *files, const struct cor_kubeconfig_options *options,
                             struct cor_error *err)
{
    if (options->path && *options->path)
        return add_file(files, options->path, err);
    if (cor_env("KUBECONFIG"))
        return add_listed_files(files, cor_env("KUBECONFIG"), err);

    return add_home_file(files, err);
}

static bool wrap_in_all_files(const struct cor_vec *files, struct cor_error *err)
{
    cor_auto_buf paths = {0};
    cor_vec_each (struct file, file, files) {
        cor_buf_separate(&paths, ":");
        cor_buf_add_str(&paths, file->path);
    }
    return cor_wrap(err, "kubeconfig '%s'", cor_buf_str(&paths));
}

/* The first file to define a name supplies the whole stanza. */
static struct cor_stanza find_stanza(const struct cor_vec *files, const char *sort,
                                     const char *name)
{
    cor_auto_free char *list = cor_format("%ss", sort);
    cor_vec_each (struct file, file, files) {
        const json_t *entry = name ? cor_find(cor_get(file->root, list), "name", name) : NULL;
        if (entry)
            return (struct cor_stanza){sort, cor_str_copy(name), cor_str_copy(file->path),
                                       cor_copy(cor_get(entry, sort)), .is_in_cluster = false};
    }
    return (struct cor_stanza){.sort = sort, .name = cor_str_copy(name)};
}

static bool check_stanza(const struct cor_stanza *stanza, const struct field *fields,
                         struct cor_error *err)
{
    return check_fields(stanza->fields, fields, err) || cor_stanza_wrap(stanza, err);
}

static const char *current_context(const struct cor_vec *files)
{
    cor_vec_each (struct file, file, files) {
        const char *name = cor_get_str_or(file->root, "", "current-context");
        if (*name)
            return name;
    }
    return NULL;
}

static bool choose_context(struct cor_kubeconfig *config, const struct cor_vec *files,
                           const char *name, struct cor_error *err)
{
    config->context = find_stanza(files, "context", name && *name ? name : current_context(files));
    if (config->context.file)
        return check_stanza(&config->context, context_fields, err);

    if (config->context.name)
        cor_fail(err, COR_E_INVALID, "there is no context '%s'", config->context.name);
    else
        cor_fail(err, COR_E_INVALID, "'current-context' is not set: set it or pass --context");
    return wrap_in_all_files(files, err);
}

static bool check_auth_provider(const json_t *provider, struct cor_error *err)
{
    if (!check_fields(provider, auth_provider_fields, err))
        return false;
    if (cor_len(provider) > 0 && !cor_is(provider, "oidc", "name"))
        return cor_fail(err, COR_E_INVALID,
                        "only 'oidc' is supported: use a credential plugin with 'exec'");
    return check_fields(cor_get(provider, "config"), oidc_fields, err);
}

static bool check_user(const json_t *user, struct cor_error *err)
{
    if (!check_fields(user, user_fields, err))
        return false;
    if (!check_auth_provider(cor_get(user, "auth-provider"), err))
        return cor_wrap(err, "'auth-provider'");
    if (cor_has(user, "auth-provider", "name") && cor_has(user, "exec"))
        return cor_fail(err, COR_E_INVALID, "'auth-provider' and 'exec' exclude each other");
    return check_fields(cor_get(user, "exec"), exec_fields, err) || cor_wrap(err, "'exec'");
}

static bool follow_context(struct cor_kubeconfig *config, const struct cor_vec *files,
                           struct cor_error *err)
{
    config->cluster = find_stanza(files, "cluster", cor_stanza_str(&config->context, "cluster"));
    config->user = find_stanza(files, "user", cor_stanza_str(&config->context, "user"));
    if (config->cluster.file)
        return check_stanza(&config->cluster, cluster_fields, err) &&
               (check_user(config->user.fields, err) || cor_stanza_wrap(&config->user, err));

    if (config->cluster.name)
        cor_fail(err, COR_E_INVALID, "there is no cluster '%s'", config->cluster.name);
    else
        cor_fail(err, COR_E_INVALID, "'cluster' is not set");
    return cor_stanza_wrap(&config->context, err);
}

static void files_release(struct cor_vec *files)
{
    cor_vec_each (struct file, file, files) {
        json_decref(file->root);
        free(file->path);
        free(file);
    }
    cor_vec_release(files);
}

/* In a pod: the server is named by the environment, and the rest is in the service account. */

static const char in_cluster[] = "in-cluster configuration";
static const char host_variable[] = "KUBERNETES_SERVICE_HOST";
static const char port_variable[] = "KUBERNETES_SERVICE_PORT";
static const char service_account_folder[] = "/var/run/secrets/kubernetes.io/serviceaccount";

/* Whoever names a kubeconfig or a context does not mean the cluster that they happen to run in. */
static bool wants_in_cluster(const struct cor_kubeconfig_options *options)
{
    if ((options->path && *options->path) || cor_env("KUBECONFIG") ||
        (options->context && *options->context))
        return false;
    return cor_env(host_variable) && cor_env(port_variable);
}

static char *server_new(void)
{
    const char *host = cor_env(host_variable);
    bool needs_brackets = strchr(host, ':') && *host != '[';
    return cor_format(needs_brackets ? "https://[%s]:%s" : "https://%s:%s", host,
                      cor_env(port_variable));
}

static bool add_namespace(struct cor_buf *ns, const char *folder, struct cor_error *err)
{
    cor_auto_free char *path = cor_format("%s/namespace", folder);
    const char *variable = cor_env("POD_NAMESPACE");
    if (variable)
        cor_buf_add_str(ns, variable);
    else if (!cor_buf_add_file(ns, path, NAMESPACE_FILE_LIMIT, err) && err->code != COR_E_NOT_FOUND)
        return false;

    cor_buf_trim(ns);
    return ns->len == 0 || cor_is_dns_label(ns->data) ||
           cor_fail(err, COR_E_INVALID, "'%s' does not hold the name of a namespace",
                    variable ? "POD_NAMESPACE" : path);
}

static struct cor_stanza in_cluster_stanza(const char *sort, const char *field, const char *value)
{
    json_t *fields = cor_object_new();
    cor_set_str(fields, value, field);
    return (struct cor_stanza){sort, cor_str_copy("in-cluster"), cor_str_copy(in_cluster), fields,
                               .is_in_cluster = true};
}

/* The token and the authority are named by path and not read here, since both rotate. */
static bool load_in_cluster(struct cor_kubeconfig *config, const char *folder,
                            struct cor_error *err)
{
    cor_auto_buf ns = {0};
    if (!add_namespace(&ns, folder, err))
        return cor_wrap(err, "%s", in_cluster);

    cor_auto_free char *server = server_new();
    cor_auto_free char *authority = cor_format("%s/ca.crt", folder);
    cor_auto_free char *token = cor_format("%s/token", folder);
    config->context = in_cluster_stanza("context", "namespace", cor_buf_str(&ns));
    config->user = in_cluster_stanza("user", "tokenFile", token);
    config->cluster = in_cluster_stanza("cluster", "server", server);
    cor_set_str(config->cluster.fields, authority, "certificate-authority");
    return true;
}

struct cor_kubeconfig *cor_kubeconfig_new(const struct cor_kubeconfig_options *options,
                                          struct cor_error *err)
{
    cor_auto(cor_kubeconfig) config = cor_alloc(sizeof *config);
    if (wants_in_cluster(options)) {
        const char *folder = options->service_account ?: service_account_folder;
        return load_in_cluster(config, folder, err) ? cor_take(&config) : NULL;
    }

    struct cor_vec files = {0};
    bool ok = add_first_source(&files, options, err) &&
              choose_context(config, &files, options->context, err) &&
              follow_context(config, &files, err);
    files_release(&files);
    return ok ? cor_take(&config) : NULL;
}

static void stanza_release(struct cor_stanza *stanza)
{
    free(stanza->name);
    free(stanza->file);
    json_decref(stanza->fields);
}

void cor_kubeconfig_free(struct cor_kubeconfig *config)
{
    if (!config)
        return;
    stanza_release(&config->context);
    stanza_release(&config->cluster);
    stanza_release(&config->user);
    free(config);
}

json_t *cor_stanza_reread_new(const struct cor_stanza *stanza, struct cor_error *err)
{
    __attribute__((cleanup(files_release))) struct cor_vec files = {0};
    if (!cor_file_check_regular(stanza->file, err) || !add_file(&files, stanza->file, err))
        return NULL;
    struct cor_stanza now = find_stanza(&files, stanza->sort, stanza->name);
    json_t *fields = cor_take(&now.fields);
    stanza_release(&now);
    if (!fields)
        cor_fail(err, COR_E_NOT_FOUND, "it is no longer in the file");
    return fields;
}

const char *cor_stanza_str(const struct cor_stanza *stanza, const char *field)
{
    const char *text = cor_get_str(stanza->fields, field);
    return text && *text ? text : NULL;
}

char *cor_stanza_resolve_new(const struct cor_stanza *stanza, const char *path)
{
    const char *slash = *path != '/' ? strrchr(stanza->file, '/') : NULL;
    if (!slash)
        return cor_str_copy(path);
    return cor_format("%.*s/%s", (int)(slash - stanza->file), stanza->file, path);
}

char *cor_stanza_path_new(const struct cor_stanza *stanza, const char *field)
{
    const char *path = cor_stanza_str(stanza, field);
    return path ? cor_stanza_resolve_new(stanza, path) : NULL;
}

/* PEM, PEM in base64, a JSON Web Token, or a token of EKS. */
static bool looks_like_credential(const char *text)
{
    return cor_has_pem(text) || cor_starts_with(text, "eyJ") ||
           cor_starts_with(text, "k8s-aws-v1.");
}

bool cor_stanza_read_file(struct cor_buf *text, const struct cor_stanza *stanza, const char *field,
                          size_t limit, struct cor_error *err)
{
    cor_auto_free char *path = cor_stanza_path_new(stanza, field);
    if (cor_buf_add_file(text, path, limit, err))
        return true;

    /* What was pasted into the wrong field must not end up in the message about a missing file. */
    if (looks_like_credential(cor_stanza_str(stanza, field)))
        return cor_fail(err, COR_E_INVALID, "'%s' must name a file, and not hold its content",
                        field);
    return cor_wrap(err, "'%s'", field);
}

bool cor_stanza_check_regular(const struct cor_stanza *stanza, const char *field,
                              struct cor_error *err)
{
    cor_auto_free char *path = cor_stanza_path_new(stanza, field);
    return !path || cor_file_check_regular(path, err) || cor_wrap(err, "'%s'", field);
}

bool cor_stanza_wrap(const struct cor_stanza *stanza, struct cor_error *err)
{
    if (stanza->is_in_cluster)
        return cor_wrap(err, "%s", in_cluster);
    return cor_wrap(err, "kubeconfig '%s': %s '%s'", stanza->file, stanza->sort, stanza->name);
}
