#include "cli/inputs.h"

#include "base/text.h"
#include "cli/spelling.h"
#include "object/identity.h"
#include "object/object.h"
#include "json/limits.h"
#include "json/yaml.h"

#include <coracle/names.h>

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const size_t max_bytes = (size_t)COR_INPUTS_MAX_MIB << 20;

struct reader {
    const struct cor_input_options *options;
    json_t *objects; /* every copy of each, in the order read */
    size_t bytes_read;
    struct cor_extent extent;
    const struct cor_vec *kinds; /* all that are declared */
};

static void add_watched_kinds(struct cor_vec *kinds, const struct cor_watch *const *watches)
{
    for (; watches && *watches; watches++)
        cor_vec_push(kinds, (*watches)->kind);
}

static void add_declared_kinds(struct cor_vec *kinds, const struct cor_input_options *options)
{
    add_watched_kinds(kinds, options->watches);
    for (const struct cor_controller *const *each = options->controllers; *each; each++) {
        cor_vec_push(kinds, (*each)->primary->kind);
        add_watched_kinds(kinds, (*each)->watches);
    }
}

static const struct cor_kind *declared_kind(const struct reader *reader, const json_t *object)
{
    cor_vec_each (const struct cor_kind, kind, reader->kinds) {
        if (cor_is_kind(object, kind))
            return kind;
    }
    return NULL;
}

/*
 * The declared kind that `object` is probably a misspelling of, or NULL. An object in another group
 * with a dot in its name is left alone, since another project may have its own Service or Job.
 */
static const struct cor_kind *intended_kind(const struct reader *reader, const json_t *object)
{
    cor_auto_free char *group = cor_api_group_new(cor_get_str_or(object, "", "apiVersion"));
    cor_auto_vec names = {0};
    cor_auto_vec kinds = {0};
    cor_vec_each (const struct cor_kind, kind, reader->kinds) {
        if (!strchr(group, '.') || cor_str_equal(group, kind->group)) {
            cor_vec_push(&names, kind->name);
            cor_vec_push(&kinds, kind);
        }
    }
    const char *name = cor_nearest(cor_kind_name(object), &names);
    cor_vec_each (const struct cor_kind, kind, &kinds) {
        if (kind->name == name)
            return kind;
    }
    return NULL;
}

/*
 * A kind with a letter from another alphabet can look right, but matches none that we know. Its
 * object would be skipped without a warning.
 */
static bool check_kind_name(const json_t *object, struct cor_error *err)
{
    const char *name = cor_kind_name(object);
    while (isalnum((unsigned char)*name) || *name == '-')
        name++;
    return !*name || cor_fail(err, COR_E_INVALID, "'kind' must be of ASCII letters and digits");
}

static bool check_spelling(const json_t *object, const struct cor_kind *kind, struct cor_error *err)
{
    return cor_is(object, kind->name, "kind") ||
           cor_fail(err, COR_E_INVALID, "'kind' must be spelled %s", kind->name);
}

static bool check_version(const json_t *object, const struct cor_kind *kind, struct cor_error *err)
{
    cor_auto_buf supported = {0};
    for (const char *const *version = kind->versions; *version; version++) {
        cor_auto_free char *api_version = cor_api_version_new(kind->group, *version);
        if (cor_is(object, api_version, "apiVersion"))
            return true;
        cor_buf_separate(&supported, " or ");
        cor_buf_add_str(&supported, api_version);
    }
    return cor_fail(err, COR_E_INVALID, "'apiVersion' must be %s", cor_buf_str(&supported));
}

static bool default_namespace(json_t *object, const struct cor_kind *kind,
                              const struct cor_input_options *options, struct cor_error *err)
{
    const char *given = options->ns;
    if (kind->is_cluster_scoped) {
        cor_unset(object, "metadata", "namespace");
        return true;
    }
    const json_t *own = cor_get(object, "metadata", "namespace");
    if (!own || cor_as_str_is(own, ""))
        cor_set_str(object, given ?: "default", "metadata", "namespace");

    const char *ns = cor_get_str(object, "metadata", "namespace");
    if (!ns)
        return cor_fail(err, COR_E_INVALID, "'metadata.namespace' must be a string");
    if (!cor_is_dns_label(ns))
        return cor_fail(err, COR_E_INVALID,
                        "'metadata.namespace' is '%s', which is not a valid name for a namespace",
                        ns);
    if (given && !options->allows_other_namespaces && !cor_str_equal(ns, given))
        return cor_fail(err, COR_E_INVALID, "'metadata.namespace' is '%s', but --namespace is '%s'",
                        ns, given);
    return true;
}

/* "name", or "generateName" for an object that leaves its name to the server. */
static const char *name_field(const json_t *object)
{
    bool has_name = cor_has(object, "metadata", "name") && !cor_is(object, "", "metadata", "name");
    return !has_name && cor_has(object, "metadata", "generateName") ? "generateName" : "name";
}

static bool check_name(const json_t *object, struct cor_error *err)
{
    const char *name = cor_get_str_or(object, "", "metadata", name_field(object));
    return (*name && !strpbrk(name, "/%")) ||
           cor_fail(err, COR_E_INVALID,
                    "'metadata.%s' must be a non-empty string without '/' or '%%'",
                    name_field(object));
}

/* A `generateName` may end in a dash, since a suffix follows. */
static bool is_named_as_subdomain(const json_t *object)
{
    if (*cor_name(object))
        return cor_is_dns_subdomain(cor_name(object));
    cor_auto_free char *prefix = cor_str_copy(cor_get_str(object, "metadata", "generateName"));
    size_t len = strlen(prefix);
    if (len > 1 && prefix[len - 1] == '-')
        prefix[len - 1] = 'a';
    return cor_is_dns_subdomain(prefix);
}

/*
 * Children are named after their primary object, so its name must be a DNS subdomain. We do not ask
 * that of every object, since some kinds, such as Roles, allow other names.
 */
static bool check_parent_name(const struct cor_controller *const *controllers, const json_t *object,
                              struct cor_error *err)
{
    for (; *controllers; controllers++) {
        if (cor_is_kind(object, (*controllers)->primary->kind) && !is_named_as_subdomain(object))
            return cor_fail(err, COR_E_INVALID,
                            "'metadata.%s' must be at most 253 of a-z, 0-9, '-' and '.', with a "
                            "letter or digit at each end",
                            name_field(object));
    }
    return true;
}

static bool add_object(struct reader *reader, json_t *object, struct cor_error *err)
{
    if (!check_kind_name(object, err) || !check_name(object, err))
        return false;

    /* A misspelt or outdated kind would otherwise be skipped without a word. */
    const struct cor_kind *kind = declared_kind(reader, object) ?: intended_kind(reader, object);
    if (kind && !(check_spelling(object, kind, err) && check_version(object, kind, err) &&
                  default_namespace(object, kind, reader->options, err)))
        return false;
    if (!check_parent_name(reader->options->controllers, object, err))
        return false;
    cor_list_add(reader->objects, object);
    return true;
}

/* The parser limits each file, but a folder may hold any number of files. */
static bool check_total_size(struct reader *reader, const json_t *objects, const char *source,
                             struct cor_error *err)
{
    cor_each (object, objects)
        cor_extent_add(&reader->extent, object);
    return (reader->extent.values <= COR_MAX_VALUES && reader->extent.bytes <= max_bytes) ||
           cor_fail(err, COR_E_INVALID,
                    "%s: the files together expand to more than %d values or %d MiB", source,
                    COR_MAX_VALUES, COR_INPUTS_MAX_MIB);
}

/* `path` is NULL for standard input. */
static bool read_file(struct reader *reader, const char *path, struct cor_error *err)
{
    const char *source = path ?: "<stdin>";
    cor_auto_buf text = {0};
    if (!cor_buf_add_file(&text, path, max_bytes, err))
        return false;
    if ((reader->bytes_read += text.len) > max_bytes)
        return cor_fail(err, COR_E_INVALID, "%s: the files together are larger than %d MiB", source,
                        COR_INPUTS_MAX_MIB);

    json_auto_t *objects = cor_manifests_new(cor_buf_str(&text), text.len, source, err);
    if (!objects || !check_total_size(reader, objects, source, err))
        return false;

    struct cor_validator *validator = reader->options->validator;
    if (validator)
        validator->note_file(validator, source, &text, objects);
    cor_each_edit (object, objects) {
        if (add_object(reader, object, err))
            continue;
        if (validator) {
            validator->refuse(validator, object, err);
            continue;
        }
        if (*cor_name(object))
            return cor_wrap(err, "%s: %s '%s'", source, cor_kind_name(object), cor_name(object));
        return cor_wrap(err, "%s: object %zu (%s)", source, cor_index_of(object) + 1,
                        cor_kind_name(object));
    }
    return true;
}

static int is_manifest(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return *name != '.' && entry->d_type != DT_DIR && !cor_starts_with(name, "kustomization.") &&
           (cor_ends_with(name, ".yaml") || cor_ends_with(name, ".yml") ||
            cor_ends_with(name, ".json"));
}

static bool read_folder(struct reader *reader, const char *folder, struct cor_error *err)
{
    cor_auto_free struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_manifest, alphasort);
    if (count < 0)
        return cor_fail(err, COR_E_IO, "cannot read '%s': %s", folder, strerror(errno));
    if (count == 0)
        return cor_fail(err, COR_E_NOT_FOUND, "'%s' holds no .yaml, .yml or .json file", folder);

    bool ok = true;
    for (int i = 0; i < count; i++) {
        cor_auto_free char *path =
            cor_format("%s%s%s", folder, cor_ends_with(folder, "/") ? "" : "/", entries[i]->d_name);
        ok = ok && read_file(reader, path, err);
        free(entries[i]);
    }
    return ok;
}

static bool read_path(struct reader *reader, const char *path, struct cor_error *err)
{
    struct stat status;
    if (cor_str_equal(path, "-"))
        return read_file(reader, NULL, err);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return read_folder(reader, path, err);
    return read_file(reader, path, err);
}

json_t *cor_inputs_new(const struct cor_input_options *options, struct cor_error *err)
{
    json_auto_t *objects = cor_array_new();
    cor_auto_vec kinds = {0};
    add_declared_kinds(&kinds, options);
    struct reader reader = {.options = options, .objects = objects, .kinds = &kinds};
    for (const char *const *path = options->paths; *path; path++) {
        if (!read_path(&reader, *path, err))
            return NULL;
    }
    cor_generate_names(objects, options->name_seed);
    return options->keeps_every_copy ? cor_take(&objects) : cor_last_copies_new(objects);
}
