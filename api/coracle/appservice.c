#include "coracle/appservice.h"

#include "meta/crd.h"
#include "meta/values.h"

#include <coracle/names.h>

#include <ctype.h>
#include <string.h>

enum {
    VERSION_HASH_LEN = 12
};

static const struct schema *spec_schema(void)
{
    return schema_member(crd_schema(&kind_app_service), "spec");
}

static void fill_defaults(json_t *service)
{
    schema_default(spec_schema(), cor_edit(service, "spec"));
}

const struct cor_kind kind_app_service = {
    .group = "coracle.dev",
    .name = "AppService",
    .plural = "appservices",
    .versions = COR_STRINGS("v1alpha1"),
    .has_status = true,
    .fill_defaults = fill_defaults,
};

bool app_service_is_stopped(const json_t *service)
{
    return cor_is(service, "Stopped", "spec", "state");
}

bool app_service_is_third_party(const json_t *service)
{
    return cor_is(service, "ThirdParty", "spec", "type");
}

/* A name may be longer than an alias. */
static json_t *alias_new(const char *name)
{
    size_t len = strnlen(name, (size_t)schema_member(spec_schema(), "alias")->length->max);
    while (len && name[len - 1] == '-')
        len--;
    return cor_strn_new(name, len);
}

/* An image is [host[:port]/]path[:tag][@digest]. */
static json_t *version_new(const char *image)
{
    const char *last_part = strrchr(image, '/') ?: image;
    const char *mark = last_part + strcspn(last_part, ":@");
    json_auto_t *tag = *mark == ':' ? cor_strn_new(mark + 1, strcspn(mark + 1, "@")) : NULL;
    if (cor_is_label_value(cor_as_str(tag)) && !cor_is(tag, ""))
        return cor_take(&tag);
    struct cor_sha256 hash = cor_sha256(image, strlen(image));
    return cor_strn_new(hash.hex, VERSION_HASH_LEN);
}

static json_t *env_prefix_new(const char *name)
{
    cor_auto_free char *prefix = cor_str_copy(name);
    for (char *c = prefix; c && *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    return cor_str_new(prefix);
}

json_t *app_service_defaulted_new(const json_t *service)
{
    json_t *defaulted = cor_copy(service);
    fill_defaults(defaulted);

    json_t *spec = cor_edit(defaulted, "spec");
    const char *image = cor_get_str(spec, "image");
    meta_put_if_absent(spec, alias_new(cor_name(service)), "alias");
    meta_put_if_absent(spec, cor_str_new(cor_get_str(service, "metadata", "namespace")),
                       "tenantName");
    meta_put_if_absent(spec, image ? version_new(image) : NULL, "version");
    cor_each_edit (port, cor_edit(spec, "ports"))
        meta_put_if_absent(port, cor_copy(cor_get(port, "port")), "targetPort");
    cor_each_edit (dependency, cor_edit(spec, "dependencies"))
        meta_put_if_absent(dependency, env_prefix_new(cor_get_str(dependency, "name")),
                           "envPrefix");
    return defaulted;
}
