/* The hybrid flags, and what they let the namespace "press" do. */
#include "support/test.h"

#include "controller/setup.h"
#include "fake/sandbox.h"

#include "hybrid/kinds.h"
#include "shared/hybrid/hybrid.h"

#define OK ""
#define KIND "KindNotAllowed"
#define CROSS "CrossNamespace"
#define RBAC "rbac.authorization.k8s.io"
#define LISTED "Role." RBAC ", Deployer.core.hybridapp.io,,Pod"

static const struct verdict {
    const char *trusted, *api_version, *kind, *ns;
    const char *on_hub, *as_payload, *as_capture;
} verdicts[] = {
    {"", "apps/v1", "Deployment", "press", OK, OK, OK},
    {"", "v1", "Pod", "press", OK, OK, OK},
    {"", "v1", "Secret", "press", OK, OK, "SecretNotCaptured"},
    {"", "v1", "Service", "bank", CROSS, CROSS, OK},
    {"", "v1", "Service", "", CROSS, CROSS, OK},
    {"", "v9", "Service", "press", "UnknownKind", OK, OK},
    {"", "example.com/v1", "Service", "press", KIND, KIND, OK},
    {"", RBAC "/v1", "Role", "press", KIND, KIND, OK},
    {"", "core.hybridapp.io/v1alpha1", "Deployer", "press", KIND, KIND, OK},
    {"", "tools.hybridapp.io/v1alpha1", "ApplicationAssembler", "press", KIND, KIND, OK},
    {"", "example.com/v1", "Planet", "press", KIND, KIND, OK},
    {"", "example.com/v9", "Planet", "press", KIND, KIND, OK},
    {"bank,pressed,pre", "v1", "Secret", "bank", CROSS, CROSS, "SecretNotCaptured"},
    {"admin, press", "v1", "Secret", "bank", OK, OK, OK},
    {"*", RBAC "/v1", "Role", "bank", OK, OK, OK},
    {"*", "example.com/v1", "Planet", "", OK, OK, OK},
    {"*", "example.com/v1", "Gadget", "bank", KIND, OK, OK},
};

/* A view exists only during a pass, so a controller asks the questions. */
static const struct verdict *expected;
static bool was_asked;

static bool ask(const struct cor_view *view, struct cor_key key, struct cor_plan *plan,
                struct cor_error *err)
{
    (void)plan;
    json_auto_t *ref = cor_object_new();
    cor_set_str(ref, expected->api_version, "apiVersion");
    cor_set_str(ref, expected->kind, "kind");

    struct cor_served_kind served;
    bool is_allowed = hyb_check_hub(view, key.ns, ref, expected->ns, &served, err);
    ck_assert_str_eq(is_allowed ? OK : err->reason, expected->on_hub);
    is_allowed = hyb_check_payload(view, key.ns, ref, expected->ns, err);
    ck_assert_str_eq(is_allowed ? OK : err->reason, expected->as_payload);
    is_allowed = hyb_check_capture(view, key.ns, ref, err);
    ck_assert_str_eq(is_allowed ? OK : err->reason, expected->as_capture);
    was_asked = true;
    return true;
}

static bool configure(struct cor_setup *setup, struct cor_error *err)
{
    return hyb_configure(setup, &(struct cor_watch){0}, err);
}

/* Offline, a kind from the flag counts as namespaced. This one is listed by being watched. */
static const struct cor_kind planet = {
    .group = "example.com",
    .name = "Planet",
    .plural = "planets",
    .versions = COR_STRINGS("v1"),
    .is_cluster_scoped = true,
};

static const struct cor_controller asker = {
    .name = "asker",
    .primary = &(const struct cor_watch){.kind = &kind_application_assembler},
    .watches = COR_WATCHES(&(const struct cor_watch){.kind = &planet}),
    .flags = hyb_flags,
    .configure = configure,
    .reconcile = ask,
};

static const struct cor_controller *const controllers[] = {&asker, NULL};

START_TEST(a_namespace_gets_what_the_flags_allow)
{
    expected = &verdicts[_i];
    was_asked = false;
    json_auto_t *settings = cor_object_new();
    cor_set_str(settings, LISTED, HYB_FLAG_KINDS);
    cor_set_str(settings, expected->trusted, HYB_FLAG_TRUSTED);

    struct cor_error err;
    cor_auto(cor_controller_set) lineup = cor_controller_set_new(controllers, settings, &err);
    ck_assert_msg(lineup, "%s", err.message);
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(cor_controller_set_controllers(lineup), 0);
    cor_sandbox_configure(sandbox, settings);
    json_auto_t *requester =
        hyb_object_new(&kind_application_assembler, (struct cor_key){"press", "blog"});
    cor_fake_server_put(cor_sandbox_server(sandbox), requester);

    ck_assert(cor_sandbox_settle(sandbox, &err));
    ck_assert(was_asked);
}
END_TEST

static const struct {
    const char *flag, *value, *message;
} bad_flags[] = {
    {HYB_FLAG_KINDS, "Pod,pods", "'pods' is not a kind"},
    {HYB_FLAG_KINDS, "Pod.", "'Pod.' is not a kind"},
    {HYB_FLAG_KINDS, "Job.batch/v1", "'Job.batch/v1' is not a kind"},
    {HYB_FLAG_KINDS, "*", "'*' is not a kind"},
    {HYB_FLAG_TRUSTED, "admin,team-*", "'team-*' is not a namespace"},
};

START_TEST(a_bad_flag_is_named_with_the_item)
{
    json_auto_t *settings = cor_object_new();
    cor_set_str(settings, bad_flags[_i].value, bad_flags[_i].flag);
    struct cor_error err;
    ck_assert_ptr_null(cor_controller_set_new(controllers, settings, &err));
    assert_contains(err.message, bad_flags[_i].flag);
    assert_contains(err.message, bad_flags[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_namespace_gets_what_the_flags_allow, verdicts);
    add_table_test(tests, a_bad_flag_is_named_with_the_item, bad_flags);
}
