/* The growable buffer, and the encodings and files that are added to one. */
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void reserve(struct cor_buf *buf, size_t extra)
{
    size_t needed = buf->len + extra + 1;
    if (buf->data && needed <= buf->capacity)
        return;
    size_t doubled = buf->capacity ? 2 * buf->capacity : 64;
    buf->capacity = needed > doubled ? needed : doubled;
    buf->data = cor_resize(buf->data, buf->capacity, 1);
}

char *cor_buf_reserve(struct cor_buf *buf, size_t extra)
{
    reserve(buf, extra);
    buf->data[buf->len] = '\0';
    return buf->data + buf->len;
}

void cor_buf_commit(struct cor_buf *buf, char *end)
{
    buf->len = (size_t)(end - buf->data);
    *end = '\0';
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

/* The length of the character at `text`; 0 if it is cut, overlong, a surrogate or out of range. */
static size_t character_len(const unsigned char *text, size_t available)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    size_t len = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    if (cor_utf8_is_continuation(text[0]) || text[0] > 0xf4 || len > available)
        return 0;

    uint32_t point = text[0] & (0x7fU >> len);
    for (size_t i = 1; i < len; i++) {
        if (!cor_utf8_is_continuation(text[i]))
            return 0;
        point = point << 6 | (text[i] & 0x3fU);
    }
    bool is_surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < smallest[len] || point > 0x10ffff || is_surrogate ? 0 : len;
}

void cor_buf_add_utf8(struct cor_buf *buf, const char *text, size_t len)
{
    size_t copied = 0;
    for (size_t i = 0; i < len;) {
        size_t step = character_len((const unsigned char *)text + i, len - i);
        if (step) {
            i += step;
            continue;
        }
        cor_buf_add(buf, text + copied, i - copied);
        cor_buf_add_str(buf, "\xef\xbf\xbd");
        copied = ++i;
    }
    cor_buf_add(buf, text + copied, len - copied);
}

void cor_buf_add_printable(struct cor_buf *buf, const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    for (size_t left = strlen(text); left > 0;) {
        size_t len = character_len(at, left);
        bool is_control = *at < 0x20 || *at == 0x7f || (len == 2 && *at == 0xc2 && at[1] < 0xa0);
        if (len && !is_control) {
            cor_buf_add(buf, (const char *)at, len);
        } else {
            len = 1;
            cor_buf_printf(buf, *at == '\n' ? "\\n" : "\\x%02x", *at);
        }
        at += len;
        left -= len;
    }
}

void cor_buf_add_json_string(struct cor_buf *buf, const char *text, size_t len)
{
    static const bool is_special[256] = {
        [0 ... 0x1f] = true, ['"'] = true, ['\\'] = true, ['<'] = true,
        ['>'] = true,        ['&'] = true, [0xe2] = true,
    };
    static const char short_escapes[256] = {
        ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
        ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't',
    };
    const unsigned char *bytes = (const unsigned char *)text;
    size_t copied = 0;

    cor_buf_add_char(buf, '"');
    for (size_t i = 0; i < len; i++) {
        if (!is_special[bytes[i]])
            continue;
        /* Go escapes U+2028 and U+2029, which end a line in JavaScript. */
        bool is_separator = bytes[i] == 0xe2 && len - i >= 3 && bytes[i + 1] == 0x80 &&
                            (bytes[i + 2] == 0xa8 || bytes[i + 2] == 0xa9);
        if (bytes[i] == 0xe2 && !is_separator)
            continue;

        cor_buf_add(buf, text + copied, i - copied);
        if (is_separator) {
            i += 2;
            cor_buf_add_str(buf, bytes[i] == 0xa8 ? "\\u2028" : "\\u2029");
        } else if (short_escapes[bytes[i]]) {
            cor_buf_add(buf, (char[]){'\\', short_escapes[bytes[i]]}, 2);
        } else {
            cor_buf_printf(buf, "\\u%04x", bytes[i]);
        }
        copied = i + 1;
    }
    cor_buf_add(buf, text + copied, len - copied);
    cor_buf_add_char(buf, '"');
}

void cor_buf_add_percent_encoded(struct cor_buf *buf, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < 0x80 && (isalnum(*c) || strchr("-._~", *c)))
            cor_buf_add_char(buf, (char)*c);
        else
            cor_buf_printf(buf, "%%%02X", *c);
    }
}

void cor_buf_add_base64(struct cor_buf *buf, const char *data, size_t len)
{
    cor_auto_free unsigned char *text = cor_alloc((len + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(text, (const unsigned char *)data, (int)len);
    cor_buf_add_str(buf, (const char *)text);
}

bool cor_buf_add_from_base64(struct cor_buf *buf, const char *text, size_t len)
{
    cor_auto_free unsigned char *bytes = cor_alloc(len);
    int head = 0;
    int tail = 0;
    EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
    EVP_DecodeInit(decoder);

    /* OpenSSL would take a dash for the end of the data. */
    bool ok = !memchr(text, '-', len) &&
              EVP_DecodeUpdate(decoder, bytes, &head, (const unsigned char *)text, (int)len) >= 0 &&
              EVP_DecodeFinal(decoder, bytes + head, &tail) >= 0;
    EVP_ENCODE_CTX_free(decoder);
    if (ok)
        cor_buf_add(buf, (const char *)bytes, (size_t)head + (size_t)tail);
    return ok;
}

void cor_buf_trim(struct cor_buf *buf)
{
    size_t start = 0;
    size_t end = buf->len;
    while (start < end && isspace((unsigned char)buf->data[start]))
        start++;
    while (start < end && isspace((unsigned char)buf->data[end - 1]))
        end--;
    if (start > 0)
        memmove(buf->data, buf->data + start, end - start);
    cor_buf_truncate(buf, end - start);
}

size_t cor_utf8_prefix(const char *text, size_t limit)
{
    size_t len = strnlen(text, limit);
    while (len > 0 && cor_utf8_is_continuation(text[len]))
        len--;
    return len;
}

bool cor_has_control(const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        if (iscntrl((unsigned char)text[i]))
            return true;
    }
    return false;
}

/* The second string is how the first begins in base64. */
bool cor_has_pem(const char *text)
{
    return strstr(text, "-----BEGIN") || strstr(text, "LS0tLS1CRUdJT");
}

bool cor_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool cor_ends_with(const char *text, const char *suffix)
{
    size_t len = strlen(text);
    size_t suffix_len = strlen(suffix);
    return len >= suffix_len && strcmp(text + len - suffix_len, suffix) == 0;
}

const char *cor_env(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool add_stream(struct cor_buf *buf, FILE *stream, size_t limit, struct cor_error *err)
{
    char chunk[16384];
    size_t end = limit < SIZE_MAX - buf->len ? buf->len + limit : SIZE_MAX;
    for (size_t len; (len = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        if (!cor_buf_add_within(buf, chunk, len, end))
            return cor_fail(err, COR_E_INVALID, "larger than the limit of %zu KiB", limit >> 10);
    }
    return !ferror(stream) || cor_fail(err, COR_E_IO, "%s", strerror(errno));
}

bool cor_buf_add_file(struct cor_buf *buf, const char *path, size_t limit, struct cor_error *err)
{
    if (!path)
        return add_stream(buf, stdin, limit, err) || cor_wrap(err, "cannot read standard input");

    FILE *file = fopen(path, "rbe");
    if (!file)
        return cor_fail(err, errno == ENOENT ? COR_E_NOT_FOUND : COR_E_IO, "cannot read '%s': %s",
                        path, strerror(errno));
    bool ok = add_stream(buf, file, limit, err);
    fclose(file);
    return ok || cor_wrap(err, "cannot read '%s'", path);
}

bool cor_file_check_regular(const char *path, struct cor_error *err)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) ||
           cor_fail(err, COR_E_IO, "cannot read '%s' again: it is not a regular file", path);
}
