#include "meta/object_meta.h"

#include "meta/schema.h"
#include "meta/values.h"

#include <coracle/names.h>

#include <ctype.h>
#include <string.h>

enum {
    MAX_ANNOTATION_KIB = 256
};

#define METADATA PATH_FIELD(NULL, "metadata")
#define SCHEMA(type, ...) (&(const struct schema){.types = SCHEMA_TYPE(type), __VA_ARGS__})

static const struct schema string = {.types = SCHEMA_TYPE(COR_STRING)};
static const struct schema integer = {.types = SCHEMA_TYPE(COR_INT)};
static const struct schema boolean = {.types = SCHEMA_TYPE(COR_BOOL)};
static const struct schema timestamp = {SCHEMA_TYPE(COR_STRING), .formats = FORMAT_DATE_TIME};
static const struct schema string_map = {.types = SCHEMA_TYPE(COR_OBJECT), .each = &string};

static const struct schema nonempty_string = {
    .types = SCHEMA_TYPE(COR_STRING),
    .length = &(const struct schema_bounds){1, INT64_MAX},
};

static const struct schema_field owner_fields[] = {
    {"apiVersion", &nonempty_string},
    {"blockOwnerDeletion", &boolean},
    {"controller", &boolean},
    {"kind", &nonempty_string},
    {"name", &nonempty_string},
    {"uid", &nonempty_string},
    {0},
};

static const struct schema owner = {
    .types = SCHEMA_TYPE(COR_OBJECT),
    .fields = owner_fields,
    .required = COR_STRINGS("apiVersion", "kind", "name", "uid"),
};

static const struct schema_field metadata_fields[] = {
    {"name", &string},
    {"namespace", &string},
    {"generateName", &string},
    {"labels", &string_map},
    {"annotations", &string_map},
    {"finalizers", SCHEMA(COR_ARRAY, .each = &string)},
    {"ownerReferences", SCHEMA(COR_ARRAY, .each = &owner)},
    {"uid", &string},
    {"resourceVersion", &string},
    {"selfLink", &string},
    {"generation", &integer},
    {"creationTimestamp", &timestamp},
    {"deletionTimestamp", &timestamp},
    {"deletionGracePeriodSeconds", &integer},
    {"managedFields", SCHEMA(COR_ARRAY)},
    {0},
};

static const struct schema object_meta = {SCHEMA_TYPE(COR_OBJECT), .fields = metadata_fields};

void object_meta_prune(json_t *object, const json_t *stored, const struct fault_handler *handler)
{
    schema_prune(&object_meta, cor_edit(object, "metadata"), cor_get(stored, "metadata"), METADATA,
                 handler);
}

#define NAME_SYNTAX "at most 63 letters and digits, with '-', '_' or '.' between them"
#define KEY_SYNTAX NAME_SYNTAX ", and may start with a DNS name and a '/'"

static void check_labels(const json_t *labels, const struct fault_handler *handler)
{
    cor_each_member (key, value, labels) {
        const struct field_path *path = PATH_MAP_KEY(PATH_FIELD(METADATA, "labels"), key);
        if (!cor_is_label_key(key))
            fault_report(handler, path, "has a key that must be " KEY_SYNTAX);
        else if (cor_type_of(value) == COR_STRING && !cor_is_label_value(cor_as_str(value)))
            fault_report(handler, path, "must be " NAME_SYNTAX);
    }
}

/* The DNS name in an annotation's key may have capitals. */
static bool is_annotation_key(const char *key)
{
    cor_auto_free char *lowered = cor_str_copy(key);
    for (char *c = lowered; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return cor_is_label_key(lowered);
}

static void check_annotations(const json_t *annotations, const struct fault_handler *handler)
{
    const struct field_path *path = PATH_FIELD(METADATA, "annotations");
    size_t bytes = 0;
    cor_each_member (key, value, annotations) {
        if (!is_annotation_key(key))
            fault_report(handler, PATH_MAP_KEY(path, key), "has a key that must be " KEY_SYNTAX);
        bytes += strlen(key) + meta_text_of(value).len;
    }
    if (bytes > (size_t)MAX_ANNOTATION_KIB << 10)
        fault_report(handler, path, "must have at most %d KiB", MAX_ANNOTATION_KIB);
}

static void check_finalizers(const json_t *finalizers, const struct fault_handler *handler)
{
    const struct field_path *path = PATH_FIELD(METADATA, "finalizers");
    cor_each (name, finalizers) {
        if (cor_as_str(name) && !cor_is_label_key(cor_as_str(name)))
            fault_report(handler, PATH_ELEMENT(path, cor_index_of(name)), "must be " KEY_SYNTAX);
    }
}

static void check_owners(const json_t *owners, const struct fault_handler *handler)
{
    size_t controllers = 0;
    cor_each (reference, owners)
        controllers += cor_get_bool(reference, false, "controller");
    if (controllers > 1)
        fault_report(handler, PATH_FIELD(METADATA, "ownerReferences"),
                     "must have at most one controller");
}

void object_meta_check(const json_t *object, const struct fault_handler *handler)
{
    json_auto_t *metadata = cor_copy(cor_get(object, "metadata"));
    schema_default(&object_meta, metadata);
    schema_check(&object_meta, metadata, NULL, METADATA, handler);
    if (!cor_is_dns_subdomain(cor_name(object)))
        fault_report(handler, PATH_FIELD(METADATA, "name"),
                     "must be at most 253 of a-z, 0-9, '-' and '.', with a letter or digit at "
                     "each end");
    check_labels(cor_get(metadata, "labels"), handler);
    check_annotations(cor_get(metadata, "annotations"), handler);
    check_finalizers(cor_get(metadata, "finalizers"), handler);
    check_owners(cor_get(metadata, "ownerReferences"), handler);
}
