/* Stubs: templates that only name an object, until the agent of its cluster reports the rest. */
#ifndef COR_CONTROLLERS_DEPLOYABLE_DISCOVERY_H
#define COR_CONTROLLERS_DEPLOYABLE_DISCOVERY_H

#include "deployable/pass.h"

/* Whether the discovery annotation of an hdpl or a wrapper is `state`. */
bool dpl_discovery_is(const json_t *object, const char *state);

/* Makes a new `wrapper` a question to the agent, rather than something for it to apply. */
bool dpl_ask_for_discovery(const struct dpl_pass *pass, json_t *wrapper, struct cor_error *err);

/*
 * Takes the next step for a `wrapper` that the agent has filled in. The first such payload
 * becomes the hdpl's template of `type`; a later pass makes each an ordinary wrapper of `payload`,
 * that template.
 */
bool dpl_plan_completion(struct dpl_pass *pass, const char *type, const json_t *wrapper,
                         const json_t *payload, struct cor_error *err);

#endif
