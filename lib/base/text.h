/* Strings and files, beyond what controllers need. */
#ifndef COR_BASE_TEXT_H
#define COR_BASE_TEXT_H

#include <coracle/buf.h>
#include <coracle/error.h>

#include <stdarg.h>

void cor_buf_vprintf(struct cor_buf *buf, const char *format, va_list args) COR_PRINTF(2, 0);

/*
 * To add many small pieces quickly: reserve room for at most `extra` bytes, write them at the
 * position returned, and commit them up to `end`.
 */
char *cor_buf_reserve(struct cor_buf *buf, size_t extra);
void cor_buf_commit(struct cor_buf *buf, char *end);

/*
 * Adds `data`, unless the buffer would then be longer than `limit`: it then adds nothing and
 * returns false. Use it for every buffer that outside input can make grow.
 */
bool cor_buf_add_within(struct cor_buf *buf, const char *data, size_t len, size_t limit);

/* Adds `text` with each byte that is not part of valid UTF-8 replaced by U+FFFD. */
void cor_buf_add_utf8(struct cor_buf *buf, const char *text, size_t len);

/* Adds `text` so that it stays on one line and cannot steer a terminal: "\n", "\x1b". */
void cor_buf_add_printable(struct cor_buf *buf, const char *text);

/* Adds `text` as a JSON string, escaped as the API server does. `text` is valid UTF-8. */
void cor_buf_add_json_string(struct cor_buf *buf, const char *text, size_t len);

/* Adds `text` with every byte but letters, digits and "-._~" written as "%2F". */
void cor_buf_add_percent_encoded(struct cor_buf *buf, const char *text);

/* Removes the white space at both ends. */
void cor_buf_trim(struct cor_buf *buf);

/* Whether `byte` is one of those that follow the first byte of a UTF-8 character. */
static inline bool cor_utf8_is_continuation(int byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The length of the longest prefix of UTF-8 `text` that has at most `limit` bytes. */
size_t cor_utf8_prefix(const char *text, size_t limit);

/* Whether there is a line break, a NUL or another control character among `len` bytes. */
bool cor_has_control(const char *text, size_t len);

/* Whether there is PEM in `text`, as it is or at the start of some base64. */
bool cor_has_pem(const char *text);

bool cor_starts_with(const char *text, const char *prefix);
bool cor_ends_with(const char *text, const char *suffix);

/* An environment variable, or NULL if it is unset or empty. */
const char *cor_env(const char *name);

/* Adds a whole file, or standard input if `path` is NULL. A missing file is COR_E_NOT_FOUND. */
bool cor_buf_add_file(struct cor_buf *buf, const char *path, size_t limit, struct cor_error *err);

/*
 * Fails if `path` is anything but a regular file, such as a FIFO or a terminal, which can keep its
 * reader waiting for ever. Call it before reading a file on the loop. A missing file passes.
 */
bool cor_file_check_regular(const char *path, struct cor_error *err);

#endif
