/* The syntaxes of an AppService's strings. */
#ifndef API_CORACLE_SYNTAX_H
#define API_CORACLE_SYNTAX_H

#include "meta/schema.h"

extern const struct syntax syntax_absolute_path;
extern const struct syntax syntax_data_key;
extern const struct syntax syntax_dns_label;
extern const struct syntax syntax_dns_subdomain;
extern const struct syntax syntax_env_name;
extern const struct syntax syntax_host;
extern const struct syntax syntax_identifier;
extern const struct syntax syntax_ip;
extern const struct syntax syntax_label_value;
extern const struct syntax syntax_quantity;
extern const struct syntax syntax_service_name;
extern const struct syntax syntax_timestamp;

#endif
