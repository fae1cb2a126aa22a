/* The cert watcher, for a certificate that comes from files. It reads them again every 10 s. */
#ifndef COR_WEBHOOK_CERT_WATCHER_H
#define COR_WEBHOOK_CERT_WATCHER_H

#include "base/loop.h"

#include <coracle/error.h>

struct cor_read_counts {
    uint64_t reads;
    uint64_t failures; /* among them */
};

/* What it points to is borrowed for the watcher's life. */
struct cor_cert_watcher_options {
    struct cor_loop *loop;
    const char *cert_file;
    const char *key_file;

    /* Gets the files' content whenever that differs from the last for which it returned true. */
    bool (*take)(void *arg, const char *chain, const char *key, struct cor_error *err);
    void *arg;

    struct cor_read_counts *counts; /* which it adds to */
};

struct cor_cert_watcher;

/* Fails unless a first pair is taken at once. Later failures are logged. */
struct cor_cert_watcher *cor_cert_watcher_new(const struct cor_cert_watcher_options *options,
                                              struct cor_error *err);
void cor_cert_watcher_free(struct cor_cert_watcher *watcher);
COR_DEFINE_CLEANUP(cor_cert_watcher)

#endif
