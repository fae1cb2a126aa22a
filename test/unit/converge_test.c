#include "object/converge.h"
#include "support/test.h"

static const struct {
    const char *last;
    const char *live;
    const char *rendered;
    const char *converged; /* NULL if `live` is right */
} cases[] = {
    /* How the server stores what we sent. */
    {"{}", "{'a':1,'default':2}", "{'a':1,'no':false,'none':[],'blank':'','zero':0}"},
    {"{}", "{'limits':{'cpu':'500m','x':'1m'}}", "{'limits':{'cpu':0.5,'x':'100u'}}"},
    {"{}", "{'emptyDir':{'sizeLimit':'1Gi'}}", "{'emptyDir':{'sizeLimit':'1024Mi'}}"},
    {"{}", "{'l':[{'port':1,'protocol':'TCP'}]}", "{'l':[{'port':1}]}"},
    {"{}", "{'l':[{'name':'theirs'},{'name':'a','x':1}]}", "{'l':[{'name':'a'}]}"},

    /* Edits. */
    {"{}", "{}", "{'enableServiceLinks':false}", "{'enableServiceLinks':false}"},
    {"{}", "{'labels':{'divisor':'1'}}", "{'labels':{'divisor':'1.0'}}",
     "{'labels':{'divisor':'1.0'}}"},
    {"{}", "{'a':2,'b':true}", "{'a':1,'b':false}", "{'a':1,'b':false}"},
    {"{}", "{'labels':{}}", "{'labels':{'a':''}}", "{'labels':{'a':''}}"},
    {"{}", "{'valueFrom':{}}", "{'value':'x','valueFrom':null}", "{'value':'x'}"},
    {"{}", "{'l':[{'port':1,'node':9}]}", "{'l':[{'port':2}]}", "{'l':[{'port':2}]}"},
    {"{}", "{'l':['a','b']}", "{'l':['a']}", "{'l':['a']}"},
    {"{}", "{}", "{'new':{'empty':{},'gone':null}}", "{'new':{'empty':{}}}"},

    /* What is no longer rendered. */
    {"{'probe':{'port':1}}", "{'probe':{'port':1,'timeout':1},'b':2}", "{}", "{'b':2}"},
    {"{'labels':{'a':'1'}}", "{'labels':{'a':'1','theirs':'2'}}", "{}",
     "{'labels':{'theirs':'2'}}"},
    {"{'l':[{'port':1,'x':1}]}", "{'l':[{'port':1,'x':1}]}", "{'l':[{'port':1}]}",
     "{'l':[{'port':1}]}"},
    {"{'l':[{'name':'a'},{'name':'b','x':1},{'name':'c'}]}",
     "{'l':[{'name':'a'},{'name':'b','x':1,'y':2},{'name':'theirs'},{'name':'c'}]}",
     "{'l':[{'name':'c'},{'name':'b'},{'name':'d'}]}",
     "{'l':[{'name':'c'},{'name':'theirs'},{'name':'b','y':2},{'name':'d'}]}"},
    {"{'l':[{'name':'a'},{'name':'a'},{'name':'b'}]}", "{'l':[{'name':'a'},{'name':'b'}]}",
     "{'l':[{'name':'a'}]}", "{'l':[{'name':'a'}]}"},
};

START_TEST(ours_is_restored_and_theirs_is_kept)
{
    json_auto_t *last = json_of(cases[_i].last);
    json_auto_t *outline = cor_outline_new(last);
    json_auto_t *live = json_of(cases[_i].live);
    json_auto_t *rendered = json_of(cases[_i].rendered);
    json_auto_t *converged = cor_converged_new(live, rendered, outline);
    assert_json(converged, cases[_i].converged ?: cases[_i].live);
}
END_TEST

START_TEST(an_outline_has_keys_and_names_but_no_values)
{
    json_auto_t *rendered = json_of("{'a':'secret','gone':null,'args':['x'],'ports':[{'port':1}],"
                                    "'env':[{'name':'K','value':'secret'}]}");
    json_auto_t *outline = cor_outline_new(rendered);
    assert_json(outline, "{'a':0,'args':0,'ports':[{'port':0}],'env':{'K':{'value':0}}}");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, ours_is_restored_and_theirs_is_kept, cases);
    tcase_add_test(tests, an_outline_has_keys_and_names_but_no_values);
}
