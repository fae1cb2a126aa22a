#include "abridge.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "openyurt/yurtappset.h"

#include <inttypes.h>

#define LEFT_OUT "(not shown)"

/* Gives each stage one line, and drops the hash of the policy. `state` may be NULL. */
static void abridge_state(json_t *state)
{
    if (!cor_as_object(state))
        return;
    json_auto_t *lines = cor_array_new();
    cor_each (stage, cor_get(state, "stages")) {
        cor_auto_free char *line =
            cor_format("%s (%" PRId64 " of %" PRId64 " done, %" PRId64 " changing)",
                       cor_get_str_or(stage, "", "name"), cor_get_int(stage, 0, "healthy"),
                       cor_get_int(stage, 0, "targets"), cor_get_int(stage, 0, "changing"));
        cor_push(lines, cor_str_new(line));
    }
    cor_put(state, cor_len(lines) > 0 ? cor_take(&lines) : NULL, "stages");
    cor_unset(state, "policy");
}

static void abridge_deployable(json_t *hdpl)
{
    abridge_state(cor_edit(hdpl, "status", HYB_ROLLOUT));
    cor_each_edit (revision, cor_edit(hdpl, "status", HYB_HISTORY)) {
        if (cor_has(revision, "spec"))
            cor_set_str(revision, LEFT_OUT, "spec");
    }
}

/* The state becomes a mapping, so that the diff shows only the members that change. */
static void abridge_checkpoint(json_t *checkpoint)
{
    json_t *state = meta_parse_mapping_new(cor_annotation(checkpoint, YURT_ROLLOUT_STATE));
    abridge_state(state);
    cor_put(checkpoint, state, "metadata", "annotations", YURT_ROLLOUT_STATE);
    if (cor_has(checkpoint, "data", "spec"))
        cor_set_str(checkpoint, LEFT_OUT, "data", "spec");
}

void abridge_rollout(json_t *object)
{
    if (cor_is_kind(object, &kind_hybrid_deployable))
        abridge_deployable(object);
    else if (cor_is_kind(object, &cor_kind_controller_revision) &&
             cor_annotation(object, YURT_ROLLOUT_STATE))
        abridge_checkpoint(object);
}
