#include "resources/rollouts.h"

#include "meta/values.h"

const struct column rollout_stage_columns[] = {
    {"STAGE", .key = "name"},
    {"STATUS", .key = "status"},
    {"DONE", .key = "healthy", .out_of = "targets"},
    {"CHANGING", .key = "changing"},
    {"WAITING", .key = "waiting"},
    {"FAILED", .key = "failed"},
    {"UNREACHABLE", .key = "unreachable"},
    {0},
};

void column_rollout(struct cor_buf *cell, const json_t *record, const char *key)
{
    const char *phase = meta_get_nonempty(record, key, "phase");
    const char *stage = meta_get_nonempty(record, key, "stage");
    cor_buf_add_str(cell, phase ?: "");
    if (phase && stage)
        cor_buf_printf(cell, "(%s)", stage);
}

static const struct column rollout_fields[] = {
    {"  Policy", .key = "policy"},
    {"  Paused", .key = "paused"},
    {"  Phase", .key = "phase"},
    {"  Message", .key = "message"},
    {"  Awaited approval", .key = "approval"},
    {0},
};

void rollout_write_sections(struct cor_buf *out, const json_t *record)
{
    const json_t *rollout = cor_get(record, "rollout");
    if (!meta_get_nonempty(rollout, "policy") && !meta_get_nonempty(rollout, "phase") &&
        !cor_get_bool(rollout, false, "paused"))
        return;
    cor_buf_add_str(out, "Rollout:\n");
    table_write_fields(out, rollout_fields, rollout);
    table_write_section(out, "Stages", rollout_stage_columns, cor_get(rollout, "stages"));
}
