#include "shared/hybrid/hybrid.h"

const struct cor_kind *const hyb_wrapper_kinds[] = {&kind_manifest_work, &kind_ocm_deployable,
                                                    NULL};

const struct cor_kind *hyb_wrapper_kind_of(const json_t *object)
{
    hyb_each_wrapper_kind (kind) {
        if (cor_is_kind(object, kind))
            return kind;
    }
    return NULL;
}

/* An index function gets a wrapper with no `apiVersion`, and the spec then tells which it is. */
static bool is_work(const json_t *wrapper)
{
    return meta_get_nonempty(wrapper, "apiVersion")
               ? cor_is_kind(wrapper, &kind_manifest_work)
               : cor_has(wrapper, "spec", "workload", "manifests");
}

size_t hyb_payload_count(const json_t *wrapper)
{
    if (is_work(wrapper))
        return cor_len(cor_get_array(wrapper, "spec", "workload", "manifests"));
    return cor_has(wrapper, "spec", "template") ? 1 : 0;
}

const json_t *hyb_payload_at(const json_t *wrapper, size_t index)
{
    if (is_work(wrapper))
        return cor_at(cor_get_array(wrapper, "spec", "workload", "manifests"), index);
    return index == 0 ? cor_get(wrapper, "spec", "template") : NULL;
}

void hyb_set_payload(json_t *wrapper, size_t index, const json_t *payload)
{
    if (!is_work(wrapper)) {
        cor_set(wrapper, payload, "spec", "template");
        return;
    }

    json_t *manifests = cor_array_new();
    cor_each (old, cor_get_array(wrapper, "spec", "workload", "manifests"))
        cor_append(manifests, cor_index_of(old) == index ? payload : old);
    if (index >= cor_len(manifests))
        cor_append(manifests, payload);
    cor_put(wrapper, manifests, "spec", "workload", "manifests");
}

size_t hyb_namespace_position(const json_t *work)
{
    const char *ns = cor_namespace(hyb_payload_at(work, 0));
    size_t position = 1;
    for (; position < hyb_payload_count(work); position++) {
        const json_t *manifest = hyb_payload_at(work, position);
        if (cor_is_kind(manifest, &cor_kind_namespace) && cor_str_equal(cor_name(manifest), ns))
            break;
    }
    return position;
}

/* Whether `payload` is the Application that the annotation `source-object` of `wrapper` names. */
static bool is_source_of(const json_t *payload, const json_t *wrapper)
{
    cor_auto_free char *key = hyb_key_new(payload);
    return cor_is_kind(payload, &kind_application) &&
           cor_str_equal(key, cor_annotation(wrapper, HYB_SOURCE_OBJECT));
}

size_t hyb_application_position(const json_t *wrapper)
{
    size_t position = 0;
    while (position < hyb_payload_count(wrapper) &&
           !is_source_of(hyb_payload_at(wrapper, position), wrapper))
        position++;
    return position;
}

const json_t *hyb_application_in(const json_t *wrapper)
{
    bool may_have_one = cor_annotation(wrapper, HYB_SOURCE_OBJECT) && !hyb_host_of(wrapper);
    return may_have_one ? hyb_payload_at(wrapper, hyb_application_position(wrapper)) : NULL;
}

json_t *hyb_wrapper_new(const struct cor_kind *kind, const char *ns, const char *prefix,
                        const json_t *source, const json_t *payload)
{
    cor_auto_free char *name = hyb_wrapper_name_new(prefix, source);
    json_t *wrapper = hyb_object_new(kind, (struct cor_key){ns, name});
    cor_set_str(wrapper, prefix, "metadata", "generateName");
    hyb_set_payload(wrapper, 0, payload);
    return wrapper;
}

void hyb_avoid_name_clash(const struct cor_view *view, json_t *wrapper, const json_t *source,
                          bool is_taken)
{
    if (!is_taken && !hyb_is_reserved_name(cor_name(wrapper)) &&
        !hyb_get(view, hyb_wrapper_kind_of(wrapper), cor_key_of(wrapper)))
        return;
    cor_auto_free char *name =
        hyb_reserved_name_new(cor_name(wrapper), source, hyb_payload_at(wrapper, 0));
    cor_set_str(wrapper, name, "metadata", "name");
}

json_t *hyb_identifier_new(const char *group, const char *plural, struct cor_key key)
{
    json_t *identifier = cor_object_new();
    cor_set_str(identifier, group, "group");
    cor_set_str(identifier, plural, "resource");
    cor_set_str(identifier, key.ns, "namespace");
    cor_set_str(identifier, key.name, "name");
    return identifier;
}

/* A Go client that rewrites the work drops the empty members, so a missing one equals "". */
static bool agree(const json_t *a, const json_t *b, const char *member)
{
    return cor_str_equal(cor_get_str_or(a, "", member), cor_get_str_or(b, "", member));
}

bool hyb_same_identifier(const json_t *a, const json_t *b)
{
    return agree(a, b, "name") && agree(a, b, "namespace") && agree(a, b, "resource") &&
           agree(a, b, "group");
}

const json_t *hyb_orphaning_rules(const json_t *work)
{
    return cor_get(work, "spec", "deleteOption", "selectivelyOrphans", "orphaningRules");
}

bool hyb_is_orphaned(const json_t *work, const json_t *identifier)
{
    const json_t *policy = cor_get(work, "spec", "deleteOption", "propagationPolicy");
    if (!cor_is(policy, "SelectivelyOrphan"))
        return cor_is(policy, "Orphan");
    cor_each (rule, hyb_orphaning_rules(work)) {
        if (hyb_same_identifier(rule, identifier))
            return true;
    }
    return false;
}
