#include "webhook/validator.h"

#include "base/log.h"
#include "controller/view.h"

static bool is_exempt(const struct cor_validator *validator, const char *ns)
{
    return cor_is_among(ns, COR_STRINGS("kube-system", "kube-public", "kube-node-lease")) ||
           cor_str_equal(ns, validator->own_ns) ||
           (*ns && validator->namespaces && !cor_is_among(ns, validator->namespaces));
}

static struct cor_verdict *blind_verdict_new(const struct cor_webhook *webhook)
{
    struct cor_verdict *verdict = cor_verdict_new();
    cor_verdict_warn(verdict, webhook->blind_warning);
    return verdict;
}

struct cor_verdict *cor_validator_verdict_new(const struct cor_validator *validator,
                                              struct cor_admission_review *envelope)
{
    const struct cor_webhook *webhook = validator->controller->webhook;
    if (is_exempt(validator, cor_admission_review_namespace(envelope)))
        return cor_verdict_new();

    cor_auto(cor_view) view = cor_manager_view_new(validator->manager, validator->controller);
    if (!view)
        return blind_verdict_new(webhook);

    struct cor_review review = cor_admission_review_open(envelope);
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    webhook->judge(view, &review, verdict);
    if (cor_view_first_fault(view)) {
        cor_log_warn("cannot judge; allowing", "controller", validator->controller->name, "error",
                     cor_view_first_fault(view));
        return blind_verdict_new(webhook);
    }
    return cor_take(&verdict);
}
