/* The build stops at whatever crdgen cannot turn into a check. */
#include "support/test.h"

#include "compile_schema.h"

#define PATTERN(text) "{'type':'string','pattern':'" text "'}"
#define RULE(text)                                                                                 \
    "{'type':'string','x-kubernetes-validations':[{'message':'m','rule':'" text "'}]}"
#define Q "\\u0027"
#define EIGHT "abcdefgh"

static const struct {
    const char *schema, *message;
} refused[] = {
    {"{'type':'string','nullable':true}", "field: cannot compile 'nullable'"},
    {"{'type':'number'}", "cannot compile this 'type'"},
    {"{'type':'string','format':'uuid'}", "cannot compile this 'format'"},
    {"{'type':'integer','enum':[1]}", "cannot compile this 'enum'"},
    {"{'type':'integer','minimum':0.5}", "its bounds must be integers"},
    {"{'type':'object','anyOf':[{'required':['a']}]}", "cannot compile this 'anyOf'"},
    {"{'type':'object','additionalProperties':true}", "it must be a mapping"},
    {"{'type':'array','items':{'type':'string','default':''}}", "cannot compile this 'default'"},
    {"{'type':'string','x-kubernetes-validations':[{'rule':'true'}]}", "needs a 'message'"},
    {"{'type':'string','x-kubernetes-validations':[{'optionalOldSelf':true}]}", "optionalOldSelf"},

    {PATTERN("a{2}"), "pattern 'a{2}': cannot compile what starts at '{2}'"},
    {PATTERN("\\\\d"), "starts at '\\d'"},
    {PATTERN("(?i)a"), "starts at '?i)a'"},
    {PATTERN("a+?"), "starts at '?'"},
    {PATTERN("[[:alpha:]]"), "starts at '[:alpha:]]'"},
    {PATTERN("\\u00e9"), "cannot compile what starts at"},
    {PATTERN("(a"), "it ends too soon"},
    {PATTERN("[a-"), "it ends too soon"},
    {PATTERN("a)"), "starts at ')'"},
    {PATTERN("^(^a)"), "it repeats an anchor"},
    {PATTERN("a*"), "it matches any text"},
    {PATTERN(EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT "i"), "more than 64"},

    {RULE("isIP(self)"), "rule 'isIP(self)': cannot compile the function 'isIP'"},
    {RULE("self.lowerAscii() == self"), "the method 'lowerAscii'"},
    {RULE("self == null"), "the name 'null'"},
    {RULE("self.all(a, true) && a"), "the name 'a'"},
    {RULE("self.a__dash__b"), "the escaped name"},
    {RULE("has(self)"), "the argument of 'has'"},
    {RULE("self * 2 > 1"), "starts at '* 2 > 1'"},
    {RULE("self > 1.5"), "starts at '1.5'"},
    {RULE("self > 4294967296"), "starts at '4294967296'"},
    {RULE("self.?a"), "starts at '?a'"},
    {RULE("self.all(a, true, a)"), "starts at ', a)'"},
    {RULE("self.matches(self)"), "starts at 'self)'"},
    {RULE("self.findAll(" Q "a|b" Q ")"), "must have the form [class]+"},
    {RULE("self == " Q "\\\\n" Q), "starts at '\\n"},
    {RULE("self == " Q "a"), "it ends too soon"},
    {RULE("true &&"), "it ends too soon"},
};

START_TEST(what_is_not_known_is_refused)
{
    cor_auto_free char *text =
        cor_format("{'spec':{'versions':[{'served':true,'schema':{'openAPIV3Schema':"
                   "{'type':'object','properties':{'field':%s}}}}]}}",
                   refused[_i].schema);
    json_auto_t *crd = json_of(text);
    auto_source source = {0};
    cor_auto_buf elements = {0};
    struct cor_error err;

    ck_assert(!compile_crd(&source, crd, &elements, &err));
    assert_contains(err.message, refused[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, what_is_not_known_is_refused, refused);
}
