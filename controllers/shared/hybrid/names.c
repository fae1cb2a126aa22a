#include "shared/hybrid/hybrid.h"

#include <coracle/names.h>

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define LABEL_BYTES LETTERS "0123456789-"

enum {
    HASHED_STEM_LIMIT = 54,
    WRAPPER_STEM_LIMIT = 58,
    RESERVED_STEM_LIMIT = 30,
    RESERVED_DIGITS = 32,
};

/* The low bits of 64-bit FNV-1a. */
static unsigned hash_bits(const char *text, uint32_t mask)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return (unsigned)(hash & mask);
}

static int len_without_final(const char *text, size_t len, char c)
{
    while (len > 0 && text[len - 1] == c)
        len--;
    return (int)len;
}

char *hyb_key_new(const json_t *object)
{
    return cor_format("%s/%s", cor_namespace(object), cor_name(object));
}

char *hyb_raw_name_new(const char *cluster, const char *kind, struct cor_key key)
{
    char *raw = cor_format("%s%s%s-%s-%s", cluster, *cluster ? "-" : "", kind, key.ns, key.name);
    for (char *at = raw; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return raw;
}

char *hyb_cut_name_new(const char *raw, size_t limit)
{
    cor_auto_free char *head = cor_format("%.*s", (int)limit, raw);
    if (strlen(raw) <= limit) {
        for (char *colon = head; (colon = strchr(colon, ':'));)
            *colon = '-';
        return cor_take(&head);
    }
    const char *run = head + strcspn(head, LETTERS);
    return cor_format("%.*s", len_without_final(run, strspn(run, LABEL_BYTES), '-'), run);
}

char *hyb_hashed_name_new(const char *raw)
{
    cor_auto_free char *head = cor_format("%.*s", HASHED_STEM_LIMIT, raw);
    for (char *at = head; *(at += strspn(at, LABEL_BYTES));)
        *at = '-';
    const char *stem = head + strspn(head, "-");
    return cor_format("%.*s%s%08x", len_without_final(stem, strlen(stem), '-'), stem,
                      *stem ? "-" : "", hash_bits(raw, 0xffffffff));
}

char *hyb_wrapper_name_new(const char *prefix, const json_t *source)
{
    cor_auto_free char *key = hyb_key_new(source);
    return cor_format("%.*s%05x",
                      len_without_final(prefix, strnlen(prefix, WRAPPER_STEM_LIMIT), '.'), prefix,
                      hash_bits(key, 0xfffff));
}

char *hyb_reserved_name_new(const char *name, const json_t *source, const json_t *payload)
{
    cor_auto_free char *group = hyb_group_new(payload);
    cor_auto_free char *text = cor_format(
        "%s/%s/%s/%s/%s/%s/%s", cor_kind_name(source), cor_namespace(source), cor_name(source),
        group, cor_kind_name(payload), cor_namespace(payload), cor_name(payload));
    size_t len = MIN(strspn(name, LABEL_BYTES), RESERVED_STEM_LIMIT);
    return cor_format("%.*s.%.*s", len_without_final(name, len, '-'), name, RESERVED_DIGITS,
                      cor_sha256(text, strlen(text)).hex);
}

bool hyb_is_reserved_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strlen(dot + 1) == RESERVED_DIGITS &&
           strspn(dot + 1, "0123456789abcdef") == RESERVED_DIGITS;
}

char *hyb_payload_prefix_new(const char *kind, struct cor_key key)
{
    cor_auto_free char *raw = hyb_raw_name_new("", kind, key);
    cor_auto_free char *stem = hyb_cut_name_new(raw, WRAPPER_STEM_LIMIT);
    return cor_format("%s-", stem);
}

const struct cor_index hyb_index_host = {
    .field = ANNOTATION_FIELD(HYB_HOSTING),
    .spans_namespaces = true,
};

void hyb_set_host(json_t *object, const json_t *hdpl)
{
    const char *name = cor_name(hdpl);
    cor_auto_free char *label =
        cor_is_label_value(name) ? cor_str_copy(name) : hyb_hashed_name_new(name);
    cor_auto_free char *key = hyb_key_new(hdpl);
    cor_set_label(object, HYB_CONTROLLED_BY, HYB_CONTROLLER);
    cor_set_label(object, HYB_HOSTING, label);
    cor_set_annotation(object, HYB_HOSTING, key);
}

const char *hyb_host_of(const json_t *object)
{
    bool has_labels = cor_str_equal(cor_label(object, HYB_CONTROLLED_BY), HYB_CONTROLLER) &&
                      cor_label(object, HYB_HOSTING);
    return has_labels ? cor_annotation(object, HYB_HOSTING) : NULL;
}

bool hyb_is_hosted_by(const json_t *object, const json_t *hdpl)
{
    cor_auto_free char *key = hyb_key_new(hdpl);
    return cor_str_equal(hyb_host_of(object), key);
}

bool hyb_is_from_agent(const json_t *object)
{
    return cor_annotation(object, HYB_HOSTING_DEPLOYABLE) ||
           cor_annotation(object, HYB_HOSTING_MANIFEST_WORK) ||
           cor_find(cor_get(object, "metadata", "ownerReferences"), "kind", "AppliedManifestWork");
}
