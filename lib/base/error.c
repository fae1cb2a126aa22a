#include "base/text.h"

#include <string.h>

static void set_message(struct cor_error *err, const struct cor_buf *text)
{
    static const char ellipsis[] = "...";
    cor_auto_buf valid = {0};
    cor_buf_add_utf8(&valid, cor_buf_str(text), text->len);
    if (valid.len >= sizeof err->message) {
        cor_buf_truncate(&valid,
                         cor_utf8_prefix(valid.data, sizeof err->message - sizeof ellipsis));
        cor_buf_add_str(&valid, ellipsis);
    }
    memcpy(err->message, valid.data, valid.len + 1);
}

bool cor_fail(struct cor_error *err, enum cor_code code, const char *format, ...)
{
    if (!err)
        return false;
    cor_auto_buf text = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&text, format, args);
    va_end(args);

    err->code = code;
    err->reason = NULL;
    set_message(err, &text);
    return false;
}

bool cor_wrap(struct cor_error *err, const char *format, ...)
{
    if (!err)
        return false;
    cor_auto_buf text = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&text, format, args);
    va_end(args);

    cor_buf_printf(&text, ": %s", err->message);
    set_message(err, &text);
    return false;
}

bool cor_blame(struct cor_error *err, const char *reason)
{
    if (err)
        err->reason = reason;
    return false;
}
