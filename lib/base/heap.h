/* Tuning of the heap, for the daemon. Nothing else depends on it. */
#ifndef COR_BASE_HEAP_H
#define COR_BASE_HEAP_H

/*
 * From now on, the small blocks that jansson frees on this thread are kept for its next trees. Only
 * the thread that runs until the process ends may call it.
 */
void cor_heap_pool_json(void);

/* Gives the memory that is not in use back to the system. */
void cor_heap_trim(void);

#endif
