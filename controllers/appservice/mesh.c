/* The sidecar through which a service can reach its dependencies on its own loopback. */
#include "appservice/internal.h"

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

static bool is_forwarded(const json_t *port)
{
    return asvc_port_is_inner(port) && asvc_port_is_tcp(port);
}

bool asvc_check_mesh_ports(const struct asvc *service, struct cor_error *err)
{
    if (!service->has_mesh)
        return true;
    json_auto_t *users = cor_object_new();
    cor_each_member (name, dependency, service->dependencies) {
        json_auto_t *ports = asvc_ports_new(cor_get(dependency, "spec"), is_forwarded);
        cor_each (port, ports) {
            cor_auto_free char *key = asvc_port_name_new(port);
            if (cor_has(users, key))
                return cor_fail(err, COR_E_INVALID,
                                "'spec.dependencies': '%s' and '%s' both have port %d, and the "
                                "mesh can forward it to only one",
                                cor_get_str(users, key), name, (int)cor_get_int(port, 0, "port"));
            cor_set_str(users, name, key);
        }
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

static json_t *forward_new(const struct asvc *service, const json_t *dependency, const json_t *port)
{
    json_t *forward = cor_object_new();
    cor_set_str(forward, service->alias, "service_alias");
    cor_set_str(forward, service->name, "service_id");
    cor_set(forward, cor_get(dependency, "spec", "alias"), "depend_service_alias");
    cor_set_str(forward, cor_name(dependency), "depend_service_id");
    cor_set(forward, cor_get(port, "port"), "port");
    cor_set_str(forward, "tcp", "protocol");
    return forward;
}

static char *plugin_config_new(const struct asvc *service)
{
    json_auto_t *config = cor_object_new();
    json_t *forwards = cor_edit_array(config, "base_services");
    cor_each_member (name, dependency, service->dependencies) {
        json_auto_t *ports = asvc_ports_new(cor_get(dependency, "spec"), is_forwarded);
        cor_each (port, ports)
            cor_push(forwards, forward_new(service, dependency, port));
    }
    struct cor_buf text = {0};
    cor_json_write(&text, config);
    return cor_buf_take(&text);
}

json_t *asvc_mesh_config_new(const struct asvc *service)
{
    if (!service->has_mesh)
        return NULL;
    cor_auto_free char *plugin = cor_format(ASVC_PLUGIN_PREFIX "%s", service->name);
    cor_auto_free char *name = cor_format("config-%s-%s", service->name, plugin);
    cor_auto_free char *config = plugin_config_new(service);

    json_t *config_map = asvc_child_new(service, &kind_config_map, name);
    cor_set_label(config_map, "plugin_id", plugin);
    cor_set_str(config_map, "net-plugin:down", "data", "plugin-model");
    cor_set_str(config_map, config, "data", "plugin-config");
    return config_map;
}
