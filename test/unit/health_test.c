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
    enum health_state state;
    const char *cause;
    const char *pods;
    int64_t now;
    int64_t deadline;
} verdicts[] = {
    {WORKLOAD("Deployment", , 2, 2, 2, ), HEALTH_HEALTHY, ""},
    {WORKLOAD("Deployment", , 3, 2, 2, ), HEALTH_PROGRESSING, "old pods are being replaced"},
    {WORKLOAD("Deployment", "'paused':true,", 2, 0, 2, ), HEALTH_PROGRESSING, "paused"},
    {OBJECT("apps/v1", "Deployment", , "'observedGeneration':1," CONDITION("Progressing", "False")),
     HEALTH_PROGRESSING, "has not seen"},
    {WORKLOAD("Deployment", , 0, 0, 0, "," CONDITION("ReplicaFailure", "True")), HEALTH_FAILED,
     "so"},
    {STALLED, HEALTH_FAILED, "so"},
    {STALLED, HEALTH_FAILED, "cannot schedule a pod: so", POD(2, UNSCHEDULABLE)},
    {STALLED, HEALTH_PROGRESSING, "old pods", POD(1, CONTAINER(WAITING("ErrImagePull")))},

    {STARTING("Deployment"), HEALTH_PROGRESSING, "0 of 2 pods available", POD(2, ), 699, 700},
    {STARTING("Deployment"), HEALTH_FAILED, "pod \"p\" does not get ready", POD(2, ), 700},
    {WORKLOAD("Deployment", "'progressDeadlineSeconds':5,", 2, 2, 0, ), HEALTH_FAILED,
     "not get ready", POD(2, ), 105},
    {STARTING("StatefulSet"), HEALTH_PROGRESSING, "cannot schedule", POD(2, UNSCHEDULABLE), 0, 700},
    {STARTING("StatefulSet"), HEALTH_FAILED, "cannot schedule", POD(2, UNSCHEDULABLE), 700},
    {STARTING("Deployment"), HEALTH_FAILED, "cannot pull image \"i\"",
     POD(2, CONTAINER(WAITING("InvalidImageName")))},
    {STARTING("Deployment"), HEALTH_FAILED, "cannot create container \"c\": so",
     POD(2, CONTAINER(WAITING("CreateContainerConfigError")))},
    {STARTING("Deployment"), HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(CRASHED(1, "Error"))), 0, 700},
    {STARTING("Deployment"), HEALTH_FAILED, "keeps crashing with exit code 7",
     POD(2, CONTAINER(CRASHED(2, "Error")))},
    {STARTING("Deployment"), HEALTH_FAILED, "keeps crashing",
     POD(2, CONTAINER(RAN_UNTIL("00:09:59")))},
    {STARTING("Deployment"), HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(RAN_UNTIL("00:10:00"))), 0, 700},
    {STARTING("Deployment"), HEALTH_PROGRESSING, "has crashed",
     POD(2, CONTAINER(CRASHED(9, "ContainerStatusUnknown"))), 0, 700},
    {STARTING("Deployment"), HEALTH_FAILED, "out of memory",
     POD(2, CONTAINER(CRASHED(2, "OOMKilled")))},
    {STARTING("Deployment"), HEALTH_PROGRESSING, "0 of 2", POD(2, "'phase':'Failed'"), 700},

    {STARTING("StatefulSet"), HEALTH_FAILED, "of an earlier version",
     POD(1, CONTAINER(WAITING("ErrImagePull")))},
    {WORKLOAD("StatefulSet", "'podManagementPolicy':'Parallel',", 2, 1, 1, ), HEALTH_PROGRESSING,
     "1 of 2", POD(1, CONTAINER(WAITING("ErrImagePull")))},
    {WORKLOAD("StatefulSet", "'updateStrategy':{'rollingUpdate':{'partition':1}},", 2, 1, 2, ),
     HEALTH_HEALTHY, ""},
    {WORKLOAD("StatefulSet", "'updateStrategy':{'type':'OnDelete'},", 2, 0, 2, ),
     HEALTH_PROGRESSING, "waits for you"},

    {OBJECT("apps/v1", "DaemonSet", ,
            "'observedGeneration':2,'desiredNumberScheduled':3,'updatedNumberScheduled':3,'"
            "numberAvailable':2"),
     HEALTH_PROGRESSING, "2 of 3"},
    {OBJECT("apps/v1", "DaemonSet", ,
            "'observedGeneration':2,'desiredNumberScheduled':3,'updatedNumberScheduled':3,'"
            "numberAvailable':3"),
     HEALTH_HEALTHY, ""},

    {OBJECT("batch/v1", "Job", , CONDITION("Complete", "True")), HEALTH_HEALTHY, ""},
    {OBJECT("batch/v1", "Job", , CONDITION("Failed", "True")), HEALTH_FAILED, "so"},
    {OBJECT("batch/v1", "Job", , ), HEALTH_PROGRESSING, "not finished",
     POD(2, CONTAINER(CRASHED(3, "Error")))},
    {OBJECT("batch/v1", "Job", , ), HEALTH_FAILED, "cannot pull",
     POD(2, CONTAINER(WAITING("ErrImagePull")))},

    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Bound'"), HEALTH_HEALTHY, ""},
    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Pending'"), HEALTH_PROGRESSING, "not bound",
     NULL, 9999},
    {OBJECT("v1", "PersistentVolumeClaim", , "'phase':'Lost'"), HEALTH_FAILED, "lost"},
    {OBJECT("v1", "Service", , ), HEALTH_HEALTHY, ""},
    {OBJECT("v1", "Service", "'type':'LoadBalancer'", ), HEALTH_PROGRESSING, "no address"},
    {OBJECT("v1", "Service", "'type':'LoadBalancer'", "'loadBalancer':{'ingress':[{}]}"),
     HEALTH_HEALTHY, ""},

    {OBJECT("v1", "ConfigMap", , ), HEALTH_HEALTHY, ""},
    {OBJECT("a.io/v1", "Job", , CONDITION("Ready", "True")), HEALTH_HEALTHY, ""},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Ready", "False")), HEALTH_PROGRESSING, "so"},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Reconciling", "True")), HEALTH_PROGRESSING, "so"},
    {OBJECT("a.io/v1", "Jar", , CONDITION("Stalled", "True")), HEALTH_FAILED, "so"},
    {OBJECT("a.io/v1", "Jar", , "'observedGeneration':1," CONDITION("Stalled", "True")),
     HEALTH_PROGRESSING, "has not seen"},
};

START_TEST(each_kind_gets_its_verdict)
{
    json_auto_t *object = json_of(verdicts[_i].object);
    json_auto_t *pods = json_of(verdicts[_i].pods ?: "[]");
    struct health health =
        health_of(object, (struct health_evidence){.pods = pods, .now = verdicts[_i].now});

    ck_assert_str_eq(health_state_name(health.state), health_state_name(verdicts[_i].state));
    assert_contains(health.cause, verdicts[_i].cause);
    ck_assert_int_eq(!*health.cause, health.state == HEALTH_HEALTHY);
    ck_assert_int_eq(health.deadline, verdicts[_i].deadline);
}
END_TEST

START_TEST(a_long_cause_is_cut_between_characters)
{
    cor_auto_buf text = {0};
    cor_buf_add_str(&text, _i ? "a" : "");
    while (text.len < HEALTH_CAUSE_SIZE)
        cor_buf_add_str(&text, "ö");

    struct health health = health_make(HEALTH_FAILED, "%s", text.data);

    ck_assert_str_eq(strchr(health.cause, '\0') - strlen("ö..."), "ö...");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, each_kind_gets_its_verdict, verdicts);
    tcase_add_loop_test(tests, a_long_cause_is_cut_between_characters, 0, 2);
}
