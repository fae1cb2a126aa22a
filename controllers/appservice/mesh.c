/* The sidecar through which a service can reach its dependencies on its own loopback. */
#include "appservice/internal.h"

#include <inttypes.h>
#include <string.h>

enum {
    NAME_TAIL_LEN = 20
};

struct container {
    const char *name_prefix;
    const char *image_setting;
    const char *image_in_domain;
};

static const struct container sidecar = {"default-tcpmesh-", ASVC_MESH_IMAGE, "mesh_plugin"};
static const struct container probe = {MESH_PROBE_PREFIX, ASVC_PROBE_IMAGE, "rbd-init-probe"};

/*
 * The probe is an init container that waits for the dependencies to answer. A service in a cycle
 * gets none, since the members would wait for each other for ever.
 */
static bool has_probe(const struct asvc *service)
{
    return service->has_mesh && !service->cycle &&
           app_service_extensions(service->object).startup_sequence;
}

/* Each inner TCP port of each dependency, in the form that the xDS server takes. */
static json_t *forwards_new(const struct asvc *service)
{
    json_t *forwards = cor_array_new();
    cor_each_member (name, dependency, service->dependencies) {
        cor_each (port, cor_get(dependency, "spec", "ports")) {
            if (!asvc_port_is_inner(port) || !cor_is(port, "TCP", "protocol"))
                continue;
            json_t *forward = cor_object_new();
            cor_set_str(forward, service->alias, "service_alias");
            cor_set_str(forward, service->name, "service_id");
            cor_set(forward, cor_get(dependency, "spec", "alias"), "depend_service_alias");
            cor_set_str(forward, name, "depend_service_id");
            cor_set(forward, cor_get(port, "port"), "port");
            cor_set_str(forward, "tcp", "protocol");
            cor_push(forwards, forward);
        }
    }
    return forwards;
}

bool asvc_check_mesh_ports(const struct asvc *service, struct cor_error *err)
{
    json_auto_t *forwards = service->has_mesh ? forwards_new(service) : NULL;
    json_auto_t *users = cor_object_new();
    cor_each (forward, forwards) {
        const char *name = cor_get_str(forward, "depend_service_id");
        cor_auto_free char *port = cor_format("%" PRId64, cor_get_int(forward, 0, "port"));
        if (cor_has(users, port))
            return cor_fail(err, COR_E_INVALID,
                            "'spec.dependencies': '%s' and '%s' both have port %s, and the "
                            "mesh can forward it to only one",
                            cor_get_str(users, port), name, port);
        cor_set_str(users, name, port);
    }
    return true;
}

static char *image_new(const struct asvc *service, const struct container *container)
{
    const char *image = cor_view_setting(service->view, container->image_setting);
    const char *domain = cor_view_setting(service->view, ASVC_IMAGE_DOMAIN);
    if (!image && domain)
        return cor_format("%s/%s", domain, container->image_in_domain);
    return cor_str_copy(image);
}

static bool check_image(const struct asvc *service, const struct container *container,
                        struct cor_error *err)
{
    cor_auto_free char *image = image_new(service, container);
    return image || cor_fail(err, COR_E_INVALID,
                             "the mesh needs an image: set '%s' or '%s' in Coracle's environment",
                             container->image_setting, ASVC_IMAGE_DOMAIN);
}

bool asvc_check_mesh_images(const struct asvc *service, struct cor_error *err)
{
    return (!service->has_mesh || check_image(service, &sidecar, err)) &&
           (!has_probe(service) || check_image(service, &probe, err));
}

static json_t *container_new(const struct asvc *service, const struct container *container)
{
    size_t len = strlen(service->name);
    const char *tail = service->name + (len > NAME_TAIL_LEN ? len - NAME_TAIL_LEN : 0);
    cor_auto_free char *name = cor_format("%s%s", container->name_prefix, tail);
    cor_auto_free char *image = image_new(service, container);

    json_t *rendered = cor_object_new();
    cor_set_str(rendered, name, "name");
    cor_set_str(rendered, image, "image");
    cor_put(rendered, asvc_mesh_env_new(service), "env");
    return rendered;
}

void asvc_add_mesh(const struct asvc *service, json_t *pod)
{
    if (service->has_mesh)
        cor_push(pod, container_new(service, &sidecar), "containers");
    if (has_probe(service))
        cor_push(pod, container_new(service, &probe), "initContainers");
}

json_t *asvc_mesh_config_new(const struct asvc *service)
{
    if (!service->has_mesh)
        return NULL;
    cor_auto_free char *plugin = cor_format(ASVC_PLUGIN_PREFIX "%s", service->name);
    cor_auto_free char *name = cor_format("config-%s-%s", service->name, plugin);
    json_auto_t *config = cor_object_new();
    cor_put(config, forwards_new(service), "base_services");
    cor_auto_free char *text = encoded_new(config);

    json_t *config_map = asvc_child_new(service, &cor_kind_config_map, name);
    cor_set_label(config_map, "plugin_id", plugin);
    cor_set_str(config_map, "net-plugin:down", "data", "plugin-model");
    cor_set_str(config_map, text, "data", "plugin-config");
    return config_map;
}
