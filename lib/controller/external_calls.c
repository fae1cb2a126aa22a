/* The executor's calls to the outside. */
#include "controller/task.h"

#include "base/log.h"

static void call_outside(struct cor_task *task, const struct cor_external_request *external,
                         void (*on_done)(void *arg, const struct cor_response *response))
{
    struct cor_executor *executor = task->executor;
    struct cor_request request = cor_external_request_for_client(external);
    request.is_write = task->step != NULL;
    request.on_done = on_done;
    request.arg = task;
    task->call = cor_client_send(executor->context->external_client, &request);
    if (executor->external_calls++ == 0) {
        executor->context->external_waits->count++;
        cor_timer_hasten(executor->context->external_waits->ready, 0);
    }
}

static void end_outside_call(struct cor_task *task)
{
    task->call = NULL;
    if (--task->executor->external_calls == 0)
        task->executor->context->external_waits->count--;
}

static void end_external_read(const struct cor_task *task, const struct cor_response *response)
{
    cor_external_read_end(task->external_read, response,
                          cor_loop_now_ms(task->executor->context->loop));
}

static void on_external_read(void *task, const struct cor_response *response)
{
    end_outside_call(task);
    end_external_read(task, response);
    cor_task_go_on(task);
}

void cor_task_start_external_read(struct cor_task *task)
{
    if (task->executor->context->external_client)
        call_outside(task, task->external_read->request, on_external_read);
    else
        end_external_read(task, NULL);
}

static void succeed_outside(struct cor_task *task)
{
    const struct cor_executor *executor = task->executor;
    const struct cor_controller_context *context = executor->context;
    const struct cor_step *step = task->step;
    cor_log_info("sent", "controller", context->controller->name, "key", executor->key, "method",
                 step->external.request->method, "url", step->external.request->endpoint.url, "why",
                 step->why);
    if (context->observer)
        context->observer->on_write(context->observer, context->controller, executor->key, step);
    cor_task_start_next_step(task);
}

/*
 * A write to the API server that gets no answer fails quietly. One to the outside does not, since
 * users need to see in the status that their device is down.
 */
static void on_external_write(void *arg, const struct cor_response *response)
{
    struct cor_task *task = arg;
    struct cor_step *step = task->step;
    const struct cor_external_request *request = step->external.request;
    end_outside_call(task);
    step->outcome.http_status = response->status;
    step->external.may_land = cor_response_may_land(response);

    struct cor_error err;
    if (cor_external_response_check(request, response, &err)) {
        step->outcome.reply = cor_json_parse(response->body, response->body_len, &err);
        succeed_outside(task);
    } else if (err.code == COR_E_NOT_FOUND && cor_str_equal(request->method, "DELETE")) {
        succeed_outside(task);
    } else {
        cor_step_fail(step, &err, true);
    }
    cor_task_go_on(task);
}

void cor_task_start_external_write(struct cor_task *task)
{
    task->step->external.is_sent = task->executor->context->sends_external_writes;
    if (task->step->external.is_sent)
        call_outside(task, task->step->external.request, on_external_write);
    else
        succeed_outside(task);
}
