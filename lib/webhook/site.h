/* Where the API server finds a webhook, and the names that follow from that. */
#ifndef COR_WEBHOOK_SITE_H
#define COR_WEBHOOK_SITE_H

#include <coracle/object.h>

/* Its strings are borrowed. */
struct cor_site {
    struct cor_key service; /* always set: it also names the Secret */
    const char *url; /* "host:port" or "[::1]:port", called instead of the Service; or NULL */
};

/* The Secret that holds its certificate: "SERVICE-tls", so that two Services never share one. */
char *cor_site_secret_name_new(const struct cor_site *site);

/* The names or the address that its certificate is for. The API server checks the first. */
json_t *cor_site_hosts_new(const struct cor_site *site);

/* The host that the API server checks when it follows a webhook's `clientConfig`, or NULL. */
char *cor_called_host_new(const json_t *client_config);

/* Whether a webhook's `clientConfig` leads to the site. */
bool cor_site_is_called_by(const struct cor_site *site, const json_t *client_config);

#endif
