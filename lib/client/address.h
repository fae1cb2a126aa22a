/* The parts of a URL that decide where a connection goes. */
#ifndef COR_CLIENT_ADDRESS_H
#define COR_CLIENT_ADDRESS_H

#include <coracle/error.h>

/* No part is NULL after parsing. */
struct cor_address {
    char *scheme;     /* in lower case */
    char *login;      /* "user:password@" as it was encoded, or "" */
    char *host;       /* an IPv6 address is in brackets */
    char *port;       /* the scheme's own, if the URL has none */
    char *authority;  /* the host, and the port if the URL has one */
    char *path;       /* without a final slash */
    char *exact_path; /* with it, if the URL has one; at least "/" */
    char *query;      /* as it was encoded, without the "?" */
};

#define cor_auto_address __attribute__((cleanup(cor_address_release))) struct cor_address

/*
 * Fills a zeroed `address`, taking `scheme` if `text` has none. An error does not quote the text,
 * which may hold a password.
 */
bool cor_address_parse(struct cor_address *address, const char *text, const char *scheme,
                       struct cor_error *err);
void cor_address_release(struct cor_address *address);

bool cor_address_is_loopback(const struct cor_address *address);

/* An IP address. One of version 4 is held in its IPv6-mapped form. */
struct cor_ip {
    uint8_t bytes[16];
};

/* Whether `text` is an IP address, with or without brackets. */
bool cor_ip_parse(struct cor_ip *ip, const char *text);

/* Whether `ip` is in `range`, such as "10.0.0.0/8" or "fd00::/8". False if that is malformed. */
bool cor_ip_is_in(const struct cor_ip *ip, const char *range);

#endif
