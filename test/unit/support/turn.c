#include "support/turn.h"

static void stop_loop(void *loop)
{
    cor_loop_stop(loop);
}

void turn_briefly(struct cor_loop *loop)
{
    struct cor_timer timer;
    cor_timer_init(&timer, loop, stop_loop, loop);
    cor_timer_start(&timer, 1);
    cor_loop_run(loop);
}
