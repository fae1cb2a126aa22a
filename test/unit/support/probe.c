#include "support/probe.h"

#include "support/test.h"

const struct cor_kind probe_kind = COR_KIND("test.io", "v1", "Probe", "probes", .has_status = true);

const struct cor_key probe_a = {"default", "a"};

int probe_reconciles;

static struct cor_http_request request_in(const json_t *call)
{
    struct cor_http_request request = {
        .url = cor_get_str(call, "url"),
        .query = cor_get(call, "query"),
        .headers = cor_get(call, "headers"),
        .certificate_authority = cor_get_str(call, "authority"),
        .timeout_ms = cor_get_int(call, 0, "timeout"),
        .max_age_ms = cor_get_int(call, 0, "maxAge"),
    };
    cor_each (segment, cor_get(call, "path"))
        request.path.items[request.path.len++] = cor_as_str(segment);
    return request;
}

static void plan_write(const json_t *call, struct cor_plan *plan)
{
    const char *method = cor_get_str(call, "method");
    if (cor_has(call, "text"))
        cor_plan_http_send_text(plan, method, request_in(call), cor_get_str(call, "text"), "asked");
    else
        cor_plan_http_send(plan, method, request_in(call), cor_get(call, "body"), "asked");
}

static void plan_create(const struct cor_view *view, const json_t *probe, const char *name,
                        struct cor_plan *plan)
{
    if (!name || cor_view_has(view, &cor_kind_config_map, (struct cor_key){"default", name}))
        return;
    json_auto_t *want = cor_child_new(probe, &cor_kind_config_map, name);
    cor_plan_create(plan, want, "asked");
}

static bool reconcile(const struct cor_view *view, const json_t *probe, struct cor_plan *plan,
                      struct cor_error *err)
{
    probe_reconciles++;
    json_t *status = cor_plan_status(plan);
    cor_set_str(status, cor_view_message(view), "message");
    const json_t *get = cor_get(probe, "spec", "get");
    if (get) {
        json_t *got = cor_has(get, "asText")
                          ? cor_str_new(cor_view_http_get_text(view, request_in(get), err))
                          : cor_copy(cor_view_http_get(view, request_in(get), err));
        cor_put(status, got, "got");
        if (!got || cor_is(got, "done"))
            return got || cor_has(get, "mayFail");
    }
    plan_create(view, probe, cor_get_str(probe, "spec", "createFirst"), plan);
    cor_each (call, cor_get(probe, "spec", "send"))
        plan_write(call, plan);
    plan_create(view, probe, cor_get_str(probe, "spec", "create"), plan);
    if (cor_has(probe, "spec", "again"))
        cor_plan_again(plan);
    return true;
}

static void report(const struct cor_view *view, const json_t *probe, struct cor_plan *plan)
{
    cor_each_outcome (outcome, view) {
        cor_set(cor_plan_status(plan), outcome->reply, "reply");
        cor_set_int(cor_plan_status(plan), outcome->code, "code");
    }
    struct cor_error err;
    const json_t *late = cor_get(probe, "spec", "getInReport");
    if (late && !cor_view_http_get(view, request_in(late), &err))
        cor_set_int(cor_plan_status(plan), err.code, "code");
}

static bool listen_to_nothing(struct cor_channel *channel, struct cor_error *err)
{
    (void)channel, (void)err;
    ck_abort_msg("a trial must start no thread");
}

const struct cor_controller probe_controller = {
    .name = "probe",
    .primary = COR_FOR(&probe_kind, "spec"),
    .watches = COR_WATCHES(
        &(const struct cor_watch){&cor_kind_config_map, "ours", .access = COR_READ | COR_CREATE}),
    .reconcile_object = reconcile,
    .report = report,
    .listen = listen_to_nothing,
};

struct cor_trial *probe_trial_new(void)
{
    probe_reconciles = 0;
    return cor_trial_new(&probe_controller, NULL, NULL);
}

void probe_reply(struct cor_trial *trial, const char *request, int status, const char *body)
{
    cor_trial_reply(trial, request, (struct cor_trial_reply){status, body});
}

const json_t *probe_status(const struct cor_trial *trial, const char *member)
{
    return cor_get(cor_trial_get(trial, &probe_kind, probe_a), "status", member);
}
