#include "support/test.h"

#include "cli/plan/output.h"
#include "pods.h"

static const struct {
    const char *before, *after, *changes;
} change_cases[] = {
    {"{'a':1}", "{'a':1}", "[]"},
    {"{'b':1,'a':{'x':1}}", "{'c':2,'a':{'x':2}}",
     "[{'path':'a.x','before':1,'after':2},{'path':'b','before':1},{'path':'c','after':2}]"},
    {"{'l':{}}", "{'l':{'a.io/b':''}}", "[{'path':'l[\\'a.io/b\\']','after':''}]"},
    {"{'e':[{'name':'a'},{'name':'b','v':1}]}", "{'e':[{'name':'b','v':2},{'name':'c'}]}",
     "[{'path':'e[name=a]','before':{'name':'a'}},{'path':'e[name=b].v','before':1,'after':2},"
     "{'path':'e[name=c]','after':{'name':'c'}}]"},

    /* The order of variables and init containers matters, and so does a repeated name. */
    {"{'e':[{'name':'a'},{'name':'b'}]}", "{'e':[{'name':'b'},{'name':'a'}]}",
     "[{'path':'e[0].name','before':'a','after':'b'},{'path':'e[1].name','before':'b','after':'a'}"
     "]"},
    {"{'e':[{'name':'a'}]}", "{'e':[{'name':'a'},{'name':'a'}]}",
     "[{'path':'e','before':[{'name':'a'}],'after':[{'name':'a'},{'name':'a'}]}]"},
    {"{'m':[{'kind':'Job','metadata':{'name':'a'},'spec':1}]}",
     "{'m':[{'kind':'Job','metadata':{'name':'a','uid':'u'},'spec':1},{'kind':'Namespace'}]}",
     "[{'path':'m[0].metadata.uid','after':'u'},{'path':'m[1]','after':{'kind':'Namespace'}}]"},
    {"{'m':[{'kind':'Job','metadata':{'name':'a'}},{'kind':'Namespace'}]}",
     "{'m':[{'kind':'Job','metadata':{'name':'a'}}]}",
     "[{'path':'m[1]','before':{'kind':'Namespace'}}]"},
    {"{'limits':{'memory':'512Mi','cpu':'1'}}", "{'limits':{'memory':'0.5Gi','cpu':'2'}}",
     "[{'path':'limits.cpu','before':'1','after':'2'}]"},
};

START_TEST(changes_are_listed_by_path)
{
    json_auto_t *before = json_of(change_cases[_i].before);
    json_auto_t *after = json_of(change_cases[_i].after);
    json_auto_t *changes = cor_changes_new(before, after);
    assert_json(changes, change_cases[_i].changes);
}
END_TEST

START_TEST(secrets_are_masked_at_any_depth_and_in_any_form)
{
    json_auto_t *before = json_of(
        "{'metadata':{'annotations':{'kubectl.kubernetes.io/last-applied-configuration':'x'}},"
        "'m':[{'kind':'ConfigMap','data':{'a':'x'}},{'kind':'Secret','data':{'a':'x','b':'y'},"
        "'metadata':{'annotations':{'coracle.dev/template-hash':'1','note':'n'}}}]}");
    json_auto_t *after =
        json_of("{'metadata':{'annotations':{'coracle.dev/admitted':'{}'}},"
                "'m':[{'kind':'Secret','data':{'a':'x','b':'z'},'stringData':['w']}]}");

    cor_mask_secrets(before, after);

    assert_json(before,
                "{'metadata':{'annotations':{'kubectl.kubernetes.io/last-applied-configuration':"
                "'*** (before)'}},'m':[{'kind':'ConfigMap','data':{'a':'x'}},{'kind':'Secret',"
                "'data':{'a':'***','b':'*** (before)'},'metadata':{'annotations':"
                "{'coracle.dev/template-hash':'*** (before)','note':'n'}}}]}");
    assert_json(after, "{'metadata':{'annotations':{'coracle.dev/admitted':'*** (after)'}},"
                       "'m':[{'kind':'Secret','data':{'a':'***','b':'*** (after)'},"
                       "'stringData':'*** (after)'}]}");
}
END_TEST

/* Each is a workload's spec in turn; "-" is none. */
static const struct {
    const char *const *specs;
    enum pod_effect effect;
} effect_cases[] = {
    {COR_STRINGS("{'template':{'a':1}}", "{'template':{'a':2}}"), PODS_RESTART},
    {COR_STRINGS("{'template':{'a':1}}", "{'template':{'a':1,'env':[]},'replicas':5}"), PODS_STAY},
    {COR_STRINGS("{'template':{'a':1}}", "{'template':{'a':2},'paused':true}"), PODS_STAY},
    {COR_STRINGS("{'template':{'a':1}}", "{'updateStrategy':{'type':'OnDelete'}}"), PODS_STAY},
    {COR_STRINGS("{'template':{'a':1},'replicas':0}", "{'template':{'a':2}}"), PODS_STAY},
    {COR_STRINGS("-", "{'template':{'a':1}}", "{'template':{'a':2}}"), PODS_STAY},
    {COR_STRINGS("{'template':{'a':1}}", "{'updateStrategy':{'rollingUpdate':{'partition':1}}}"),
     PODS_STAY},
    {COR_STRINGS("{'template':{'spec':{}}}", "{'template':{'spec':{'dnsPolicy':'ClusterFirst'}}}"),
     PODS_STAY},
    {COR_STRINGS("{}", "{'replicas':0}"), PODS_STOP},
    {COR_STRINGS("{}", "-"), PODS_STOP},
    {COR_STRINGS("{}", "-", "{}"), PODS_RESTART},
};

static json_t *workload_new(const char *spec)
{
    if (cor_str_equal(spec, "-"))
        return NULL;
    json_t *workload = json_of("{'apiVersion':'apps/v1','kind':'StatefulSet'}");
    cor_put(workload, json_of(spec), "spec");
    return workload;
}

START_TEST(pods_restart_only_if_they_run_and_are_replaced)
{
    json_auto_t *effects = cor_object_new();
    for (const char *const *spec = effect_cases[_i].specs; spec[1]; spec++) {
        json_auto_t *before = workload_new(spec[0]);
        json_auto_t *after = workload_new(spec[1]);
        pod_effects_note(effects, before, after);
    }
    json_auto_t *listed = pod_effects_list_new(effects, effect_cases[_i].effect);
    ck_assert_uint_eq(cor_len(listed), 1);
}
END_TEST

START_TEST(resuming_restarts_pods_only_if_some_are_old)
{
    json_auto_t *paused = workload_new("{'paused':true}");
    json_auto_t *resumed = workload_new("{}");
    int64_t old_pods = _i;
    cor_set_int(paused, 1, "status", "replicas");
    cor_set_int(paused, 1 - old_pods, "status", "updatedReplicas");
    json_auto_t *effects = cor_object_new();

    pod_effects_note(effects, paused, resumed);

    json_auto_t *restarts = pod_effects_list_new(effects, PODS_RESTART);
    ck_assert_uint_eq(cor_len(restarts), old_pods);
}
END_TEST

START_TEST(a_long_text_shows_only_the_stretch_that_differs)
{
    json_auto_t *write = json_of(
        "{'verb':'update','kind':'ConfigMap','namespace':'a','name':'b','reason':'\\u001bwhy',"
        "'for':{'kind':'Note','name':'n'},'changes':[{'path':'n','before':1,'after':'1'},"
        "{'path':'t','before':'a\\nb\\nc\\nd\\ne\\nf\\ng\\n','after':'a\\nb\\nc\\nD\\ne\\nf\\ng\\n'"
        "}]}");
    cor_auto_buf text = {0};

    cor_display_write((struct cor_display){&text, false}, write);

    ck_assert_str_eq(text.data, "update ConfigMap a/b\n"
                                "  for Note n: \\x1bwhy\n"
                                "-   n: 1\n"
                                "+   n: \"1\"\n"
                                "    t:\n"
                                "      ...\n"
                                "        b\n"
                                "        c\n"
                                "-       d\n"
                                "+       D\n"
                                "        e\n"
                                "        f\n"
                                "      ...\n"
                                "\n");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, changes_are_listed_by_path, change_cases);
    tcase_add_test(tests, secrets_are_masked_at_any_depth_and_in_any_form);
    add_table_test(tests, pods_restart_only_if_they_run_and_are_replaced, effect_cases);
    tcase_add_loop_test(tests, resuming_restarts_pods_only_if_some_are_old, 0, 2);
    tcase_add_test(tests, a_long_text_shows_only_the_stretch_that_differs);
}
