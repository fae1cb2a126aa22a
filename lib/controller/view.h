/* The runtime's side of a view. */
#ifndef COR_CONTROLLER_VIEW_H
#define COR_CONTROLLER_VIEW_H

#include "controller/live_reads.h"
#include "controller/read_set.h"

/*
 * It borrows its arguments, and must not be kept across a turn of the loop. Without `reads`, as in
 * a map function, nothing can be read whole.
 */
struct cor_view *cor_view_new(const struct cor_sources *sources, struct cor_live_reads *reads,
                              int64_t now);

/* The `reads` that cor_view_new() was given. */
struct cor_live_reads *cor_view_reads(const struct cor_view *view);

/* Has each look-up from now on added to `lookups`, which is borrowed. */
void cor_view_record_lookups(struct cor_view *view, struct cor_lookups *lookups);

/*
 * If a field check is on (see field_check.h), has it cover what the view lends from now on. The
 * name is borrowed.
 */
void cor_view_check_fields(struct cor_view *view, const char *controller);

/* Has the field check cover `object`, which the controller gets as an argument. It may be NULL. */
void cor_view_track(const struct cor_view *view, const struct cor_source *source,
                    const json_t *object);

/* `outcomes` holds struct cor_outcome, and is borrowed. */
void cor_view_show_outcomes(struct cor_view *view, const struct cor_vec *outcomes);

/*
 * Records a fault: the controller has broken its declaration or the rules of a function. Only the
 * first fault is kept.
 */
void cor_view_fault(const struct cor_view *view, const char *format, ...) COR_PRINTF(2, 3);

/* Has `json`, which it consumes and returns, freed with the view. */
json_t *cor_view_lend(const struct cor_view *view, json_t *json);

/* What was recorded, or NULL. A plan made from such a view must be discarded. */
const char *cor_view_first_fault(const struct cor_view *view);

/* A list of the objects that look-ups have found to be cor_is_unreadable(); NULL if none. */
const json_t *cor_view_unreadable(const struct cor_view *view);

/* Whether a function of coracle/dynamic.h has failed with COR_E_PENDING. */
bool cor_view_awaits_kind(const struct cor_view *view);

/* The source of `kind`, in whatever state; or NULL. */
const struct cor_source *cor_view_source_for(const struct cor_view *view,
                                             const struct cor_kind *kind);

/* The source of an object's kind, if it is declared with `access` and synced; else a fault. */
const struct cor_source *cor_view_source_of(const struct cor_view *view, const json_t *object,
                                            unsigned access);

/* Whether `object` came whole from the server, rather than pruned from the cache. */
bool cor_view_is_whole(const struct cor_view *view, const struct cor_source *source,
                       const json_t *object);

#endif
