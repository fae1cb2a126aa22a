/* For tests that wait for real I/O. */
#ifndef TEST_SUPPORT_TURN_H
#define TEST_SUPPORT_TURN_H

#include "base/loop.h"

/* Runs a real loop for a millisecond. */
void turn_briefly(struct cor_loop *loop);

#endif
