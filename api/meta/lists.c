#include "meta/lists.h"

#include "meta/values.h"

#include <string.h>

json_t *cor_items_new(const char *text)
{
    json_t *items = cor_object_new();
    while (text && *(text += strspn(text, ", "))) {
        size_t len = strcspn(text, ", ");
        cor_auto_free char *item = cor_format("%.*s", (int)len, text);
        cor_add_key(items, item);
        text += len;
    }
    return items;
}
