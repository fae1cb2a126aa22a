/* Where the API server finds a webhook, and the names that follow from that. */
#ifndef COR_WEBHOOK_CLIENT_CONFIG_H
#define COR_WEBHOOK_CLIENT_CONFIG_H

#include <coracle/object.h>

/* Its strings are borrowed. */
struct cor_webhook_client_config {
    struct cor_key service; /* always set: it also names the Secret */
    const char *url; /* "host:port" or "[::1]:port", called instead of the Service; or NULL */
};

/* The Secret that holds its certificate: "SERVICE-tls", so that two Services never share one. */
char *cor_webhook_client_config_secret_name_new(const struct cor_webhook_client_config *site);

/* The names or the address that its certificate is for. The API server checks the first. */
json_t *cor_webhook_client_config_hosts_new(const struct cor_webhook_client_config *site);

/* The host that the API server checks when it follows a webhook's `clientConfig`, or NULL. */
char *cor_called_host_new(const json_t *client_config);

/* Whether a webhook's `clientConfig` leads to the site. */
bool cor_webhook_client_config_is_called_by(const struct cor_webhook_client_config *site,
                                            const json_t *client_config);

#endif
