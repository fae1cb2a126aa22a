/*
 * A pool of jansson's small blocks. No other file knows about it.
 *
 * A reconcile builds thousands of JSON values, frees them all, and waits for I/O. glibc's malloc
 * keeps only seven blocks of each size at hand. It merges the others, and the next reconcile splits
 * them again, from memory that has left the processor's caches. In the converge benchmark of
 * docs/reference/performance.md, that costs a quarter more CPU than this pool does.
 *
 * Every block is malloc's own, so it does not matter which thread frees it, or with which function.
 */
#include "base/heap.h"

#include <coracle/memory.h>

#include <jansson.h>
#include <malloc.h>
#include <stdlib.h>

/* glibc's blocks hold 24 bytes, 40, 56 and so on. Each of these sizes is a class. */
enum {
    SMALLEST_BYTES = 24,
    STEP_BYTES = 16,
    CLASS_COUNT = 16,
    POOL_LIMIT_BYTES = 512 * 1024,
};

struct block {
    struct block *next;
};

/*
 * Only the thread that called cor_heap_pool_json() has room. The others pool nothing, and so leak
 * nothing when they end.
 */
static _Thread_local size_t room_bytes;
static _Thread_local struct block *pool[CLASS_COUNT];

static size_t class_of(size_t size)
{
    return size <= SMALLEST_BYTES ? 0 : (size - SMALLEST_BYTES - 1) / STEP_BYTES + 1;
}

static size_t size_of(size_t size_class)
{
    return SMALLEST_BYTES + size_class * STEP_BYTES;
}

static void *pool_alloc(size_t size)
{
    size_t size_class = class_of(size);
    struct block *block = size_class < CLASS_COUNT ? pool[size_class] : NULL;
    if (!block)
        return cor_resize(NULL, size, 1);

    pool[size_class] = block->next;
    __builtin_prefetch(block->next);
    room_bytes += size_of(size_class);
    return block;
}

static void pool_free(void *memory)
{
    size_t size = malloc_usable_size(memory);
    size_t size_class = class_of(size);
    if (size_class >= CLASS_COUNT || size != size_of(size_class) || size > room_bytes) {
        free(memory);
        return;
    }
    struct block *block = memory;
    block->next = pool[size_class];
    pool[size_class] = block;
    room_bytes -= size;
}

/*
 * AddressSanitizer and valgrind replace malloc, and must see each free() to find a double free or a
 * use after one. Their blocks are exactly as large as was asked, which is how we tell.
 */
static bool is_glibc_malloc(void)
{
    cor_auto_free void *probe = cor_alloc(1);
    return malloc_usable_size(probe) == SMALLEST_BYTES;
}

void cor_heap_pool_json(void)
{
    if (!is_glibc_malloc())
        return;
    room_bytes = POOL_LIMIT_BYTES;
    json_set_alloc_funcs(pool_alloc, pool_free);
}

void cor_heap_trim(void)
{
    for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
        while (pool[size_class])
            free(pool_alloc(size_of(size_class)));
    }
    malloc_trim(0);
}
