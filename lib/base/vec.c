#include "base/vec.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void cor_vec_release(struct cor_vec *vec)
{
    free(vec->items);
    *vec = (struct cor_vec){0};
}

void cor_vec_push(struct cor_vec *vec, const void *item)
{
    assert(item);
    if (vec->len == vec->capacity) {
        vec->capacity = vec->capacity ? 2 * vec->capacity : 4;
        vec->items = cor_resize(vec->items, vec->capacity, sizeof(void *));
    }
    vec->items[vec->len++] = (void *)item;
}

static size_t position(const struct cor_vec *vec, const void *item)
{
    size_t i = 0;
    while (i < vec->len && vec->items[i] != item)
        i++;
    return i;
}

void cor_vec_remove(struct cor_vec *vec, const void *item)
{
    size_t i = position(vec, item);
    if (i == vec->len)
        return;
    vec->len--;
    memmove(vec->items + i, vec->items + i + 1, (vec->len - i) * sizeof(void *));
}

bool cor_vec_has(const struct cor_vec *vec, const void *item)
{
    return position(vec, item) < vec->len;
}

static int compare_slots(const void *a, const void *b, void *compare)
{
    return (*(int (**)(const void *, const void *))compare)(*(void *const *)a, *(void *const *)b);
}

void cor_vec_sort(struct cor_vec *vec, int (*compare)(const void *a, const void *b))
{
    if (vec->len > 1)
        qsort_r(vec->items, vec->len, sizeof(void *), compare_slots, &compare);
}
