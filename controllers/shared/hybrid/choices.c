#include "shared/hybrid/choices.h"

#include "builtin/kinds.h"
#include "shared/hybrid/templates.h"

#include <inttypes.h>
#include <string.h>

/* The server fills these fields in after it has noted who wrote what, so they get no manager. */
struct authorship {
    const json_t *managed_fields;
    const json_t *last_applied; /* for a dump, which leaves the managed fields out */
};

static json_t *last_applied_new(const json_t *object)
{
    struct cor_error ignored;
    const char *text = cor_annotation(object, COR_LAST_APPLIED_ANNOTATION);
    return text ? cor_json_parse(text, strlen(text), &ignored) : NULL;
}

static bool is_known(struct authorship authorship)
{
    return authorship.managed_fields || authorship.last_applied;
}

static bool was_written(struct authorship authorship, const char *field)
{
    cor_auto_free char *key = cor_format("f:%s", field);
    cor_each (entry, authorship.managed_fields) {
        if (cor_has(entry, "fieldsV1", "f:spec", key))
            return true;
    }
    return cor_has(authorship.last_applied, "spec", field);
}

static bool was_node_port_written(struct authorship authorship, const json_t *port)
{
    cor_auto_free char *key =
        cor_format("k:{\"port\":%" PRId64 ",\"protocol\":\"%s\"}", cor_get_int(port, 0, "port"),
                   cor_get_str_or(port, "TCP", "protocol"));
    cor_each (entry, authorship.managed_fields) {
        if (cor_has(entry, "fieldsV1", "f:spec", "f:ports", key, "f:nodePort"))
            return true;
    }
    cor_each (applied, cor_get(authorship.last_applied, "spec", "ports")) {
        if (cor_equal(cor_get(applied, "nodePort"), cor_get(port, "nodePort")))
            return true;
    }
    return false;
}

static void keep(json_t *template, const json_t *object, const char *field)
{
    cor_set(template, cor_get(object, "spec", field), "spec", field);
}

static void keep_chosen_addresses(json_t *template, const json_t *service,
                                  struct authorship authorship)
{
    static const char *const fields[] = {"clusterIP", "clusterIPs", "ipFamilies",
                                         "healthCheckNodePort"};

    /* Every Service that a server has stored has a cluster IP. Without one, this is a manifest. */
    bool is_manifest = !cor_has(service, "spec", "clusterIP");
    for (size_t i = 0; i < COR_COUNT(fields); i++) {
        if (is_manifest || was_written(authorship, fields[i]))
            keep(template, service, fields[i]);
    }
    cor_each_edit (port, cor_edit(template, "spec", "ports")) {
        const json_t *live = cor_at(cor_get(service, "spec", "ports"), cor_index_of(port));
        if (cor_has(live, "nodePort") && (is_manifest || was_node_port_written(authorship, live)))
            cor_set(port, cor_get(live, "nodePort"), "nodePort");
    }
}

static void keep_chosen_storage(json_t *template, const json_t *claim, struct authorship authorship)
{
    if (!cor_annotation(claim, "pv.kubernetes.io/bound-by-controller") &&
        was_written(authorship, "volumeName"))
        keep(template, claim, "volumeName");
    if (is_known(authorship) && !was_written(authorship, "storageClassName"))
        cor_unset(template, "spec", "storageClassName");
}

json_t *hyb_template_from_new(const json_t *object, struct cor_error *err)
{
    json_t *template = hyb_captured_new(object, err);
    if (!template)
        return NULL;

    json_auto_t *last_applied = last_applied_new(object);
    struct authorship authorship = {cor_get(object, "metadata", "managedFields"), last_applied};
    if (cor_is_kind(object, &kind_service))
        keep_chosen_addresses(template, object, authorship);
    else if (cor_is_kind(object, &kind_persistent_volume_claim))
        keep_chosen_storage(template, object, authorship);
    return template;
}
