/* The syntaxes of an AppService's strings. */
#ifndef COR_API_CORACLE_SYNTAX_H
#define COR_API_CORACLE_SYNTAX_H

#include "meta/schema.h"

extern const struct cor_syntax cor_syntax_absolute_path;
extern const struct cor_syntax cor_syntax_data_key;
extern const struct cor_syntax cor_syntax_dns_label;
extern const struct cor_syntax cor_syntax_dns_subdomain;
extern const struct cor_syntax cor_syntax_env_name;
extern const struct cor_syntax cor_syntax_host;
extern const struct cor_syntax cor_syntax_identifier;
extern const struct cor_syntax cor_syntax_ip;
extern const struct cor_syntax cor_syntax_label_value;
extern const struct cor_syntax cor_syntax_quantity;
extern const struct cor_syntax cor_syntax_service_name;
extern const struct cor_syntax cor_syntax_timestamp;

#endif
