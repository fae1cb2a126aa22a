#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(struct cor_buf *buf, size_t extra)
{
    size_t needed = buf->len + extra + 1;
    if (buf->data && needed <= buf->capacity)
        return;
    size_t doubled = buf->capacity ? 2 * buf->capacity : 64;
    buf->capacity = needed > doubled ? needed : doubled;
    buf->data = cor_resize(buf->data, buf->capacity, 1);
}

void cor_buf_release(struct cor_buf *buf)
{
    free(buf->data);
    *buf = (struct cor_buf){0};
}

void cor_buf_truncate(struct cor_buf *buf, size_t len)
{
    if (len < buf->len) {
        buf->len = len;
        buf->data[len] = '\0';
    }
}

void cor_buf_add(struct cor_buf *buf, const char *data, size_t len)
{
    reserve(buf, len);
    if (len)
        memcpy(buf->data + buf->len, data, len);
    buf->len += len;
    buf->data[buf->len] = '\0';
}

void cor_buf_add_str(struct cor_buf *buf, const char *text)
{
    cor_buf_add(buf, text, strlen(text));
}

void cor_buf_add_char(struct cor_buf *buf, char c)
{
    reserve(buf, 1);
    buf->data[buf->len++] = c;
    buf->data[buf->len] = '\0';
}

void cor_buf_vprintf(struct cor_buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    size_t len = (size_t)vsnprintf(buf->data + buf->len, room, format, args);
    if (len >= room) {
        reserve(buf, len);
        vsnprintf(buf->data + buf->len, len + 1, format, again);
    }
    va_end(again);
    buf->len += len;
}

void cor_buf_printf(struct cor_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(buf, format, args);
    va_end(args);
}

void cor_buf_separate(struct cor_buf *buf, const char *separator)
{
    if (buf->len)
        cor_buf_add_str(buf, separator);
}

bool cor_buf_add_within(struct cor_buf *buf, const char *data, size_t len, size_t limit)
{
    if (buf->len + len > limit)
        return false;
    cor_buf_add(buf, data, len);
    return true;
}

const char *cor_buf_str(const struct cor_buf *buf)
{
    return buf->data ? buf->data : "";
}

char *cor_buf_take(struct cor_buf *buf)
{
    char *text = buf->data ? buf->data : cor_str_copy("");
    *buf = (struct cor_buf){0};
    return text;
}
