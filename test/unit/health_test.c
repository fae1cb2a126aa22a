#include "cache/fields.h"
#include "shared/health.h"
#include "support/test.h"

#define OBJECT(api_version, kind, spec, status)                                                    \
    "{'apiVersion':'" api_version "','kind':'" kind "','metadata':{'generation':2},"               \
    "'spec':{" spec "},'status':{" status "}}"

/* Two replicas of version 2. */
#define WORKLOAD(kind, spec, existing, updated, available, more)                                   \
    OBJECT("apps/v1", kind, spec "'replicas':2,'template':{'metadata':{'labels':{'v':'2'}}}",      \
           "'observedGeneration':2,'replicas':" #existing ",'updatedReplicas':" #updated           \
           ",'readyReplicas':" #available ",'availableReplicas':" #available more)

#define CONDITION(type, status)                                                                    \
    "'conditions':[{'type':'" type "','status':'" status "','message':'so'}]"
#define STALLED WORKLOAD("Deployment", , 3, 1, 2, "," CONDITION("Progressing", "False"))
#define STARTING(kind) WORKLOAD(kind, , 2, 2, 0, )

/* It was made at the 100th second. */
#define POD(version, status)                                                                       \
    "[{'metadata':{'name':'p','creationTimestamp':'1970-01-01T00:01:40Z','labels':{'v':'" #version \
    "'}},'status':{" status "}}]"
#define CONTAINER(state) "'containerStatuses':[{'name':'c','image':'i'," state "}]"
#define WAITING(reason) "'state':{'waiting':{'reason':'" reason "','message':'so'}}"
#define CRASHED(times, reason)                                                                     \
    "'restartCount':" #times ",'lastState':{'terminated':{'exitCode':7,'reason':'" reason "'}}"
#define RAN_UNTIL(time)                                                                            \
    "'restartCount':9,'lastState':{'terminated':{'exitCode':255,"                                  \
    "'startedAt':'1970-01-01T00:00:00Z','finishedAt':'1970-01-01T" time "Z'}}"
#define UNSCHEDULABLE                                                                              \
    "'conditions':[{'type':'PodScheduled','status':'False','reason':'Unschedulable','message':'"   \
    "so'}]"

static const struct {
    const char *object;
    enum cor_health_state state;
    const char *cause;
    const char *pods;
    int64_t now;
    int64_t deadline;
} verdicts[] = {
    {WORKLOAD("Deployment", , 2, 2, 2, ), COR_HEALTH_HEALTHY, ""},
    {WORKLOAD("Deployment", , 3, 2, 2, ), COR_HEALTH_PROGRESSING, "old pods are being replaced"},
    {WORKLOAD("Deployment", "'paused':true,", 2, 0, 2, ), COR_HEALTH_PROGRESSING, "paused"},
    {OBJECT("apps/v1", "Deployment", , "'observedGeneration':1," CONDITION("Progressing", "False")),
     COR_HEALTH_PROGRESSING, "has not seen"},
    {WORKLOAD("Deployment", , 0, 0, 0, "," CONDITION("ReplicaFailure", "True")), COR_HEALTH_FAILED,
     "so"},
    {STALLED, COR_HEALTH_FAILED, "so"},
    {STALLED, COR_HEALTH_FAILED, "cannot schedule a pod: so", POD(2, UNSCHEDULABLE)},
    {STALLED, COR_HEALTH_PROGRESSING, "old pods", POD(1, CONTAINER(WAITING("ErrImagePull")))},

    {STARTING("Deployment"), COR_HEALTH_PROGRESSING, "0 of 2 pods available", POD(2, ), 699, 700},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "pod \"p\" does not get ready", POD(2, ), 700},
    {WORKLOAD("Deployment", "'progressDeadlineSeconds':5,", 2, 2, 0, ), COR_HEALTH_FAILED,
     "not get ready", POD(2, ), 105},
    {STARTING("StatefulSet"), COR_HEALTH_PROGRESSING, "cannot schedule", POD(2, UNSCHEDULABLE), 0,
     700},
    {STARTING("StatefulSet"), COR_HEALTH_FAILED, "cannot schedule", POD(2, UNSCHEDULABLE), 700},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "cannot pull image \"i\"",
     POD(2, CONTAINER(WAITING("InvalidImageName")))},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "cannot create container \"c\": so",
     POD(2, CONTAINER(WAITING("CreateContainerConfigError")))},
    {STARTING("Deployment"), COR_HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(CRASHED(1, "Error"))), 0, 700},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "keeps crashing with exit code 7",
     POD(2, CONTAINER(CRASHED(2, "Error")))},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "keeps crashing",
     POD(2, CONTAINER(RAN_UNTIL("00:09:59")))},
    {STARTING("Deployment"), COR_HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(RAN_UNTIL("00:10:00"))), 0, 700},
    {STARTING("Deployment"), COR_HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(CRASHED(9, "ContainerStatusUnknown"))), 0, 700},
    {STARTING("Deployment"), COR_HEALTH_FAILED, "out of memory",
     POD(2, CONTAINER(CRASHED(2, "OOMKilled")))},
    {STARTING("Deployment"), COR_HEALTH_PROGRESSING, "0 of 2", POD(2, "'phase':'Failed'"), 700},

    {STARTING("StatefulSet"), COR_HEALTH_FAILED, "of an earlier version",
     POD(1, CONTAINER(WAITING("ErrImagePull")))},
    {WORKLOAD("StatefulSet", "'podManagementPolicy':'Parallel',", 2, 1, 1, ),
     COR_HEALTH_PROGRESSING, "1 of 2", POD(1, CONTAINER(WAITING("ErrImagePull")))},
    {WORKLOAD("StatefulSet", "'updateStrategy':{'rollingUpdate':{'partition':1}},", 2, 1, 2, ),
     COR_HEALTH_HEALTHY, ""},
    {WORKLOAD("StatefulSet", "'updateStrategy':{'type':'OnDelete'},", 2, 0, 2, ),
     COR_HEALTH_PROGRESSING, "waits for you"},

    {OBJECT("apps/v1", "DaemonSet", ,
            "'observedGeneration':2,'desiredNumberScheduled':3,'updatedNumberScheduled':3,'"
            "numberAvailable':2"),
     COR_HEALTH_PROGRESSING, "2 of 3"},
    {OBJECT("apps/v1", "DaemonSet", ,
            "'observedGeneration':2,'desiredNumberScheduled':3,'updatedNumberScheduled':3,'"
            "numberAvailable':3"),
     COR_HEALTH_HEALTHY, ""},

    {OBJECT("batch/v1", "Job", , CONDITION("Complete", "True")), COR_HEALTH_HEALTHY, ""},
    {OBJECT("batch/v1", "Job", , CONDITION("Failed", "True")), COR_HEALTH_FAILED, "so"},
    {OBJECT("batch/v1", "Job", , ), COR_HEALTH_PROGRESSING, "not finished",
     POD(2, CONTAINER(CRASHED(3, "Error")))},
    {OBJECT("batch/v1", "Job", , ), COR_HEALTH_FAILED, "cannot pull",
     POD(2, CONTAINER(WAITING("ErrImagePull")))},

    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Bound'"), COR_HEALTH_HEALTHY, ""},
    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Pending'"), COR_HEALTH_PROGRESSING,
     "not bound", NULL, 9999},
    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Lost'"), COR_HEALTH_FAILED, "lost"},
    {OBJECT("v1", "Service", , ), COR_HEALTH_HEALTHY, ""},
    {OBJECT("v1", "Service", "'type':'LoadBalancer'", ), COR_HEALTH_PROGRESSING, "no address"},
    {OBJECT("v1", "Service", "'type':'LoadBalancer'", "'loadBalancer':{'ingress':[{}]}"),
     COR_HEALTH_HEALTHY, ""},

    {OBJECT("v1", "ConfigMap", , ), COR_HEALTH_HEALTHY, ""},
    {OBJECT("a.io/v1", "Job", , CONDITION("Ready", "True")), COR_HEALTH_HEALTHY, ""},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Ready", "False")), COR_HEALTH_PROGRESSING, "so"},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Reconciling", "True")), COR_HEALTH_PROGRESSING, "so"},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Stalled", "True")), COR_HEALTH_FAILED, "so"},
    {OBJECT("a.io/v1", "Jar", , "'observedGeneration':1," CONDITION("Stalled", "True")),
     COR_HEALTH_PROGRESSING, "has not seen"},
};

START_TEST(each_kind_gets_its_verdict)
{
    json_auto_t *object = json_of(verdicts[_i].object);
    json_auto_t *pods = json_of(verdicts[_i].pods ?: "[]");
    struct cor_health health =
        health_of(object, (struct cor_health_evidence){.pods = pods, .now = verdicts[_i].now});

    ck_assert_str_eq(cor_health_state_name(health.state),
                     cor_health_state_name(verdicts[_i].state));
    assert_contains(health.cause, verdicts[_i].cause);
    ck_assert_int_eq(!*health.cause, health.state == COR_HEALTH_HEALTHY);
    ck_assert_int_eq(health.deadline, verdicts[_i].deadline);
}
END_TEST

/* `object` as a watch of `paths` would show it. */
static json_t *pruned_new(const json_t *object, const char *const *paths)
{
    cor_auto(cor_fields) fields = cor_fields_new(paths);
    cor_auto_buf text = {0};
    cor_auto_buf kept = {0};
    struct cor_span identity[COR_IDENTITY_COUNT] = {0};
    cor_json_write(&text, object);
    ck_assert(cor_fields_prune(fields, (struct cor_span){text.data, text.len}, &kept, identity));

    json_t *pruned = cor_json_parse(kept.data, kept.len, &(struct cor_error){0});
    cor_set(pruned, cor_get(object, "apiVersion"), "apiVersion");
    cor_set(pruned, cor_get(object, "kind"), "kind");
    cor_set(pruned, cor_get(object, "metadata", "name"), "metadata", "name");
    return pruned;
}

START_TEST(the_listed_fields_are_enough)
{
    json_auto_t *whole = json_of(verdicts[_i].object);
    json_auto_t *whole_pods = json_of(verdicts[_i].pods ?: "[]");
    json_auto_t *object = pruned_new(whole, COR_STRINGS(COR_HEALTH_FIELDS));
    json_auto_t *pods = cor_array_new();
    cor_each (pod, whole_pods)
        cor_push(pods, pruned_new(pod, COR_STRINGS(COR_HEALTH_POD_FIELDS)));

    struct cor_health health =
        health_of(object, (struct cor_health_evidence){.pods = pods, .now = verdicts[_i].now});

    ck_assert_int_eq(health.state, verdicts[_i].state);
    assert_contains(health.cause, verdicts[_i].cause);
    ck_assert_int_eq(health.deadline, verdicts[_i].deadline);
}
END_TEST

START_TEST(an_object_that_does_not_exist_is_progressing)
{
    struct cor_health health = cor_health_of(NULL, (struct cor_health_evidence){0});

    ck_assert_int_eq(health.state, COR_HEALTH_PROGRESSING);
    ck_assert_str_eq(health.cause, "it does not exist yet");
}
END_TEST

START_TEST(a_long_cause_is_cut_between_characters)
{
    cor_auto_buf text = {0};
    cor_buf_add_str(&text, _i ? "a" : "");
    while (text.len < sizeof(struct cor_health){0}.cause)
        cor_buf_add_str(&text, "ö");

    struct cor_health health = cor_health(COR_HEALTH_FAILED, "%s", text.data);

    ck_assert_str_eq(strchr(health.cause, '\0') - strlen("ö..."), "ö...");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_kind_gets_its_verdict, verdicts);
    add_table_test(tests, the_listed_fields_are_enough, verdicts);
    tcase_add_test(tests, an_object_that_does_not_exist_is_progressing);
    tcase_add_loop_test(tests, a_long_cause_is_cut_between_characters, 0, 2);
}
