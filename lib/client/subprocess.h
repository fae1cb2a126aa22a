/* A program that runs beside the event loop, for what it prints. */
#ifndef COR_CLIENT_SUBPROCESS_H
#define COR_CLIENT_SUBPROCESS_H

#include "base/loop.h"

#include <coracle/json.h>

struct cor_subprocess;

struct cor_subprocess_options {
    const json_t *argv;      /* a list of strings; a program without a slash is found in our PATH */
    const json_t *variables; /* a mapping of strings, laid over our own environment */
    uint64_t timeout_ms;
    size_t output_limit;

    /* Called once, from the loop. `failure` is NULL if the program exited with 0 within limits. */
    void (*on_done)(void *arg, const struct cor_buf *output, const struct cor_error *failure);
    void *arg;
};

/*
 * Starts it without a shell or a terminal, with an empty stdin and our stderr. Past a limit it is
 * killed, with the processes that it started. A missing program is COR_E_NOT_FOUND. The result is
 * valid until `on_done` starts.
 */
struct cor_subprocess *cor_subprocess_start(struct cor_loop *loop,
                                            const struct cor_subprocess_options *options,
                                            struct cor_error *err);

/* For shutdown: kills it without waiting, and no callback follows. Accepts NULL. */
void cor_subprocess_cancel(struct cor_subprocess *subprocess);

#endif
