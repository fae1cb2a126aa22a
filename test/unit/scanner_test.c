#include "cache/scanner.h"
#include "support/test.h"

#include <stdlib.h>

typedef bool scan_fn(struct cor_scanner *, const char *, size_t, cor_scanned_fn *, void *,
                     struct cor_error *);

static bool collect(void *arg, struct cor_span text, struct cor_error *err)
{
    (void)err;
    cor_buf_add(arg, text.data, text.len);
    cor_buf_add_char(arg, '|');
    return true;
}

/* What comes out of `text` in pieces of `size`: the parts, then the metadata or the error. */
static char *scanned_new(scan_fn *scan, const char *text, size_t size)
{
    struct cor_scanner scanner = {0};
    struct cor_buf out = {0};
    struct cor_error err = {0};
    for (size_t at = 0, len = strlen(text); at < len && err.code == COR_OK; at += size)
        scan(&scanner, text + at, len - at < size ? len - at : size, collect, &out, &err);

    struct cor_span metadata = cor_scanned_metadata(&scanner);
    cor_buf_add(&out, metadata.data, metadata.len);
    cor_buf_add_str(&out, err.message);
    cor_scanner_release(&scanner);
    return cor_buf_take(&out);
}

static const struct {
    scan_fn *scan;
    const char *text;
    const char *expected;
} bodies[] = {
    {cor_scan_list, "{'metadata':{'a':1},'items':[{'x':[{}]},{'y':'}]\\\\'}]}\n",
     "{'x':[{}]}|{'y':'}]\\\\'}|{'a':1}"},
    {cor_scan_list, "{'items' : [ {'x':'\\'{'} ,\n {} ],'kind':'[','metadata':{'b':[1]}}",
     "{'x':'\\'{'}|{}|{'b':[1]}"},
    {cor_scan_list, "{'metadata':{},'items':null}", "{}"},
    {cor_scan_list, "{'metadata':{},'items':[{}", "{}|"},
    {cor_scan_list, "{'kind':'Status','metadata':{}}", ""},
    {cor_scan_list, "<html>", "the reply is not a JSON list"},
    {cor_scan_list, "{'items':[1]}", "a list has an item that is not an object"},
    {cor_scan_lines, "{'a':'\xc3\xa9'}\n\n{}\n{'cut", "{'a':'\xc3\xa9'}|{}|"},
};

START_TEST(every_chunking_gives_the_same_parts)
{
    cor_auto_free char *text = quoted_new(bodies[_i].text);
    cor_auto_free char *expected = quoted_new(bodies[_i].expected);
    for (size_t size = 1; size <= strlen(text); size++) {
        cor_auto_free char *scanned = scanned_new(bodies[_i].scan, text, size);
        ck_assert_str_eq(scanned, expected);
    }
}
END_TEST

START_TEST(an_endless_object_is_refused)
{
    cor_auto_free char *text = cor_format("{\"items\":[{%*s", COR_SCANNER_LIMIT + 1, "");
    cor_auto_free char *scanned = scanned_new(_i ? cor_scan_list : cor_scan_lines, text, 1 << 14);
    ck_assert_str_eq(scanned, "an object is over 16 MiB");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, every_chunking_gives_the_same_parts, bodies);
    tcase_add_loop_test(tests, an_endless_object_is_refused, 0, 2);
}
