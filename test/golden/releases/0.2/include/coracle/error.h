/*
 * Errors as values.
 *
 * A call that can fail returns false or NULL and fills a struct cor_error, which needs no
 * release. The code decides what happens next; the message is for people. Messages are lower
 * case, quote their subject and have no full stop.
 *
 * Every function of the library accepts NULL for `err`, and then fails without saying why. The
 * `err` that the runtime passes to a controller is never NULL.
 */
#ifndef CORACLE_ERROR_H
#define CORACLE_ERROR_H

#include <coracle/memory.h>

enum cor_code {
    COR_OK,
    COR_E_INVALID,               /* the input is wrong, and a retry cannot help */
    COR_E_NOT_OURS,              /* somebody else's object is in the way */
    COR_E_NOT_FOUND,             /* no such object or collection */
    COR_E_ALREADY_EXISTS,        /* a create found its name taken */
    COR_E_CONFLICT,              /* the object changed, or was replaced, since it was read */
    COR_E_EXPIRED,               /* the server cannot go on from that resource version */
    COR_E_UNAUTHORIZED,          /* the credential was refused */
    COR_E_FORBIDDEN,             /* permission, quota or admission said no */
    COR_E_NAMESPACE_TERMINATING, /* nothing can be created in that namespace any more */
    COR_E_REJECTED,              /* the server refused the request for its content */
    COR_E_THROTTLED,             /* the server asks for a pause */
    COR_E_UNAVAILABLE,           /* no definite answer: a write may or may not have happened */
    COR_E_PENDING,               /* the answer needs a round trip that has been asked for */
    COR_E_IO,                    /* a local file or stream failed */
    COR_E_BUG,                   /* a controller broke its own declaration */
};

enum {
    COR_ERROR_SIZE = 1024
};

struct cor_error {
    enum cor_code code;
    const char *reason;           /* NULL unless cor_blame() gave one */
    char message[COR_ERROR_SIZE]; /* valid UTF-8; a longer text is cut and ends in "..." */
};

/* Fills `err` anew and returns false. The arguments may point into err->message. */
bool cor_fail(struct cor_error *err, enum cor_code code, const char *format, ...) COR_PRINTF(3, 4);

/* Puts what was being attempted, and ": ", before the message. Returns false. */
bool cor_wrap(struct cor_error *err, const char *format, ...) COR_PRINTF(2, 3);

/*
 * Adds a word for a status or an Event, such as "NameConflict". It must be static. Returns false.
 */
bool cor_blame(struct cor_error *err, const char *reason);

#endif
