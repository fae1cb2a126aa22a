/* What executor.c shares with external_calls.c, which makes its calls to the outside. */
#ifndef COR_CONTROLLER_TASK_H
#define COR_CONTROLLER_TASK_H

#include "controller/executor.h"

/*
 * One read, or one group of steps: a line of requests, each waiting for the one before. With
 * none, it is a barrier.
 */
struct cor_task {
    struct cor_link link;
    struct cor_executor *executor;
    struct cor_live_read *read;
    struct cor_external_read *external_read;
    struct cor_step *step;
    struct cor_call *call;
};

/* Each reply ends here: a task that has no further request under way is over, and is freed. */
void cor_task_go_on(struct cor_task *task);

/* Marks the task's step as done, and starts the next of its group. */
void cor_task_start_next_step(struct cor_task *task);

/* These leave the task without a call if the command makes none of that sort. */
void cor_task_start_external_read(struct cor_task *task);
void cor_task_start_external_write(struct cor_task *task);

#endif
