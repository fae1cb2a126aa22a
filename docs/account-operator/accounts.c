/* An Account is a user of an HTTPS service, and a Deployment that runs as that user. */
#include <coracle/program.h>

static const struct cor_kind account_kind =
    COR_KIND("example.com", "v1", "Account", "accounts", .has_status = true);

static const char client[] = "spec:\n"
                             "  selector: {matchLabels: {example.com/account: $uid}}\n"
                             "  template:\n"
                             "    metadata: {labels: {example.com/account: $uid}}\n"
                             "    spec:\n"
                             "      containers:\n"
                             "      - name: client\n"
                             "        image: registry.example.com/client:1\n"
                             "        env: [{name: USER_ID, value: $id}]\n";

struct user {
    struct cor_http_request all; /* the service's /users, with the credentials */
    const char *name;
    const char *id; /* NULL if the service has no such user */
};

static bool log_in(const struct cor_view *view, const json_t *account, struct user *user,
                   struct cor_error *err)
{
    struct cor_key key = {cor_namespace(account), cor_get_str(account, "spec", "secretName")};
    const json_t *secret = cor_view_get(view, &cor_kind_secret, key);
    const char *token = cor_view_secret_text(view, secret, "token");
    if (!token)
        return cor_fail(err, COR_E_INVALID, "'spec.secretName' names no Secret with a 'token'");

    const char *bearer = cor_view_format(view, "Bearer %s", token);
    user->all = (struct cor_http_request){
        .url = cor_view_setting(view, "--service"),
        .path = COR_SEGMENTS("users"),
        .headers = cor_view_template(view, "{Authorization: $bearer}", bearer),
        .certificate_authority = cor_view_secret_text(view, secret, "ca.crt"),
        .max_age_ms = 30000,
    };
    return true;
}

/* The status has the id, unless the user is new or the reply to our POST was lost. */
static bool find_user(const struct cor_view *view, const json_t *account, struct user *user,
                      struct cor_error *err)
{
    *user = (struct user){.id = cor_get_str(account, "status", "id")};
    user->name = cor_view_format(view, "%s.%s", cor_namespace(account), cor_name(account));
    if (!log_in(view, account, user, err))
        return false;
    if (user->id)
        return true;

    struct cor_http_request search = user->all;
    search.query = cor_view_template(view, "{name: $name}", user->name);
    const json_t *matches = cor_view_http_get(view, search, err);
    const json_t *match = cor_find(matches, "name", user->name);
    user->id = cor_get_str(match, "id");
    if (match && !user->id)
        return cor_fail(err, COR_E_REJECTED, "user '%s' has no id that is a string", user->name);
    return matches != NULL;
}

static bool keep_user(const struct cor_view *view, const json_t *account, const struct user *user,
                      struct cor_plan *plan, struct cor_error *err)
{
    if (!user->id) {
        const json_t *body = cor_view_template(view, "{name: $name}", user->name);
        cor_plan_http_send(plan, "POST", user->all, body, "the user is missing");
        return true;
    }

    struct cor_http_request motto = cor_http_join_path(user->all, COR_SEGMENTS(user->id, "motto"));
    const char *want = cor_get_str_or(account, "", "spec", "motto");
    const char *have = cor_view_http_get_text(view, motto, err);
    if (have && !cor_str_equal(have, want))
        cor_plan_http_send_text(plan, "PUT", motto, want, "the motto differs");

    bool is_gone = !have && err->code == COR_E_NOT_FOUND;
    cor_set_str(cor_plan_status(plan), is_gone ? NULL : user->id, "id");
    return have != NULL;
}

static bool reconcile(const struct cor_view *view, const json_t *account, struct cor_plan *plan,
                      struct cor_error *err)
{
    struct user user;
    if (!find_user(view, account, &user, err) || !keep_user(view, account, &user, plan, err))
        cor_plan_fail(plan, err);

    /* In a group of its own, the client is kept even while the service is down. */
    const char *uid = cor_uid(account);
    cor_plan_group(plan, "client", 0);
    if (user.id)
        cor_plan_child(plan, &cor_kind_deployment, cor_name(account), client, uid, user.id);
    return true;
}

static bool delete_user(const struct cor_view *view, const json_t *account, struct cor_plan *plan,
                        struct cor_error *err)
{
    struct user user;
    if (!find_user(view, account, &user, err))
        return !user.id && err->code == COR_E_INVALID; /* it never had the means to register */
    if (user.id)
        cor_plan_http_send(plan, "DELETE", cor_http_join_path(user.all, COR_SEGMENTS(user.id)),
                           NULL, "the Account is being deleted");
    return true;
}

static void report(const struct cor_view *view, const json_t *account, struct cor_plan *plan)
{
    cor_each_outcome (outcome, view) {
        const char *id = cor_get_str(outcome->reply, "id");
        if (id && outcome->http_status == 201) {
            cor_set_str(cor_plan_status(plan), id, "id");
            cor_plan_announce(plan, COR_NORMAL, "Registered", "the user's id is '%s'", id);
        }
    }

    const json_t *child = cor_view_child(view, &cor_kind_deployment, account, cor_name(account));
    struct cor_health_evidence evidence = {.now = cor_view_now(view)};
    struct cor_health health = cor_health_of(child, evidence);
    if (health.state != COR_HEALTH_HEALTHY)
        health = cor_health(health.state, "the client: %s", health.cause);
    cor_plan_set_health(plan, health, NULL);
}

static const struct cor_flag service = {
    .name = "--service", .value_name = "URL", .help = "The service's address", .is_required = true};

static const struct cor_watch secrets = {
    .kind = &cor_kind_secret,
    .fields = COR_STRINGS("data.token", "data[ca.crt]"),
    .only_with = COR_STRINGS("data.token"),
};

static const struct cor_controller account_controller = {
    .name = "account",
    .primary = COR_FOR(&account_kind, "spec"),
    .watches = COR_WATCHES(&secrets, COR_OWNS(&cor_kind_deployment, "spec", COR_HEALTH_FIELDS)),
    .flags = COR_FLAGS(&service),
    .reconcile_object = reconcile,
    .report = report,
    .finalizer = COR_FINALIZER("example.com/delete-user", delete_user),
};

int main(int argc, char **argv)
{
    const struct cor_program program = {.name = "accounts",
                                        .version = "1.0.0",
                                        .summary = "Keeps a user of a service for each Account.",
                                        .controllers = COR_CONTROLLERS(&account_controller)};
    return cor_main(&program, argc, argv);
}
