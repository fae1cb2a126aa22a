/* The flags that the hybrid controllers share, and the kind list. */
#ifndef CONTROLLERS_SHARED_HYBRID_SETTINGS_H
#define CONTROLLERS_SHARED_HYBRID_SETTINGS_H

#include <coracle/controller.h>

#define HYB_FLAG_KINDS "--hybrid-kinds"
#define HYB_FLAG_TRUSTED "--hybrid-trusted-namespaces"
#define HYB_FLAG_WRAPPER "--hybrid-wrapper"

/* For cor_controller.flags. */
extern const struct cor_flag *const hyb_flags[];

/*
 * Checks the flags, and declares each kind of the kind list as an optional watch that is otherwise
 * like `model`. Its `fields` must lie under `metadata`; the lists that it points to must be static.
 * A controller that calls this declares no further kinds but those of kinds.h.
 */
bool hyb_configure(struct cor_setup *setup, const struct cor_watch *model, struct cor_error *err);

/* The kind list, served or not; NULL past its end. The kinds of kinds.h are never on it. */
const struct cor_kind *hyb_listed_kind_at(const struct cor_view *view, size_t index);

/* The listed kind of an object or a reference, or NULL. */
const struct cor_kind *hyb_listed_kind_of(const struct cor_view *view, const json_t *object);

bool hyb_is_trusted(const struct cor_view *view, const char *ns);

/* The trusted namespaces, as the keys of a mapping. "*" stands for all. */
json_t *hyb_trusted_new(const struct cor_view *view);

#endif
