/* The syntax of Kubernetes names. Each test is false for NULL. */
#ifndef CORACLE_NAMES_H
#define CORACLE_NAMES_H

#include <stdbool.h>

/* At most 63 of [a-z0-9-], starting and ending with a letter or digit. */
bool cor_is_dns_label(const char *text);

/* At most 253 bytes: parts of that form, but of any length, joined by dots. */
bool cor_is_dns_subdomain(const char *text);

/* A non-empty label value, optionally after a DNS subdomain and a slash. */
bool cor_is_label_key(const char *text);

/* Empty, or at most 63 of [A-Za-z0-9_.-], starting and ending with a letter or digit. */
bool cor_is_label_value(const char *text);

#endif
