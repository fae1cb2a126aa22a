/* Checks and rules, on the tables that the build makes of schema_test.yaml. */
#include "support/test.h"

#include "meta/crd.h"

extern const struct crd test_crds[];

static const struct {
    const char *object, *old, *faults;
} cases[] = {
    /* An error in one operand of || does not count if the other is true. */
    {"{'either':{'b':1}}", NULL, ""},
    {"{'either':{'a':1}}", NULL, ""},
    {"{'either':{'b':0}}", NULL, "'either': broken"},
    {"{'either':{'a':'1'}}", NULL, "'either.a' must be an integer, not a string"},

    {"{'difference':{'a':1,'b':4}}", NULL, ""},
    {"{'difference':{'a':1,'b':3}}", NULL, "'difference': broken"},
    {"{'difference':{'a':9223372036854775807,'b':-1}}", NULL, "'difference': broken"},
    {"{'odd':[2,0,3]}", NULL, ""},
    {"{'odd':[2]}", NULL, "'odd': broken"},
    {"{'odd':[3,1]}", NULL, "'odd': broken"},
    {"{'odd':[1,1,1,1]}", NULL, "'odd' must have at most 3 elements"},
    {"{'third':[true,false,true]}", NULL, ""},
    {"{'third':[false,false,false]}", NULL, ""},
    {"{'third':[true,false,false]}", NULL, "'third': broken"},
    {"{'third':[false]}", NULL, "'third': broken"},
    {"{'word':'\\u00e9x\\u0027'}", NULL, ""},
    {"{'word':'\\u00e9\\u0027x'}", NULL, "'word': broken"},
    {"{'word':''}", NULL, "'word': broken"},
    {"{'wait':'1.5h'}", NULL, ""},
    {"{'wait':'89m59s1000ms'}", NULL, ""},
    {"{'wait':'90'}", NULL, "'wait': broken"},
    {"{'wait':'9e1m'}", NULL, "'wait': broken"},
    {"{'wait':'99999999999h'}", NULL, "'wait': broken"},
    {"{'amount':'1024'}", NULL, ""},
    {"{'amount':'1Mi'}", NULL, ""},
    {"{'amount':'1000k'}", NULL, "'amount': broken"},
    {"{'amount':'1Gi'}", NULL, "'amount': broken"},
    {"{'amount':'1GB'}", NULL, "'amount': broken"},

    /* Transition rules, and what an update leaves as it was. */
    {"{'tags':[1,2]}", NULL, ""},
    {"{'tags':[1,2]}", "{}", ""},
    {"{'tags':[1,2]}", "{'tags':[2,1]}", ""},
    {"{'tags':[1,2]}", "{'tags':[1,3]}", "'tags': broken"},
    {"{'tags':[1,2,1]}", NULL, "'tags[2]' repeats 'tags[0]'"},
    {"{'slots':[{'a':1},{'a':2}]}", "{'slots':[{'a':2,'b':2}]}", "'slots[1].b': broken"},
    {"{'slots':[{'a':1},{'a':2,'b':10}]}", "{'slots':[{'a':2,'b':10}]}", ""},
    {"{'slots':[{'a':1,'b':10}]}", "{'slots':[{'a':2,'b':10}]}", "'slots[0].b' must be at most 9"},
    {"{'slots':[{'a':1,'c':1}]}", "{'slots':[{'a':1,'c':2}]}", ""},
    {"{'slots':[{'c':1},{'a':1,'b':10}]}", NULL,
     "'slots[0].c' is not a known field; 'slots[0].a' is required; 'slots[1].b' must be at most 9"},

    /* Maps and patterns. */
    {"{'names':{'k':'','a':'ab\\u00e9a\\u00e9','b':'--z.--'}}", NULL, ""},
    {"{'names':{'k':'ax'}}", NULL, "'names[k]' must match ^(a|b.)*[^-x]?$|z\\."},
    {"{'names':{'k':'b\\na'}}", NULL, "'names[k]' must match ^(a|b.)*[^-x]?$|z\\."},
    {"{'names':{'k':'a\\u0000a'}}", NULL, "'names[k]' must match ^(a|b.)*[^-x]?$|z\\."},
    {"{'names':{'k':null}}", NULL, "'names' must have at least 1 member"},
    {"{'names':{'k':'a'}}", NULL, "'names': broken"},
    {"{'names':{'k':'','n':''}}", NULL, "'names[n]': broken"},
    {"{'password:hunter2':null}", NULL, "'password:...' is not a known field"},
};

static void collect(void *faults, const struct fault *fault)
{
    cor_auto_free char *message = fault_message_new(fault);
    cor_buf_separate(faults, "; ");
    cor_buf_add_str(faults, message);
}

START_TEST(an_object_has_just_these_faults)
{
    json_auto_t *object = json_of(cases[_i].object);
    json_auto_t *old = cases[_i].old ? json_of(cases[_i].old) : NULL;
    cor_auto_buf faults = {0};
    struct fault_handler handler = {collect, &faults};

    schema_prune(test_crds->schema, object, old, NULL, &handler);
    schema_default(test_crds->schema, object);
    schema_check(test_crds->schema, object, old, NULL, &handler);

    ck_assert_str_eq(cor_buf_str(&faults), cases[_i].faults);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, an_object_has_just_these_faults, cases);
}
