/*
 * What the records and tables of Applications, assemblers, Deployables and clusters have in common.
 * Health is read from the stored status, and never from wrappers, which a tenant may not list. So a
 * tenant sees the same as an administrator. api/hybrid/kinds.h explains "hdpl" and "wrapper".
 */
#ifndef CMD_RESOURCES_HYBRID_H
#define CMD_RESOURCES_HYBRID_H

#include "resource_type.h"

#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "meta/values.h"
#include "shared/hybrid/hybrid.h"

#define SUSPEND_FIELD ANNOTATION_FIELD(COR_SUSPEND_ANNOTATION)

/* Of a template it keeps only the kind and names, so no Secret's data is ever in view. */
extern const struct cor_watch hybrid_optional_hdpls;

/* The start of a record: its name, "suspended", and empty "warnings" and "claims_left_behind". */
json_t *hybrid_record_new(const json_t *object);

/* Sets "health", and the cause under `cause_key`. */
void hybrid_set_health(json_t *record, const struct cor_health *health, const char *cause_key);

/* Sets "healthy_THINGS" and "total_THINGS", from the "health" of each record in the list THINGS. */
void hybrid_count(json_t *record, const char *things);

void hybrid_warn(json_t *record, const char *reason, const char *message);

/* Whether an entry of an hdpl's status is for a target that the hdpl has no template for. */
bool hybrid_is_skipped(const json_t *entry);

/* As health_of_target(), but an entry from before an edit or a deletion is not healthy. */
struct cor_health hybrid_target_health(const json_t *hdpl, const json_t *entry);

/* What its template is of, as "Deployment/web"; "" if there is none. Owned. */
char *hybrid_object_new(const json_t *hdpl);

/* A record with "name", "reason", "health" and "cause" for each target. */
json_t *hybrid_targets_new(const json_t *hdpl);

/* Adds to the "warnings" and "claims_left_behind" of `record`. */
void hybrid_add_notes(json_t *record, const json_t *hdpl);

/* Adds those two as sections. */
void hybrid_write_notes(struct cor_buf *out, const json_t *record);

/* A target of an hdpl in `ns` as people call it: "east", "(hub)", or else its key. Borrowed. */
const char *hybrid_place_name(const char *target, const char *ns);

/* A `write` for a list of targets, or of their keys. */
void column_places(struct cor_buf *cell, const json_t *record, const char *key);

#endif
