/* Listening sockets, at addresses written as Go programs take them. */
#ifndef COR_SERVER_LISTENER_H
#define COR_SERVER_LISTENER_H

#include <coracle/error.h>

/* Whether `address` is "0" or "", which ask for no socket. */
bool cor_listen_address_is_off(const char *address);

/* Whether cor_listen() would find `address` well formed. */
bool cor_listen_address_check(const char *address, struct cor_error *err);

/*
 * A non-blocking socket that listens at "127.0.0.1:8080", "[::1]:8080", "localhost:8080" or, for
 * every interface and both families, ":8080". Port 0 picks a free one. A name is resolved before
 * this returns, and its IPv4 address is preferred.
 *
 * -1 with COR_E_INVALID if `address` is malformed, and with COR_E_IO if it cannot be had.
 */
int cor_listen(const char *address, struct cor_error *err);

/* Where `listener` is bound, in the same form, with the port that it got. Owned. */
char *cor_listener_address_new(int listener);

#endif
