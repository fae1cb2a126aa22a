#include "support/test.h"

#include <coracle/names.h>

#define X9 "xxxxxxxxx"
#define X63 X9 X9 X9 X9 X9 X9 X9
#define X253 X63 X63 X63 X63 "x"

enum {
    LABEL = 1,
    SUBDOMAIN = 2,
    KEY = 4,
    VALUE = 8,
};

static const struct {
    const char *text;
    int forms;
} names[] = {
    {NULL, 0},
    {"", VALUE},
    {"a", LABEL | SUBDOMAIN | KEY | VALUE},
    {"0-a", LABEL | SUBDOMAIN | KEY | VALUE},
    {"a.b", SUBDOMAIN | KEY | VALUE},
    {"a..b", KEY | VALUE},
    {"a.-b", KEY | VALUE},
    {"A_b", KEY | VALUE},
    {"-a", 0},
    {"a-", 0},
    {"a.", 0},
    {"a b", 0},
    {"a\n", 0},
    {"é", 0},
    {"example.com/Name", KEY},
    {"Example.com/name", 0},
    {"/a", 0},
    {"a/", 0},
    {"a/b/c", 0},
    {X63, LABEL | SUBDOMAIN | KEY | VALUE},
    {X63 "x", SUBDOMAIN},
    {X253, SUBDOMAIN},
    {X253 "x", 0},
    {X253 "/" X63, KEY},
    {X253 "x/a", 0},
};

START_TEST(recognises_each_form)
{
    const char *text = names[_i].text;
    ck_assert_int_eq(cor_is_dns_label(text) * LABEL | cor_is_dns_subdomain(text) * SUBDOMAIN |
                         cor_is_label_key(text) * KEY | cor_is_label_value(text) * VALUE,
                     names[_i].forms);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, recognises_each_form, names);
}
