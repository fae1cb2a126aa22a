/* The program is one file, so the test takes it in whole, and gives its main() another name. */
int accounts_main(int argc, char **argv);
#define main accounts_main
#include "accounts.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#include <coracle/trial.h>

#define SECRET "{apiVersion: v1, kind: Secret, metadata: {name: admin}, stringData: {token: t}}"
#define ACCOUNT(spec)                                                                              \
    "{apiVersion: example.com/v1, kind: Account, metadata: {name: alice}, spec: " spec "}"
#define USERS "https://service/users"

static const struct cor_key alice = {"default", "alice"};

static void answer(struct cor_trial *trial, const char *request, int status, const char *body)
{
    struct cor_trial_reply reply = {
        .status = status, .body = body, .needs_header = "Authorization: Bearer t"};
    cor_trial_reply(trial, request, reply);
}

static const char *ready(const struct cor_trial *trial, const char *member)
{
    const json_t *account = cor_trial_get(trial, &account_kind, alice);
    return cor_get_str(cor_condition_of(account, "Ready"), member);
}

int main(void)
{
    json_auto_t *settings = cor_template_new(NULL, "{--service: 'https://service'}");
    cor_auto(cor_trial) trial = cor_trial_new(&account_controller, settings, NULL);

    cor_expect(cor_trial_step(trial, ACCOUNT("{}"), 0), "error: *names no Secret*");
    cor_trial_delete(trial, &account_kind, alice);
    cor_expect(cor_trial_step(trial, "", 0), "update Account alice");
    cor_expect(cor_trial_step(trial, ACCOUNT("{secretName: admin, motto: Hi}"), 0),
               "error: *names no Secret*");

    /* The search never shows the new user, who is created only once all the same. */
    answer(trial, "GET " USERS "?name=default.alice", 200, "[]");
    answer(trial, "POST " USERS, 201, "{\"id\": \"u1\"}");
    answer(trial, "GET " USERS "/u1/motto", 200, "");
    answer(trial, "PUT " USERS "/u1/motto", 204, "");
    answer(trial, "GET " USERS "/u1/motto", 200, "Hi");
    cor_expect(cor_trial_step(trial, SECRET, 60000),
               "POST " USERS " {\"name\":\"default.alice\"}, status Account alice, "
               "PUT " USERS "/u1/motto Hi, create Deployment alice, status Account alice");
    cor_expect(cor_trial_events(trial), "Normal Registered Account alice: the user's id is 'u1'");

    cor_expect(ready(trial, "message"), "the client: *");
    cor_trial_make_healthy(trial, &cor_kind_deployment, alice);
    cor_expect(cor_trial_step(trial, "", 0), "status Account alice");
    cor_expect(ready(trial, "status"), "True");

    cor_trial_restart(trial);
    cor_expect(cor_trial_step(trial, "", 0), "");

    /* The client comes back even while the service is down. */
    answer(trial, "GET " USERS "/u1/motto", 0, "");
    cor_expect(cor_trial_step(trial, "", 30000), "error: *cannot reach*");
    cor_trial_remove(trial, &cor_kind_deployment, alice);
    cor_trial_step(trial, "", 0);
    cor_expect(cor_trial_writes(trial), "create Deployment alice*");

    /* A user that somebody has deleted is created again. */
    answer(trial, "GET " USERS "/u1/motto", 404, "");
    answer(trial, "POST " USERS, 201, "{\"id\": \"u2\"}");
    answer(trial, "GET " USERS "/u2/motto", 200, "Hi");
    cor_expect(cor_trial_step(trial, "", 60000), "*POST*update Deployment alice*");

    answer(trial, "DELETE " USERS "/u2", 204, "");
    cor_trial_delete(trial, &account_kind, alice);
    cor_trial_fail_write(trial, "update Account", 403, COR_TRIAL_ALWAYS);
    cor_expect(cor_trial_step(trial, "", 60000), "error: *cannot update Account*");
    cor_trial_fail_write(trial, "update Account", 403, 0);
    cor_expect(cor_trial_step(trial, "", 30000), "DELETE " USERS "/u2, update Account alice");
    return 0;
}
