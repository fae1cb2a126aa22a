#include "fake/secrets.h"

#include <coracle/kinds.h>

#include <string.h>

void cor_fake_fold_string_data(json_t *object)
{
    if (!cor_is_kind(object, &cor_kind_secret))
        return;
    cor_each_member (key, value, cor_get(object, "stringData")) {
        const char *text = cor_as_str(value) ?: "";
        cor_auto_buf base64 = {0};
        cor_buf_add_base64(&base64, text, strlen(text));
        cor_set_str(object, cor_buf_str(&base64), "data", key);
    }
    cor_unset(object, "stringData");
}
