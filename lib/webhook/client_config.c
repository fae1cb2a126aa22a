#include "webhook/client_config.h"

#include "client/address.h"

#include <string.h>
#include <strings.h>

static bool parse(struct cor_address *address, const char *url)
{
    return url && cor_address_parse(address, url, "https", &(struct cor_error){0});
}

/* Without the brackets of an IPv6 address. NULL if there is no usable URL. */
static char *url_host_new(const char *url)
{
    cor_auto_address address = {0};
    if (!parse(&address, url))
        return NULL;
    const char *host = address.host + (*address.host == '[');
    return cor_format("%.*s", (int)strcspn(host, "]"), host);
}

static char *service_host_new(struct cor_key service)
{
    return cor_format("%s.%s.svc", service.name, service.ns);
}

static struct cor_key called_service(const json_t *client_config)
{
    return (struct cor_key){cor_get_str_or(client_config, "", "service", "namespace"),
                            cor_get_str_or(client_config, "", "service", "name")};
}

char *cor_webhook_client_config_secret_name_new(const struct cor_webhook_client_config *site)
{
    return cor_format("%s-tls", site->service.name);
}

json_t *cor_webhook_client_config_hosts_new(const struct cor_webhook_client_config *site)
{
    json_t *hosts = cor_array_new();
    cor_auto_free char *host = url_host_new(site->url) ?: service_host_new(site->service);
    cor_push(hosts, cor_str_new(host));
    if (!site->url) {
        cor_auto_free char *full = cor_format("%s.cluster.local", host);
        cor_push(hosts, cor_str_new(full));
    }
    return hosts;
}

char *cor_called_host_new(const json_t *client_config)
{
    if (cor_has(client_config, "service"))
        return service_host_new(called_service(client_config));
    return url_host_new(cor_get_str(client_config, "url"));
}

bool cor_webhook_client_config_is_called_by(const struct cor_webhook_client_config *site,
                                            const json_t *client_config)
{
    if (!site->url) {
        struct cor_key called = called_service(client_config);
        return cor_str_equal(called.ns, site->service.ns) &&
               cor_str_equal(called.name, site->service.name);
    }
    cor_auto_address ours = {0};
    cor_auto_address called = {0};
    return parse(&ours, site->url) && parse(&called, cor_get_str(client_config, "url")) &&
           strcasecmp(ours.host, called.host) == 0 && cor_str_equal(ours.port, called.port);
}
