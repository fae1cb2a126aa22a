#include "webhook/judge.h"

#include "base/log.h"
#include "runtime/view.h"

static bool is_exempt(const struct cor_judge *judge, const char *ns)
{
    return cor_is_among(ns, COR_STRINGS("kube-system", "kube-public", "kube-node-lease")) ||
           cor_str_equal(ns, judge->own_ns) ||
           (*ns && judge->namespaces && !cor_is_among(ns, judge->namespaces));
}

static struct cor_verdict *blind_verdict_new(const struct cor_webhook *webhook)
{
    struct cor_verdict *verdict = cor_verdict_new();
    cor_verdict_warn(verdict, webhook->blind_warning);
    return verdict;
}

struct cor_verdict *cor_judge_verdict_new(const struct cor_judge *judge,
                                          struct cor_envelope *envelope)
{
    const struct cor_webhook *webhook = judge->controller->webhook;
    if (is_exempt(judge, cor_envelope_namespace(envelope)))
        return cor_verdict_new();

    cor_auto(cor_view) view = cor_runtime_view_new(judge->runtime, judge->controller);
    if (!view)
        return blind_verdict_new(webhook);

    struct cor_review review = cor_envelope_open(envelope);
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    webhook->judge(view, &review, verdict);
    if (cor_view_first_fault(view)) {
        cor_log_warn("cannot judge; allowing", "controller", judge->controller->name, "error",
                     cor_view_first_fault(view));
        return blind_verdict_new(webhook);
    }
    return cor_take(&verdict);
}
