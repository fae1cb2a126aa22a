/*
 * Allocation and ownership.
 *
 * Running out of memory aborts the process, so no allocation needs a check. A function whose name
 * ends in _new or _copy returns an owned value, which belongs in a cleanup variable:
 *
 *     cor_auto_free char *name = cor_format("%s-%d", prefix, n);
 *     cor_auto(cor_selector) selector = cor_selector_new(spec, err);
 *
 * Every _free function accepts NULL.
 */
#ifndef CORACLE_MEMORY_H
#define CORACLE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COR_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define COR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Ends each struct that a program fills in. Later releases take new members from it, and zero will
 * mean what happens today. So name the members that you initialise.
 */
#define COR_RESERVED(words) const void *reserved[words]

/* A NULL-terminated list of strings that lives as long as the enclosing block or file. */
#define COR_STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Zeroed memory, released with free(). */
void *cor_alloc(size_t size) __attribute__((malloc, returns_nonnull));

/* Resizes `memory` to `count` elements of `size` bytes. New bytes are not zeroed. */
void *cor_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Owned strings, released with free(). The copy of NULL is NULL. */
char *cor_str_copy(const char *text);
char *cor_format(const char *format, ...) COR_PRINTF(1, 2) __attribute__((returns_nonnull));

/* String equality in which NULL equals only NULL. */
bool cor_str_equal(const char *a, const char *b);

/* Whether `text` is in the NULL-terminated `list`. */
bool cor_is_among(const char *text, const char *const *list);

/* Moves a pointer out of a cleanup variable, leaving NULL behind. */
#define cor_take(variable)                                                                         \
    ({                                                                                             \
        __auto_type cor_taken = *(variable);                                                       \
        *(variable) = NULL;                                                                        \
        cor_taken;                                                                                 \
    })

void cor_free_at(void *variable);
#define cor_auto_free __attribute__((cleanup(cor_free_at)))

/* Lets `cor_auto(type) x = ...` declare a `struct type *` that type_free() releases. */
#define COR_DEFINE_CLEANUP(type)                                                                   \
    __attribute__((unused)) static inline void type##_free_at(struct type **variable)              \
    {                                                                                              \
        type##_free(*variable);                                                                    \
    }
#define cor_auto(type) __attribute__((cleanup(type##_free_at))) struct type *

#endif
