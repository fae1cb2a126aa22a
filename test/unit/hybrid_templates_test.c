#include "support/test.h"

#include "hybrid/reasons.h"
#include "shared/hybrid/hybrid.h"

#define OF(version, kind, members) "{'apiVersion':'" version "','kind':'" kind "'," members "}"
#define CORE(kind, members) OF("v1", kind, members)
#define JOB(members) OF("batch/v1", "Job", members)
#define ANNOTATED(members) "'metadata':{'annotations':{" members "}}"

struct change {
    const char *before, *after; /* NULL after: the same */
};

static const struct change normalised[] = {
    {CORE("Pod", "'status':{'a':1},'x':1,'metadata':{'name':'n','namespace':'s','uid':'u',"
                 "'finalizers':['f'],'ownerReferences':[{}],'generateName':'g'}"),
     CORE("Pod", "'x':1,'metadata':{'name':'n','namespace':'s'}")},
    {CORE("Pod", "'x':1,'metadata':{'name':'','namespace':null,'labels':{},'annotations':null}"),
     CORE("Pod", "'x':1")},
    {CORE("Pod", "'metadata':{'labels':{'core.hybridapp.io/a':'1','core.hybridapp.io/output-of':'o'"
                 "},'annotations':{'coracle.dev/a':'1','coracle.devs/a':'2'}}"),
     CORE("Pod", "'metadata':{'labels':{'core.hybridapp.io/output-of':'o'},"
                 "'annotations':{'coracle.devs/a':'2'}}")},
    {CORE("Service", "'spec':{'clusterIP':'192.0.2.1'}")},
};

START_TEST(normalising_keeps_what_a_person_wrote)
{
    struct cor_error err;
    json_auto_t *object = json_of(normalised[_i].before);
    json_auto_t *normal = hyb_normalised_new(object, &err);
    assert_json(normal, normalised[_i].after ?: normalised[_i].before);
}
END_TEST

static const struct change captured[] = {
    {CORE("Pod", "'spec':{'nodeName':'n','x':1},'metadata':{'labels':{"
                 "'core.hybridapp.io/output-of':'o'},'annotations':{"
                 "'kubectl.kubernetes.io/last-applied-configuration':'c',"
                 "'apps.open-cluster-management.io/hosting-deployable':'d',"
                 "'tools.hybridapp.io/sync-source':'s'}}"),
     CORE("Pod", "'spec':{'x':1}")},
    {CORE("Service", "'spec':{'clusterIP':'192.0.2.1','clusterIPs':['192.0.2.1'],'ipFamilies':[],"
                     "'healthCheckNodePort':1,'ports':[{'port':2,'nodePort':3},4]}"),
     CORE("Service", "'spec':{'ports':[{'port':2},4]}")},
    {CORE("Service", "'spec':{'clusterIP':'None','clusterIPs':['None']}")},
    {OF("example.com/v1", "Service", "'spec':{'clusterIP':'192.0.2.1'}")},
    {JOB("'metadata':{'labels':{'job-name':'j','job-names':'k'}},'spec':{'selector':{},'template':"
         "{'metadata':{'labels':{'batch.kubernetes.io/controller-uid':'u','a':'b'}}}}"),
     JOB("'metadata':{'labels':{'job-names':'k'}},"
         "'spec':{'template':{'metadata':{'labels':{'a':'b'}}}}")},
    {JOB("'metadata':{'labels':{'job-name':'j'}},'spec':{'manualSelector':true,'selector':{}}")},
    {CORE("PersistentVolumeClaim",
          "'spec':{'volumeName':'v','x':1}," ANNOTATED(
              "'pv.kubernetes.io/a':'1','volume.kubernetes.io/b':'2','c':'3',"
              "'volume.beta.kubernetes.io/storage-provisioner':'4'")),
     CORE("PersistentVolumeClaim", "'spec':{'x':1}," ANNOTATED("'c':'3'"))},
    {OF("apps/v1", "Deployment", ANNOTATED("'deployment.kubernetes.io/revision':'1','a':'b'")),
     OF("apps/v1", "Deployment", ANNOTATED("'a':'b'"))},
    {OF("apps/v1", "DaemonSet",
        ANNOTATED("'deprecated.daemonset.template.generation':'1','a':'b'")),
     OF("apps/v1", "DaemonSet", ANNOTATED("'a':'b'"))},
    {CORE("ServiceAccount", "'secrets':[{}],'x':1"), CORE("ServiceAccount", "'x':1")},
};

START_TEST(capturing_drops_what_was_assigned)
{
    struct cor_error err;
    json_auto_t *object = json_of(captured[_i].before);
    json_auto_t *capture = hyb_captured_new(object, &err);
    assert_json(capture, captured[_i].after ?: captured[_i].before);
}
END_TEST

static const struct {
    const char *template, *message;
} malformed[] = {
    {"[]", "needs an 'apiVersion' and a 'kind'"},
    {"{'apiVersion':1,'kind':'Pod'}", "needs an 'apiVersion' and a 'kind'"},
    {"{'apiVersion':'v1','kind':''}", "needs an 'apiVersion' and a 'kind'"},
    {CORE("Pod", "'metadata':{'namespace':1}"), "'metadata.namespace' must be a string"},
    {CORE("Pod", "'metadata':{'labels':[]}"), "'metadata.labels' must be a mapping"},
};

START_TEST(a_malformed_template_is_refused_and_equals_nothing)
{
    struct cor_error err;
    json_auto_t *template = json_of(malformed[_i].template);
    ck_assert_ptr_null(hyb_captured_new(template, &err));
    ck_assert_str_eq(err.reason, HYB_INVALID_TEMPLATE);
    assert_contains(err.message, malformed[_i].message);
    ck_assert(!hyb_same_payload(template, template));
}
END_TEST

START_TEST(payloads_are_compared_by_meaning)
{
    json_auto_t *sent = json_of(CORE("Pod", "'a':1,'b':2,'metadata':{'labels':{}}"));
    json_auto_t *stored = json_of(CORE("Pod", "'b':2.0,'a':1"));
    json_auto_t *other = json_of(CORE("Pod", "'a':1,'b':3"));
    ck_assert(hyb_same_payload(sent, stored));
    ck_assert(!hyb_same_payload(sent, other));
}
END_TEST

START_TEST(assigned_values_fill_only_the_gaps)
{
    json_auto_t *live = json_of(CORE("Service", "'spec':{'clusterIP':'192.0.2.1','x':1,"
                                                "'healthCheckNodePort':1}"));
    json_auto_t *want = json_of(CORE("Service", "'spec':{'healthCheckNodePort':2}"));
    hyb_keep_assigned(want, live);
    assert_json(want, CORE("Service", "'spec':{'clusterIP':'192.0.2.1','healthCheckNodePort':2}"));
}
END_TEST

START_TEST(the_last_template_of_a_type_counts)
{
    json_auto_t *hdpl = json_of("{'spec':{'hybridtemplates':[{'deployerType':'kubernetes'},"
                                "{'template':2},{'deployerType':'metal'}]}}");
    assert_json(hyb_template_entry(hdpl, "kubernetes"), "{'template':2}");
    ck_assert_ptr_null(hyb_template_entry(hdpl, "zinc"));
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, normalising_keeps_what_a_person_wrote, normalised);
    add_table_test(tests, capturing_drops_what_was_assigned, captured);
    add_table_test(tests, a_malformed_template_is_refused_and_equals_nothing, malformed);
    tcase_add_test(tests, payloads_are_compared_by_meaning);
    tcase_add_test(tests, assigned_values_fill_only_the_gaps);
    tcase_add_test(tests, the_last_template_of_a_type_counts);
}
