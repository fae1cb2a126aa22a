/* A trial's record of the writes that reach the fake API server, and those that it refuses. */
#ifndef COR_FAKE_WRITE_LOG_H
#define COR_FAKE_WRITE_LOG_H

#include "base/vec.h"
#include "fake/apiserver.h"

#include <coracle/buf.h>

/* Zero it to initialise it. */
struct cor_write_log {
    struct cor_buf writes; /* as cor_trial_writes() gives them */
    struct cor_buf events; /* as cor_trial_events() does */
    struct cor_vec refusals;
};

void cor_write_log_release(struct cor_write_log *log);

/* For cor_fake_server_on_write(), with the log as `arg`. */
int cor_write_log_admit(void *arg, const struct cor_fake_server_write *write, const char **message);

/* See cor_trial_fail_write(). */
bool cor_write_log_refuse(struct cor_write_log *log, const char *write, int http_status,
                          size_t times, struct cor_error *err);

#endif
