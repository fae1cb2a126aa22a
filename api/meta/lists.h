/* Lists in the values of flags. */
#ifndef COR_API_META_LISTS_H
#define COR_API_META_LISTS_H

#include <coracle/json.h>

/* The items between commas or spaces, as the keys of a mapping. `text` may be NULL. */
json_t *cor_items_new(const char *text);

#endif
