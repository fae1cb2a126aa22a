/* The AppService's fields, as manifests/crds/appservices.yaml has them. */
#ifndef COR_API_CORACLE_SCHEMA_H
#define COR_API_CORACLE_SCHEMA_H

#include "meta/schema.h"

enum {
    /* The longest label made from an alias ends in "ServiceStateful", and may have 63 bytes. */
    COR_APP_SERVICE_MAX_ALIAS_LEN = 48
};

extern const struct cor_schema cor_app_service_schema;

#endif
