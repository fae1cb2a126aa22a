/* A service's whole pod template: what pod.c renders, with the user's patch on top. */
#include "appservice/internal.h"
#include "builtin/schema.h"

#include <string.h>

#define DEFAULT_CONTAINER_ANNOTATION "kubectl.kubernetes.io/default-container"

/* Together they bound the work and the memory that one AppService can ask of us. */
enum {
    MAX_PATCH_KIB = 128,
    MAX_IMAGELESS_CONTAINERS = 8, /* each gets a copy of the main container's environment */
};

static const char *const *const container_lists = COR_STRINGS("initContainers", "containers");

static const json_t *main_container(const struct asvc *service, const json_t *template)
{
    return cor_find(cor_get(template, "spec", "containers"), "name", service->name);
}

void asvc_edit_containers(json_t *pod, void (*edit)(json_t *container))
{
    for (const char *const *list = container_lists; *list; list++) {
        cor_each_edit (container, cor_edit(pod, *list))
            edit(container);
    }
}

/* The CRD keeps these out of the patch, but a directive in it can still replace all the labels. */
static void restore_selecting_labels(json_t *template, const json_t *rendered)
{
    const char *const *keys =
        COR_STRINGS(ASVC_LABEL, LABEL_SERVICE_ID, LABEL_CREATOR, LABEL_CREATER);
    for (; *keys; keys++)
        cor_set_label(template, *keys, cor_label(rendered, *keys));
}

/* kubectl's merge puts a sidecar first, where `kubectl logs` and `kubectl exec` would pick it. */
static void name_default_container(const struct asvc *service, json_t *template)
{
    bool is_first =
        cor_is(cor_at(cor_get(template, "spec", "containers"), 0), service->name, "name");
    if (!is_first && !cor_annotation(template, DEFAULT_CONTAINER_ANNOTATION))
        cor_set_annotation(template, DEFAULT_CONTAINER_ANNOTATION, service->name);
}

/* Init containers that run the service's own image, as a migration does. */

/*
 * An element of the container's own takes the place of the one with the same `key`, or else comes
 * last. The order matters, since a variable can refer only to those before it.
 */
static void inherit_list(json_t *container, const json_t *from, const char *field, const char *key)
{
    const json_t *own = cor_get(container, field);
    const json_t *inherited = cor_get(from, field);
    json_auto_t *list = cor_array_new();
    cor_each (element, inherited)
        cor_append(list, (key ? cor_find(own, key, cor_get_str(element, key)) : NULL) ?: element);
    cor_each (element, own) {
        if (!key || !cor_find(inherited, key, cor_get_str(element, key)))
            cor_append(list, element);
    }
    if (cor_len(list) > 0)
        cor_put(container, cor_take(&list), field);
}

static void complete_init_containers(const struct asvc *service, json_t *template)
{
    const json_t *from = main_container(service, template);
    cor_each_edit (container, cor_edit(template, "spec", "initContainers")) {
        if (!cor_as_object(container) || cor_has(container, "image"))
            continue;
        const char *const *fields =
            COR_STRINGS("image", "imagePullPolicy", "resources", "securityContext", "workingDir");
        for (; *fields; fields++)
            meta_put_if_absent(container, cor_copy(cor_get(from, *fields)), *fields);
        inherit_list(container, from, "envFrom", NULL);
        inherit_list(container, from, "env", "name");
        inherit_list(container, from, "volumeMounts", "mountPath");
    }
}

/* The Pod Security level "restricted". Whatever the user has set stays as it is. */

static void restrict_container(json_t *container)
{
    json_t *context = cor_edit_object(container, "securityContext");
    meta_put_if_absent(context, cor_bool_new(false), "allowPrivilegeEscalation");
    if (!cor_has(context, "capabilities", "drop"))
        cor_push(context, cor_str_new("ALL"), "capabilities", "drop");
}

static void restrict_pod(json_t *pod)
{
    json_t *context = cor_edit_object(pod, "securityContext");
    meta_put_if_absent(context, cor_bool_new(true), "runAsNonRoot");

    /* On Windows, the server refuses the other fields, and the level does not ask for them. */
    if (cor_is(pod, "windows", "os", "name"))
        return;

    if (!cor_has(context, "seccompProfile"))
        cor_set_str(context, "RuntimeDefault", "seccompProfile", "type");
    asvc_edit_containers(pod, restrict_container);
}

/* Checks. The server makes many more, but these mistakes are easy to make in a patch. */

static bool check_main_container(const struct asvc *service, const json_t *template,
                                 struct cor_error *err)
{
    const json_t *container = main_container(service, template);
    if (!container)
        return cor_fail(err, COR_E_INVALID, "it must keep the main container '%s'", service->name);
    return cor_equal(cor_get(container, "image"), cor_get(service->spec, "image")) ||
           cor_fail(err, COR_E_INVALID, "the main container's image belongs in 'spec.image'");
}

static bool check_container(const struct asvc *service, const json_t *container,
                            const json_t *volumes, struct cor_error *err)
{
    const char *name = meta_get_nonempty(container, "name");
    if (!name)
        return cor_fail(err, COR_E_INVALID, "a container has no name");
    if (!meta_get_nonempty(container, "image"))
        return cor_fail(err, COR_E_INVALID,
                        "container '%s' has no image; the main container is called '%s'", name,
                        service->name);
    cor_each (mount, cor_get(container, "volumeMounts")) {
        const char *volume = cor_get_str_or(mount, "", "name");
        if (!cor_find(volumes, "name", volume) &&
            !cor_find(cor_get(service->spec, "storage"), "name", volume))
            return cor_fail(err, COR_E_INVALID, "container '%s' mounts '%s', which is no volume",
                            name, volume);
    }
    return true;
}

static bool check_containers(const struct asvc *service, const json_t *pod, struct cor_error *err)
{
    for (const char *const *list = container_lists; *list; list++) {
        cor_each (container, cor_get(pod, *list)) {
            if (!check_container(service, container, cor_get(pod, "volumes"), err))
                return false;
        }
    }
    return true;
}

static bool check_imageless_containers(const json_t *template, struct cor_error *err)
{
    size_t count = 0;
    cor_each (container, cor_get(template, "spec", "initContainers")) {
        if (cor_has(container, "image"))
            continue;
        if (++count > MAX_IMAGELESS_CONTAINERS)
            return cor_fail(err, COR_E_INVALID, "at most %d init containers may lack an image",
                            MAX_IMAGELESS_CONTAINERS);
        /* It would start the service itself, and the pod would never get past it. */
        if (!cor_has(container, "command") && !cor_has(container, "args"))
            return cor_fail(err, COR_E_INVALID,
                            "init container '%s' needs an image, a command or args",
                            cor_get_str_or(container, "", "name"));
    }
    return true;
}

static bool check_size(const json_t *patch, struct cor_error *err)
{
    return encoded_size(patch) <= (size_t)MAX_PATCH_KIB << 10 ||
           cor_fail(err, COR_E_INVALID, "it must have at most %d KiB as JSON", MAX_PATCH_KIB);
}

static json_t *patched_new(const struct asvc *service, const json_t *rendered, const json_t *patch,
                           struct cor_error *err)
{
    json_auto_t *template = check_size(patch, err) ? asvc_merged_new(rendered, patch, err) : NULL;
    if (!template || !check_main_container(service, template, err) ||
        !check_imageless_containers(template, err))
        return NULL;
    restore_selecting_labels(template, rendered);
    name_default_container(service, template);
    complete_init_containers(service, template);
    return check_containers(service, cor_get(template, "spec"), err) ? cor_take(&template) : NULL;
}

bool asvc_check_pod_template(const struct asvc *service, struct cor_error *err)
{
    const json_t *patch = cor_get(service->spec, "podTemplate");
    if (!patch)
        return true;
    json_auto_t *rendered = asvc_rendered_template_new(service);
    json_auto_t *template = patched_new(service, rendered, patch, err);
    return template || cor_wrap(err, "'spec.podTemplate'");
}

json_t *asvc_pod_template_new(const struct asvc *service)
{
    const json_t *patch = cor_get(service->spec, "podTemplate");
    json_auto_t *rendered = asvc_rendered_template_new(service);
    json_t *template = patch ? patched_new(service, rendered, patch, &(struct cor_error){0}) : NULL;
    template = template ?: cor_take(&rendered);
    if (cor_is(service->spec, "Restricted", "podSecurity"))
        restrict_pod(cor_edit(template, "spec"));
    return template;
}

char *asvc_unknown_fields_new(const struct asvc *service)
{
    const json_t *patch = cor_get(service->spec, "podTemplate");
    if (!patch)
        return NULL;
    json_auto_t *workload = cor_object_new();
    cor_put(workload, asvc_merged_new(NULL, patch, &(struct cor_error){0}), "spec", "template");
    json_auto_t *paths = workload_unknown_fields_new(workload, &kind_deployment);

    struct cor_buf message = {0};
    cor_each (path, paths) {
        cor_buf_separate(&message, "; ");
        cor_buf_printf(&message, "unknown field \"spec.podTemplate.%s\"",
                       cor_as_str(path) + strlen("spec.template."));
    }
    return message.data;
}
