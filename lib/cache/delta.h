/*
 * Delta encoding. A text is written as pieces copied from a base text, and the literal bytes
 * between them. Objects of one kind share their keys and many values, so any one is a good base for
 * the others.
 */
#ifndef COR_CACHE_DELTA_H
#define COR_CACHE_DELTA_H

#include "json/span.h"

/* An index of one base, with which its pieces are found quickly. */
struct cor_differ;

/* Borrows `base`, of which the first 64 KiB are used. */
struct cor_differ *cor_differ_new(struct cor_span base);
void cor_differ_free(struct cor_differ *differ);
COR_DEFINE_CLEANUP(cor_differ)

/* Adds the delta of `text`, in linear time. Equal texts give equal deltas. */
void cor_delta_write(struct cor_buf *out, const struct cor_differ *differ, struct cor_span text);

/* Adds the text that `delta` stands for. It must be one that was written for that `base`. */
void cor_delta_expand(struct cor_buf *out, struct cor_span base, struct cor_span delta);

#endif
