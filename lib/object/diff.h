/* The fields in which two objects differ, one by one. */
#ifndef COR_OBJECT_DIFF_H
#define COR_OBJECT_DIFF_H

#include <coracle/json.h>

/*
 * `path` is such as "spec.containers[0].image" or "metadata.labels[example.com/tier]". Clusters
 * store these paths, so their form must not change. A value that is absent is NULL.
 */
typedef void cor_diff_fn(void *arg, const char *path, const json_t *from, const json_t *to);

/*
 * Calls `visit` for each innermost field that differs. Elements of lists are paired by position. A
 * null counts as absent, so with NULL for `from` this visits every field of `to`.
 */
void cor_diff_visit(const json_t *from, const json_t *to, cor_diff_fn *visit, void *arg);

/* The paths of the first few fields that differ, each after `prefix`, as a phrase for a message. */
char *cor_diff_names_new(const json_t *from, const json_t *to, const char *prefix);

typedef bool cor_diff_test_fn(void *arg, const char *path, const json_t *from, const json_t *to);

/* A copy of `to`, in which each differing field that `is_undone` accepts is as in `from`. */
json_t *cor_diff_undone_new(const json_t *from, const json_t *to, cor_diff_test_fn *is_undone,
                            void *arg);

#endif
