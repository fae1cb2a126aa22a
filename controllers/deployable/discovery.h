/* Stubs: templates that only name an object, until the agent of its cluster reports the rest. */
#ifndef CONTROLLERS_DEPLOYABLE_DISCOVERY_H
#define CONTROLLERS_DEPLOYABLE_DISCOVERY_H

#include "deployable/pass.h"

/* Whether `template`, the hdpl's of that `type`, is a stub. A stub is never deployed. */
bool dpl_is_stub(const struct dpl_pass *pass, const char *type, const json_t *template);

/* Whether a new wrapper for the target is to ask for the object. */
bool dpl_awaits_discovery(const struct dpl_pass *pass, const struct dpl_placed *placed);

/* Whether a wrapper is such a question, or an agent's answer to one. */
bool dpl_is_in_discovery(const json_t *wrapper);

/* Whether it is an answer. Its payload is then the agent's word, and has yet to be checked. */
bool dpl_is_answer(const json_t *wrapper);

/* Makes a new `wrapper` a question to the agent, rather than something for it to apply. */
bool dpl_ask_for_discovery(const struct dpl_pass *pass, json_t *wrapper, struct cor_error *err);

/*
 * Takes the next step for a target that has a wrapper. The first answer becomes the hdpl's
 * template, and a later pass makes each wrapper an ordinary one of `payload`, that template.
 */
bool dpl_plan_discovery(struct dpl_pass *pass, struct dpl_placed *placed, const json_t *payload,
                        struct cor_error *err);

/* For a stub: takes an answer from any cluster, even one that is no longer a target. */
bool dpl_plan_any_answer(struct dpl_pass *pass, struct dpl_placed *placed, struct cor_error *err);

/* Notes that the target has failed, because nobody there can fill in its stub. */
void dpl_note_undiscovered(struct dpl_placed *placed);

#endif
