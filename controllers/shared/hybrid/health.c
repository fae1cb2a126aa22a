#include "shared/hybrid/health.h"

#include "hybrid/keys.h"
#include "hybrid/reasons.h"
#include "shared/hybrid/applications.h"

struct health health_of_target(const json_t *entry)
{
    const char *cause =
        cor_get_str(entry, "message") ?: cor_get_str_or(entry, "it is not deployed yet", "reason");
    if (cor_is(entry, HYB_DEPLOYED, "phase"))
        return (struct health){.state = HEALTH_HEALTHY};
    if (cor_is(entry, HYB_FAILED, "phase"))
        return health_make(HEALTH_FAILED, "%s", cause);
    if (cor_is(entry, HYB_CLUSTER_UNREACHABLE, "reason"))
        return health_make(HEALTH_UNKNOWN, "%s", cause);
    return health_make(HEALTH_PROGRESSING, "%s", cause);
}

/* Its cause starts with the target's key. */
static struct health worst_target(const json_t *hdpl)
{
    struct health worst = health_of_target(NULL);
    bool has_target = false;
    cor_each_member (key, entry, cor_get(hdpl, "status", HYB_TARGETS)) {
        if (cor_is(entry, HYB_NO_TEMPLATE, "reason"))
            continue;
        struct health health = health_of_target(entry);
        if (health.state != HEALTH_HEALTHY)
            health = health_make(health.state, "%s: %s", key, health.cause);
        if (!has_target || health.state > worst.state)
            worst = health;
        has_target = true;
    }
    return worst;
}

/* The conditions say the same as the entries, but in more words than a summary has room for. */
struct health health_of_deployable(const json_t *hdpl)
{
    struct health worst = worst_target(hdpl);
    bool has_conditions = cor_condition_of(hdpl, "Ready") != NULL;
    struct health whole = health_of(hdpl, (struct health_evidence){0});
    if (cor_is_deleting(hdpl) || !health_is_observed(hdpl))
        return whole;
    if (!has_conditions)
        return worst;

    bool has_entries = cor_len(cor_get(hdpl, "status", HYB_TARGETS)) > 0;
    return has_entries && worst.state >= whole.state ? worst : whole;
}

struct health health_of_member(const json_t *hdpl, const char *rule)
{
    if (rule && !hyb_is_placed_by(hdpl, rule))
        return health_make(HEALTH_PROGRESSING, "it is not yet placed by rule '%s'", rule);
    return health_of_deployable(hdpl);
}
