/* The outside, for a trial or `render`: a transport that gives scripted replies. */
#ifndef COR_FAKE_OUTSIDE_H
#define COR_FAKE_OUTSIDE_H

#include "base/loop.h"
#include "client/transport.h"

#include <coracle/trial.h>

struct cor_fake_outside;

/* Borrows both. Each write is added to `writes`, as cor_trial_writes() shows it. */
struct cor_fake_outside *cor_fake_outside_new(struct cor_loop *loop, struct cor_buf *writes);

/* Every transfer must be done or cancelled. */
void cor_fake_outside_free(struct cor_fake_outside *outside);

struct cor_transport *cor_fake_outside_transport(struct cor_fake_outside *outside);

/* See cor_trial_reply(). */
void cor_fake_outside_script(struct cor_fake_outside *outside, const char *request,
                             struct cor_trial_reply reply);

/* Fails if a request has come, since the last call, that has no reply or lacks its header. */
bool cor_fake_outside_check(struct cor_fake_outside *outside, struct cor_error *err);

#endif
