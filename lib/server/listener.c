#include "server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cor_listen_address_is_off(const char *address)
{
    return !*address || cor_str_equal(address, "0");
}

static bool is_port(const char *text)
{
    return *text && !text[strspn(text, "0123456789")] && strtoul(text, NULL, 10) <= UINT16_MAX;
}

/* Cuts `text` in two. An IPv6 host loses its brackets. */
static bool split(char *text, const char **host, const char **port, struct cor_error *err)
{
    char *colon = strrchr(text, ':');
    if (!colon)
        return cor_fail(err, COR_E_INVALID, "it has no port, as ':8080' has");
    *colon = '\0';
    *host = text;
    *port = colon + 1;

    if (*text == '[' && colon[-1] == ']') {
        colon[-1] = '\0';
        ++*host;
    } else if (strpbrk(text, ":[]")) {
        return cor_fail(err, COR_E_INVALID, "it must be HOST:PORT, or for IPv6 as in '[::1]:8080'");
    }
    return is_port(*port) ||
           cor_fail(err, COR_E_INVALID, "the port must be a number from 0 to 65535");
}

/* -1, with errno set, on failure. */
static int open_socket(const struct addrinfo *at)
{
    int listener = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;

    /* A restart must not wait for its predecessor's connections to time out. */
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (at->ai_family == AF_INET6)
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(listener, at->ai_addr, at->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;

    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static const struct addrinfo *preferring(int family, const struct addrinfo *found)
{
    for (const struct addrinfo *each = found; each; each = each->ai_next) {
        if (each->ai_family == family)
            return each;
    }
    return found;
}

static int listen_at(const char *host, const char *port, struct cor_error *err)
{
    struct addrinfo hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found;
    int status = getaddrinfo(*host ? host : NULL, port, &hints, &found);
    if (status != 0) {
        cor_fail(err, COR_E_IO, "%s", gai_strerror(status));
        return -1;
    }

    /* IPv6's wildcard covers IPv4 too, but a kernel may be built or booted without IPv6. */
    int listener = open_socket(preferring(*host ? AF_INET : AF_INET6, found));
    if (listener < 0 && errno == EAFNOSUPPORT)
        listener = open_socket(preferring(AF_INET, found));
    if (listener < 0)
        cor_fail(err, COR_E_IO, "%s", strerror(errno));
    freeaddrinfo(found);
    return listener;
}

bool cor_listen_address_check(const char *address, struct cor_error *err)
{
    cor_auto_free char *text = cor_str_copy(address);
    const char *host;
    const char *port;
    return split(text, &host, &port, err) || cor_wrap(err, "'%s' is not an address", address);
}

int cor_listen(const char *address, struct cor_error *err)
{
    cor_auto_free char *text = cor_str_copy(address);
    const char *host = "";
    const char *port = "";
    int listener = split(text, &host, &port, err) ? listen_at(host, port, err) : -1;
    if (listener < 0)
        cor_wrap(err, "cannot listen on '%s'", address);
    return listener;
}

char *cor_listener_address_new(int listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t len = sizeof bound;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&bound, &len);
    getnameinfo((struct sockaddr *)&bound, len, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return cor_format(bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}
