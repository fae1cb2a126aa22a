#include "shared/apps/details.h"

#include "builtin/kinds.h"

static json_t *service_details_new(const json_t *service)
{
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(service), "name");
    cor_set_str(details, cor_label(service, LABEL_SERVICE_TYPE) ?: "", "role");
    return details;
}

/* The member `key` of each of the `items` that has one. */
static json_t *column_new(const json_t *items, const char *key)
{
    json_t *column = cor_array_new();
    cor_each (item, items) {
        if (cor_get_str(item, key))
            cor_append(column, cor_get(item, key));
    }
    return column;
}

static json_t *ingress_details_new(const json_t *ingress)
{
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(ingress), "name");
    cor_put(details, column_new(cor_get(ingress, "spec", "rules"), "host"), "hosts");
    cor_put(details, column_new(cor_get(ingress, "spec", "tls"), "secretName"), "tls_secrets");
    return details;
}

static json_t *pod_details_new(const struct app *app, const json_t *pod)
{
    cor_auto_free char *cause = pod_failure_new(pod);
    json_t *details = cor_object_new();
    cor_set_str(details, cor_name(pod), "name");
    cor_set_str(details, pod_phase(pod), "phase");
    cor_set_bool(details, cor_is_deleting(pod), "terminating");
    cor_set_bool(details, pod_is_ready(pod), "ready");
    cor_set_str(details, cor_label(pod, LABEL_VERSION) ?: "", "version");
    cor_set_bool(details, app_pod_is_old(app, pod), "old");
    cor_set_int(details, pod_restarts(pod), "restarts");
    cor_set_str(details, cause ?: "", "cause");
    return details;
}

void app_add_details(json_t *record, const struct app *app, const json_t *members)
{
    json_t *services = cor_edit_array(record, "services");
    json_t *ingresses = cor_edit_array(record, "ingresses");
    json_t *pods = cor_edit_array(record, "pods");
    cor_each (member, members) {
        if (cor_is_kind(member, &kind_service))
            cor_push(services, service_details_new(member));
        else if (cor_is_kind(member, &kind_ingress))
            cor_push(ingresses, ingress_details_new(member));
        else if (cor_is_kind(member, &kind_pod))
            cor_push(pods, pod_details_new(app, member));
    }
}
