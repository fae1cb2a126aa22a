/*
 * A growable string. `data` may hold NULs and, once anything was added, has one after `len`.
 *
 *     cor_auto_buf text = {0};
 *     cor_buf_printf(&text, "%d pools", count);
 */
#ifndef CORACLE_BUF_H
#define CORACLE_BUF_H

#include <coracle/memory.h>

struct cor_buf {
    char *data;
    size_t len;
    size_t capacity;
};

#define cor_auto_buf __attribute__((cleanup(cor_buf_release))) struct cor_buf

/* Frees the memory and leaves an empty, usable buffer. */
void cor_buf_release(struct cor_buf *buf);

/* Cuts the content to at most `len` bytes and keeps the memory. */
void cor_buf_truncate(struct cor_buf *buf, size_t len);

void cor_buf_add(struct cor_buf *buf, const char *data, size_t len);
void cor_buf_add_str(struct cor_buf *buf, const char *text);
void cor_buf_add_char(struct cor_buf *buf, char c);
void cor_buf_printf(struct cor_buf *buf, const char *format, ...) COR_PRINTF(2, 3);

/* Adds `data` in base64, as a Secret holds it. */
void cor_buf_add_base64(struct cor_buf *buf, const char *data, size_t len);

/* Adds the bytes that base64 `text` stands for, or returns false. White space is skipped. */
bool cor_buf_add_from_base64(struct cor_buf *buf, const char *text, size_t len);

/* Adds `separator` unless the buffer is empty: call it before each item of a list. */
void cor_buf_separate(struct cor_buf *buf, const char *separator);

/* The content, "" if there is none. Valid until the buffer changes. */
const char *cor_buf_str(const struct cor_buf *buf);

/* Moves the content out as an owned string and leaves the buffer empty. */
char *cor_buf_take(struct cor_buf *buf);

#endif
