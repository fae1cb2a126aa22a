/*
 * HTTP to one API server, or to the outside: the seam between the library and the world. libcurl is
 * behind it in the daemon, and the fake API server is behind it offline and in tests.
 */
#ifndef COR_CLIENT_TRANSPORT_H
#define COR_CLIENT_TRANSPORT_H

#include <coracle/json.h>

enum {
    COR_SILENCE_LIMIT_S = 25,
    COR_DEFAULT_TIMEOUT_MS = 65000,
};

/*
 * What to ask for, to see whether the server is there. A busy server's priority and fairness can
 * queue other paths, /version among them, for 15 s. This one is exempt.
 */
#define COR_PROBE_PATH "/livez"

/* An `accept` that asks for a kind of meta.k8s.io in place of the object, if the server can. */
#define COR_ACCEPT_AS(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1,application/json"

/* Borrowed until the callback returns. */
struct cor_response {
    int status; /* 0 if no status line arrived */

    /*
     * From a transport: COR_E_UNAVAILABLE if the exchange broke off, also after a status line, and
     * otherwise COR_OK. The client adds the meaning of a status other than 2xx.
     */
    struct cor_error error;

    const char *body; /* never NULL, and NUL-terminated; empty if it was streamed */
    size_t body_len;
    uint64_t retry_after_ms;  /* 0 if the header is absent or unusable */
    const char *etag;         /* or NULL */
    bool has_audit_id;        /* a header that the API server puts on every response */
    bool has_new_credentials; /* after a 401: a resend would carry other ones */
    const json_t *warnings;   /* the texts of the server's Warning headers; or NULL */

    /*
     * The server speaks HTTP/1, where nothing shows whether a quiet request's connection lives. So
     * a watch is given up after COR_SILENCE_LIMIT_S without a byte.
     */
    bool limits_silence;

    bool is_unsent; /* it is certain that none of the request has left */
};

/* Everything that a request points to must stay valid until it is done or cancelled. */
struct cor_request {
    const char *method;
    const char *target;        /* path and query, already encoded */
    const char *accept;        /* NULL for plain JSON */
    const char *if_none_match; /* or NULL */
    const char *content_type;  /* of the body, if there is one */
    const char *body;
    size_t body_len;

    bool is_watch;       /* long-lived, and silence is normal */
    bool is_urgent;      /* it travels on a connection of its own, and waits for no other */
    uint64_t timeout_ms; /* for the whole exchange; 0 for the default */

    /*
     * The server passes it on, as to a kubelet. So neither silence nor a refusal says anything
     * about our connection or our credentials. Such requests have a connection to themselves.
     */
    bool is_proxied;

    /*
     * If set, is asked after a wait for credentials and as each piece of the body leaves. False
     * ends the exchange as broken off.
     */
    bool (*may_send)(void *arg);

    /*
     * If set, gets the body of a 2xx response piece by piece, where otherwise it is collected.
     * Returning false ends the exchange as broken off. It must not start or cancel a request.
     */
    bool (*on_data)(void *arg, const char *data, size_t len);

    /* Called once, from the loop, unless it is cancelled. May start and cancel other requests. */
    void (*on_done)(void *arg, const struct cor_response *response);
    void *arg;

    bool is_for_object; /* it reads or writes one object: see client/reply.h */

    const char *field_manager; /* for cor_operation_send(); NULL for the program's name */

    /* For a request to the outside: where it goes, in place of `target`. See external/dialer.h. */
    const struct cor_external_request *external;
    bool is_write; /* counts as a write even if it is a GET */
};

/* Whether the reply is streamed and comes to an end, as that of a list does. */
static inline bool cor_request_is_list(const struct cor_request *request)
{
    return request->on_data && !request->is_watch;
}

struct cor_transfer;

struct cor_transport {
    /* Copies the struct and calls nothing back before it returns. Valid until `on_done` starts. */
    struct cor_transfer *(*start)(struct cor_transport *transport,
                                  const struct cor_request *request);
    void (*cancel)(struct cor_transport *transport, struct cor_transfer *transfer);
};

#endif
