/* What only the runtime does with the heap; coracle/memory.h has the rest. */
#ifndef COR_BASE_HEAP_H
#define COR_BASE_HEAP_H

/* Returns unused memory to the system. By itself, malloc returns only the top of the heap. */
void cor_heap_trim(void);

#endif
