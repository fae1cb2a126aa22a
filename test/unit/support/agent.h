/* What a cluster's agent would report in a wrapper, for the `agent` step of a case. */
#ifndef TEST_SUPPORT_AGENT_H
#define TEST_SUPPORT_AGENT_H

#include <coracle/json.h>

/*
 * Reports the present payload as applied, with the members of `script.feedback` as its feedback.
 * With `script.error` it is refused instead, and with `script.missing` it is not in the cluster.
 */
void agent_report(json_t *wrapper, const json_t *script);

#endif
