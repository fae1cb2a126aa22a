#include "appservice/internal.h"

#include "coracle/appservice.h"
#include "meta/values.h"
#include "shared/apps/app.h"

#include <string.h>

enum {
    HASH_LEN = 10,
    FILE_MODE = 0644,
};

static json_t *contents_new(const struct asvc *service)
{
    json_t *contents = cor_object_new();
    cor_each (file, cor_get(service->spec, "configFiles"))
        cor_set(contents, cor_get(file, "content"), cor_get_str(file, "name"));
    return contents;
}

/* NULL if there are no files. */
static char *name_new(const struct asvc *service, const json_t *contents)
{
    if (cor_len(contents) == 0)
        return NULL;
    cor_auto_buf bytes = {0};
    json_auto_t *names = cor_sorted_keys_new(contents);
    cor_each (entry, names) {
        const char *name = cor_as_str(entry);
        cor_buf_add(&bytes, name, strlen(name) + 1);
        cor_buf_add_str(&bytes, cor_get_str_or(contents, "", name));
        cor_buf_add_char(&bytes, '\0');
    }
    return cor_format("%s-files-%.*s", service->name, HASH_LEN,
                      cor_sha256(bytes.data, bytes.len).hex);
}

json_t *asvc_files_new(const struct asvc *service)
{
    json_auto_t *contents = contents_new(service);
    cor_auto_free char *name = name_new(service, contents);
    if (!name)
        return NULL;
    json_t *config_map = asvc_child_new(service, &kind_config_map, name);
    cor_set_bool(config_map, true, "immutable");
    cor_put(config_map, cor_take(&contents), "data");
    return config_map;
}

json_t *asvc_files_volume_new(const struct asvc *service)
{
    json_auto_t *contents = contents_new(service);
    cor_auto_free char *name = name_new(service, contents);
    if (!name)
        return NULL;
    json_t *volume = cor_object_new();
    cor_set_str(volume, APP_SERVICE_FILES_VOLUME, "name");
    cor_set_str(volume, name, "configMap", "name");
    cor_set_int(volume, FILE_MODE, "configMap", "defaultMode");
    return volume;
}

static void add_mounted(json_t *names, const json_t *pod)
{
    cor_each (volume, cor_get(pod, "spec", "volumes")) {
        const char *name = cor_get_str(volume, "configMap", "name");
        if (name)
            meta_add_key(names, name);
    }
}

json_t *asvc_mounted_config_maps_new(const struct asvc *service)
{
    json_t *names = cor_object_new();
    add_mounted(names, cor_get(service->workload, "spec", "template"));

    json_auto_t *pods = cor_array_new();
    app_add_members(pods, service->view, &kind_pod, cor_key_of(service->object));
    cor_each (pod, pods) {
        if (pod_is_live(pod))
            add_mounted(names, pod);
    }
    return names;
}
