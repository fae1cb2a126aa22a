#include "shared/fields.h"

#include <coracle/timestamp.h>

int64_t time_or(const char *text, int64_t fallback)
{
    int64_t seconds;
    return cor_timestamp_parse(text, &seconds) ? seconds : fallback;
}

int64_t creation_time_or(const json_t *object, int64_t fallback)
{
    return time_or(cor_get_str(object, "metadata", "creationTimestamp"), fallback);
}

bool has_all_members(const json_t *have, const json_t *want)
{
    cor_each_member (key, value, want) {
        if (!cor_equal(value, cor_get(have, key)))
            return false;
    }
    return true;
}

char *encoded_new(const json_t *json)
{
    struct cor_buf text = {0};
    cor_json_write(&text, json);
    return cor_buf_take(&text);
}

size_t encoded_size(const json_t *json)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, json);
    return text.len;
}

void set_json_annotation(json_t *object, const char *key, const json_t *json)
{
    cor_auto_free char *text = json ? encoded_new(json) : NULL;
    cor_set_annotation(object, key, text);
}
