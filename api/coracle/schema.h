/* The AppService's fields, as manifests/crds/appservices.yaml has them. */
#ifndef API_CORACLE_SCHEMA_H
#define API_CORACLE_SCHEMA_H

#include "meta/schema.h"

enum {
    /* The longest label made from an alias ends in "ServiceStateful", and may have 63 bytes. */
    APP_SERVICE_MAX_ALIAS_LEN = 48
};

extern const struct schema app_service_schema;

extern const struct syntax syntax_dns_label;
extern const struct syntax syntax_dns_subdomain;

#endif
