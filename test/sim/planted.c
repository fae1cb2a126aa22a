#include "planted.h"

#include "agent/internal.h"
#include "controller/reconcile.h"
#include "shared/rollout/engine.h"

enum bug planted_bug;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function

WRAP(cor_cluster_learn);
WRAP(cor_cluster_learn_gone);
WRAP(cor_step_new);
WRAP(cor_read_set_find_readers);
WRAP(cor_shared_informer_state);
WRAP(agent_has_written);
WRAP(agent_plan_wait);
WRAP(rollout_advance);

void __wrap_cor_cluster_learn(struct cor_cluster *cluster, const struct cor_kind *kind,
                              struct cor_span object)
{
    if (planted_bug != NO_WRITE_OVERLAY)
        __real_cor_cluster_learn(cluster, kind, object);
}

void __wrap_cor_cluster_learn_gone(struct cor_cluster *cluster, const struct cor_kind *kind,
                                   const char *key, const char *uid, const char *version)
{
    if (planted_bug != NO_WRITE_OVERLAY)
        __real_cor_cluster_learn_gone(cluster, kind, key, uid, version);
}

struct cor_step *__wrap_cor_step_new(enum cor_verb verb, const struct cor_source *source,
                                     const json_t *object, const json_t *body, const char *why)
{
    bool drops_body = planted_bug == NO_DELETE_PRECONDITION && verb == COR_VERB_DELETE;
    return __real_cor_step_new(verb, source, object, drops_body ? NULL : body, why);
}

enum cor_kind_state __wrap_cor_shared_informer_state(const struct cor_shared_informer *informer)
{
    enum cor_kind_state state = __real_cor_shared_informer_state(informer);
    bool pretends =
        planted_bug == UNSYNCED_IS_EMPTY && cor_shared_informer_served(informer) == COR_SERVED_YES;
    return pretends ? COR_KIND_SYNCED : state;
}

void __wrap_cor_read_set_find_readers(const struct cor_read_set *set,
                                      const struct cor_source *source,
                                      const struct cor_entry *before, const struct cor_entry *after,
                                      struct cor_vec *keys)
{
    if (planted_bug != MISSED_WAKE_UP || before)
        __real_cor_read_set_find_readers(set, source, before, after, keys);
}

bool __wrap_agent_has_written(const json_t *live)
{
    return planted_bug == FOREIGN_IS_OURS || __real_agent_has_written(live);
}

bool __wrap_agent_plan_wait(const struct cor_view *view, struct cor_plan *plan, const char *text,
                            int64_t delay_s)
{
    bool hurries = planted_bug == NO_GRACE && delay_s == AGENT_GRACE_S;
    return !hurries && __real_agent_plan_wait(view, plan, text, delay_s);
}

void __wrap_rollout_advance(const struct rollout_input *in, struct rollout_target *targets,
                            size_t len, struct rollout_output *out)
{
    json_auto_t *state = cor_copy(in->state);
    if (planted_bug == FORGOTTEN_SLOTS && in->version && !cor_is(state, in->version, "version"))
        cor_unset(state, ROLLOUT_TARGETS);
    if (planted_bug == FORGOTTEN_HALT && !cor_has(state, "rolledBack"))
        cor_unset(state, "halted");

    struct rollout_input altered = *in;
    altered.state = state;
    __real_rollout_advance(&altered, targets, len, out);

    if (planted_bug == UNBROKEN_SOAK && out->phase == ROLLOUT_PROGRESSING &&
        cor_equal(cor_get(state, "stage"), cor_get(out->state, "stage")) &&
        cor_equal(cor_get(state, "version"), cor_get(out->state, "version")))
        cor_set(out->state, cor_get(state, "healthySince"), "healthySince");
    if (planted_bug == ENDLESS_SOAK && out->phase == ROLLOUT_SOAKING)
        out->wake_at = 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */
