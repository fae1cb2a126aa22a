/* Validation, defaults and the normal form, which need no cluster. */
#include "support/paths.h"
#include "support/test.h"

#include "openyurt/yurtappset.h"
#include "shared/workload.h"

#define TEMPLATE "spec.workloadTemplate.deploymentTemplate"
#define POOL "spec.topology.pools[1]"

static const struct {
    const char *path, *value, *message;
} invalid[] = {
    {"spec.selector", "null", "'spec.selector' is required"},
    {"spec.selector", "{}", "'spec.selector' must not be empty"},
    {"spec.selector.matchExpressions", "[{'key':'a','operator':'In'}]", "selector' is malformed"},
    {"spec.revisionHistoryLimit", "-1", "'spec.revisionHistoryLimit' must not be negative"},
    {"spec.workloadTemplate", "{}", "exactly one"},
    {"spec.workloadTemplate.statefulSetTemplate", "{}", "exactly one"},
    {TEMPLATE ".spec.template", "'x'", TEMPLATE ".spec.template' must be a mapping, not a string"},
    {TEMPLATE ".spec.template.spec.containers", "[{},1]", "containers[1]' must be a mapping"},
    {TEMPLATE ".metadata.labels.v", "1", "labels[v]' must be a string, not an integer"},
    {TEMPLATE ".metadata.labels.a", "'c'", TEMPLATE ".metadata.labels' must match"},
    {TEMPLATE ".spec.template.metadata", "null", "spec.template.metadata.labels' must match"},
    {TEMPLATE ".spec.replicas", "0", "spec.replicas' must not be set"},
    {TEMPLATE ".spec.updateStrategy", "{'type':'RollingUpdate','rollingUpdate':{'partition':0}}",
     "partition' must not be set"},
    {POOL ".name", "'South'", POOL ".name' must be 1 to 63"},
    {POOL ".name", "null", POOL ".name' must be 1 to 63"},
    {POOL ".name", "'n'", POOL ".name' repeats 'n'"},
    {POOL ".replicas", "-1", POOL ".replicas' must not be negative"},
    {POOL ".patch", "[]", POOL ".patch' must be a mapping, not a list"},
};

START_TEST(an_invalid_set_names_its_field)
{
    json_auto_t *set = json_of(
        "{'spec':{'selector':{'matchLabels':{'a':'b'}},'topology':{'pools':[{'name':'n'},"
        "{'name':'s'}]},'workloadTemplate':{'deploymentTemplate':{'metadata':{'labels':{'a':'b'}},"
        "'spec':{'template':{'metadata':{'labels':{'a':'b'}}}}}}}}");
    struct cor_error err;
    ck_assert(yurt_validate_v1alpha1(set, &err));

    json_auto_t *value = json_of(invalid[_i].value);
    path_set(set, invalid[_i].path, value);

    ck_assert(!yurt_validate_v1alpha1(set, &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    assert_contains(err.message, invalid[_i].message);
}
END_TEST

#define SPEC "spec.workload.workloadTemplate.deploymentTemplate.spec"
#define TWEAK "spec.workload.workloadTweaks[0]"
#define BAD_SELECTOR "{'matchExpressions':[{'key':'a','operator':'In'}]}"

static const struct {
    const char *path, *value, *message;
} invalid_v1beta1[] = {
    {"metadata.name", "'a123456789b123456789c123456789d123456789e123456789f123456789g123'",
     "'metadata.name' must be at most 63"},
    {"spec.revisionHistoryLimit", "-1", "'spec.revisionHistoryLimit' must not be negative"},
    {"spec.pools", "[1]", "'spec.pools[0]' must be a string"},
    {"spec.nodepoolSelector", BAD_SELECTOR, "'spec.nodepoolSelector' is malformed"},
    {"spec.workload.workloadTemplate", "null",
     "'spec.workload.workloadTemplate' must have exactly"},
    {SPEC ".selector", "null", SPEC ".selector' is required"},
    {SPEC ".selector", "{}", SPEC ".selector' must not be empty"},
    {SPEC ".selector", BAD_SELECTOR, SPEC ".selector' is malformed"},
    {SPEC ".replicas", "-1", SPEC ".replicas' must not be negative"},
    {SPEC ".template.spec.nodeSelector", "[]", "nodeSelector' must be a mapping"},
    {TWEAK ".nodepoolSelector", BAD_SELECTOR, TWEAK ".nodepoolSelector' is malformed"},
    {TWEAK ".nodePoolSelector", "{}", TWEAK ".nodePoolSelector' is not a known field"},
    {TWEAK ".tweaks.replicas", "-1", TWEAK ".tweaks.replicas' must not be negative"},
    {TWEAK ".tweaks.containerImages", "[{'name':'a'}]", "Images[0].targetImage' must be a string"},
    {TWEAK ".tweaks.patches", "[{'operation':'move','path':'/a'}]", "[0].operation' must be add"},
    {TWEAK ".tweaks.patches", "[{'operation':'add'}]", "patches[0].path' must be a string"},
};

START_TEST(an_invalid_v1beta1_set_names_its_field)
{
    json_auto_t *set =
        json_of("{'spec':{'workload':{'workloadTweaks':[{}],'workloadTemplate':{"
                "'deploymentTemplate':{'spec':{'selector':{'matchLabels':{'a':'b'}}}}}}}}");
    struct cor_error err;
    ck_assert(yurt_validate_v1beta1(set, &err));

    json_auto_t *value = json_of(invalid_v1beta1[_i].value);
    path_set(set, invalid_v1beta1[_i].path, value);

    ck_assert(!yurt_validate_v1beta1(set, &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    assert_contains(err.message, invalid_v1beta1[_i].message);
}
END_TEST

#define INIT(image)                                                                                \
    "{'initContainers':[{'image':'" image "'}]}", "initContainers[0].imagePullPolicy"

static const struct {
    const char *pod, *path, *expected;
} defaults[] = {
    {"{'dnsPolicy':'','terminationGracePeriodSeconds':0}", "",
     "{'dnsPolicy':'ClusterFirst','restartPolicy':'Always','schedulerName':'default-scheduler',"
     "'securityContext':{},'terminationGracePeriodSeconds':0}"},
    {"{'containers':[{'image':'a:1','ports':[{'containerPort':1}]}]}", "containers[0]",
     "{'image':'a:1','imagePullPolicy':'Always','ports':[{'containerPort':1,'protocol':'TCP'}],"
     "'terminationMessagePath':'/dev/termination-log','terminationMessagePolicy':'File'}"},
    {INIT("a:latest"), "'Always'"},
    {INIT("host:5000/a"), "'Always'"},
    {INIT("a:1"), "'IfNotPresent'"},
    {INIT("a@sha256:00"), "'IfNotPresent'"},
    {"{'hostNetwork':true,'containers':[{'ports':[{'containerPort':8}]}]}",
     "containers[0].ports[0].hostPort", "8"},
    {"{'containers':[{'startupProbe':{'periodSeconds':0,'timeoutSeconds':5,'httpGet':{}}}]}",
     "containers[0].startupProbe",
     "{'timeoutSeconds':5,'periodSeconds':10,'successThreshold':1,'failureThreshold':3,"
     "'httpGet':{'path':'/','scheme':'HTTP'}}"},
    {"{'containers':[{'lifecycle':{'preStop':{'httpGet':{}}}}]}",
     "containers[0].lifecycle.preStop.httpGet.path", "'/'"},
    {"{'containers':[{'env':[{'valueFrom':{'fieldRef':{}}}]}]}",
     "containers[0].env[0].valueFrom.fieldRef.apiVersion", "'v1'"},
    {"{'volumes':[{'name':'a'},{'secret':{}},{'configMap':{'defaultMode':0}},{'iscsi':{}},"
     "{'projected':{'sources':[{'serviceAccountToken':{}}]}},{'secret':7}]}",
     "volumes",
     "[{'name':'a','emptyDir':{}},{'secret':{'defaultMode':420}},{'configMap':{'defaultMode':0}},"
     "{'iscsi':{'iscsiInterface':'default'}},{'projected':{'defaultMode':420,'sources':"
     "[{'serviceAccountToken':{'expirationSeconds':3600}}]}},{'secret':7}]"},
};

START_TEST(defaults_fill_only_what_is_blank)
{
    json_auto_t *templates = cor_object_new();
    cor_put(templates, json_of(defaults[_i].pod), "deploymentTemplate", "spec", "template", "spec");

    yurt_default_v1alpha1(templates, NULL);

    const json_t *pod = path_get(templates, "deploymentTemplate.spec.template.spec");
    assert_json(path_get(pod, defaults[_i].path), defaults[_i].expected);
}
END_TEST

static const struct {
    const char *json, *normal; /* NULL for the same */
} forms[] = {
    {"{'metadata':{'creationTimestamp':null,'labels':{}},'args':[],'resources':{'limits':{}}}",
     "{}"},
    {"{'paused':false,'hostPort':0,'subPath':'','divisor':'0'}", "{}"},
    {"{'limits':{'cpu':0.5,'memory':'1Ki','a':'100u','b':'junk'},'sizeLimit':'1k'}",
     "{'limits':{'cpu':'500m','memory':'1024000m','a':'1m','b':'junk'},'sizeLimit':'1000000m'}"},
    {"{'volumeClaimTemplates':[{'kind':'X','apiVersion':'v1','status':{'a':1},'spec':{}}]}",
     "{'volumeClaimTemplates':[{'spec':{}}]}"},
    {"{'emptyDir':{},'runAsUser':0,'automountServiceAccountToken':false,'tty':true}", NULL},
    {"{'storageClassName':'','args':[''],'labels':{'a':'','sizeLimit':'1'}}", NULL},
};

START_TEST(the_normal_form_drops_only_what_means_nothing)
{
    json_auto_t *json = json_of(forms[_i].json);
    json_auto_t *normal = workload_normal_form_new(json);
    assert_json(normal, forms[_i].normal ?: forms[_i].json);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, an_invalid_set_names_its_field, invalid);
    add_table_test(tests, an_invalid_v1beta1_set_names_its_field, invalid_v1beta1);
    add_table_test(tests, defaults_fill_only_what_is_blank, defaults);
    add_table_test(tests, the_normal_form_drops_only_what_means_nothing, forms);
}
