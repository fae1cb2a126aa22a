/* The runtime on the rig, under a small controller: a Note keeps `spec.count` Pages. */
#ifndef TEST_SUPPORT_NOTES_H
#define TEST_SUPPORT_NOTES_H

#include "controller/manager.h"
#include "support/rig.h"
#include "support/test.h"

extern const struct cor_kind note_kind;
extern const struct cor_kind page_kind;
extern const struct cor_kind font_kind; /* optional, and not served at first */
extern const struct cor_index orphans;  /* of Pages */

/* What the controller does with a Note. It is keep_pages() at first. */
typedef void rule_fn(const struct cor_view *view, const json_t *note, struct cor_plan *plan);
extern rule_fn *rule;
rule_fn keep_pages;

extern struct cor_manager *manager;
extern int reconciles;
extern struct cor_buf writes; /* "create Page, status Note", refused ones included */
extern int refusal;           /* the HTTP status for writes to Pages, or 0 */

void set_up_notes(void);
void tear_down_notes(void);

/* Sets `server` up as set_up_notes() does, after a test has replaced it. */
void serve_notes(void);

/* Fills in the controllers. */
void restart_with(struct cor_manager_options options);

/* Stores an object in namespace "n". Both texts are members, with ' for ". */
void put(const char *kind, const char *metadata, const char *spec);
void put_note(const char *spec);

/* The first stored object of `kind`, or NULL. */
json_t *stored_new(const char *kind);

/* Moves the clock, checks `writes`, and empties it. */
#define assert_writes_within(delay_ms, expected)                                                   \
    do {                                                                                           \
        cor_loop_advance(loop, delay_ms);                                                          \
        ck_assert_str_eq(cor_buf_str(&writes), expected);                                          \
        cor_buf_truncate(&writes, 0);                                                              \
    } while (0)

/* There must be just one. */
void assert_failure(const char *part);
void assert_metric(const char *line);

#endif
