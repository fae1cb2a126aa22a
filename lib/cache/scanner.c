#include "cache/scanner.h"

#include "base/text.h"

#include <string.h>

enum {
    ENVELOPE_LIMIT = 1 << 20,
    RETAINED_LIMIT = 32 << 10, /* a larger buffer is freed after its item */
};

void cor_scanner_release(struct cor_scanner *scanner)
{
    cor_buf_release(&scanner->partial);
    cor_buf_release(&scanner->envelope);
    *scanner = (struct cor_scanner){0};
}

static bool hold(struct cor_scanner *scanner, const char *at, const char *end,
                 struct cor_error *err)
{
    return cor_buf_add_within(&scanner->partial, at, (size_t)(end - at), COR_SCANNER_LIMIT) ||
           cor_fail(err, COR_E_INVALID, "an object is over %d MiB", COR_SCANNER_LIMIT >> 20);
}

/* An item can span several reads. This joins its last piece to those before, and passes it on. */
static bool deliver(struct cor_scanner *scanner, const char *at, const char *end,
                    cor_scanned_fn *on_text, void *arg, struct cor_error *err)
{
    struct cor_buf *partial = &scanner->partial;
    if (partial->len == 0 && end - at <= COR_SCANNER_LIMIT)
        return on_text(arg, (struct cor_span){at, (size_t)(end - at)}, err);

    bool is_taken = hold(scanner, at, end, err) &&
                    on_text(arg, (struct cor_span){partial->data, partial->len}, err);
    if (partial->capacity > RETAINED_LIMIT)
        cor_buf_release(partial);
    cor_buf_truncate(partial, 0);
    return is_taken;
}

/* A list's only array at the top level is `items`, wherever among its members that stands. */
static bool take_envelope_byte(struct cor_scanner *scanner, const char *at, struct cor_error *err)
{
    struct cor_nesting *outside = &scanner->outside;
    if (outside->depth == 0 && !strchr("{ \t\r\n", *at))
        return cor_fail(err, COR_E_INVALID, "the reply is not a JSON list");
    if (!cor_buf_add_within(&scanner->envelope, at, 1, ENVELOPE_LIMIT))
        return cor_fail(err, COR_E_INVALID, "a list has over 1 MiB outside its items");

    scanner->is_in_items = *at == '[' && outside->depth == 1 && !outside->in_string;
    cor_nesting_scan(outside, at, at + 1);
    return true;
}

bool cor_scan_list(struct cor_scanner *scanner, const char *data, size_t len,
                   cor_scanned_fn *on_item, void *arg, struct cor_error *err)
{
    for (const char *at = data, *end = data + len; at < end;) {
        if (scanner->is_in_items && (scanner->item.depth > 0 || *at == '{')) {
            const char *after = cor_nesting_scan(&scanner->item, at, end);
            if (!after)
                return hold(scanner, at, end, err);
            if (!deliver(scanner, at, after, on_item, arg, err))
                return false;
            at = after;
        } else if (!scanner->is_in_items || *at == ']') {
            if (!take_envelope_byte(scanner, at++, err))
                return false;
        } else if (!strchr(", \t\r\n", *at++)) {
            return cor_fail(err, COR_E_INVALID, "a list has an item that is not an object");
        }
    }
    return true;
}

struct cor_span cor_scanned_envelope(const struct cor_scanner *scanner)
{
    return cor_span_of(scanner->envelope.data, scanner->envelope.len);
}

struct cor_span cor_scanned_metadata(const struct cor_scanner *scanner)
{
    struct cor_span list = cor_scanned_envelope(scanner);
    bool has_items = cor_span_get(list, "items").data != NULL;
    return has_items ? cor_span_get(list, "metadata") : (struct cor_span){0};
}

bool cor_scan_lines(struct cor_scanner *scanner, const char *data, size_t len,
                    cor_scanned_fn *on_line, void *arg, struct cor_error *err)
{
    for (const char *at = data, *end = data + len; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (!newline)
            return hold(scanner, at, end, err);
        bool is_blank = newline == at && scanner->partial.len == 0;
        if (!is_blank && !deliver(scanner, at, newline, on_line, arg, err))
            return false;
        at = newline + 1;
    }
    return true;
}
