/* The two labels and the annotation that tie a child to its hdpl. */
#ifndef CONTROLLERS_SHARED_HYBRID_MARKS_H
#define CONTROLLERS_SHARED_HYBRID_MARKS_H

#include <coracle/view.h>

/* Objects by the key in their hosting annotation, whatever their namespace. */
extern const struct cor_index hyb_index_host;

void hyb_mark(json_t *object, const json_t *hdpl);

/* The key of the hdpl that `object` names, if it has all three marks; else NULL. */
const char *hyb_host_of(const json_t *object);

/* Whether it has all three marks, and they name `hdpl`. */
bool hyb_is_marked_by(const json_t *object, const json_t *hdpl);

/* Whether a cluster's agent made it from a wrapper, by its annotations or its owners. */
bool hyb_is_from_agent(const json_t *object);

#endif
