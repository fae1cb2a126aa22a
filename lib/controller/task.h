/* What executor.c shares with external_calls.c, which makes its calls to the outside. */
#ifndef COR_CONTROLLER_TASK_H
#define COR_CONTROLLER_TASK_H

#include "controller/executor.h"

/*
 * One read, or one group of steps, which are sent one after another. A task with neither is a
 * barrier.
 */
struct cor_task {
    struct cor_link link;
    struct cor_executor *executor;
    struct cor_live_read *read;
    struct cor_external_read *external_read;
    struct cor_step *step;
    struct cor_call *call;
};

/* Call after handling each reply. If the task has sent no further request, it ends and is freed. */
void cor_task_go_on(struct cor_task *task);

/* Marks the task's step as done, and starts the next of its group. */
void cor_task_start_next_step(struct cor_task *task);

/*
 * If the command makes no such calls, as `plan` makes no writes, these end the read or step at
 * once.
 */
void cor_task_start_external_read(struct cor_task *task);
void cor_task_start_external_write(struct cor_task *task);

#endif
