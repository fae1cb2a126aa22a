/* The program is one file, so the test takes it in whole, and gives its main() another name. */
int lamps_main(int argc, char **argv);
#define main lamps_main
#include "lamps.c" /* NOLINT(bugprone-suspicious-include) */
#undef main

#include <coracle/trial.h>

#define LAMP                                                                                       \
    "{apiVersion: example.com/v1, kind: Lamp, metadata: {name: hall},"                             \
    " spec: {gateway: 'http://gateway', id: a1, brightness: 70}}"
#define GET "GET http://gateway/lamps/a1"
#define PUT "PUT http://gateway/lamps/a1"

static const struct cor_key hall = {"default", "hall"};

static void answer(struct cor_trial *trial, const char *request, int status, const char *body)
{
    cor_trial_reply(trial, request, (struct cor_trial_reply){.status = status, .body = body});
}

static const char *ready(const struct cor_trial *trial, const char *member)
{
    return cor_get_str(cor_condition_of(cor_trial_get(trial, &lamp_kind, hall), "Ready"), member);
}

int main(void)
{
    cor_auto(cor_trial) trial = cor_trial_new(&lamp_controller, NULL, NULL);

    /* The first write adds the finalizer. The lamp is Ready only once it has been read again. */
    answer(trial, GET, 200, "{\"brightness\": 0}");
    answer(trial, PUT, 204, "");
    answer(trial, GET, 200, "{\"brightness\": 70}");
    cor_expect(cor_trial_step(trial, LAMP, 0),
               "update Lamp hall, " PUT " {\"brightness\":70}, status Lamp hall, status Lamp hall");
    cor_expect(ready(trial, "status"), "True");

    cor_trial_restart(trial);
    cor_expect(cor_trial_step(trial, "", 120000), "");

    cor_trial_send(trial, hall, "overheated");
    cor_expect(cor_trial_step(trial, "", 0), "status Lamp hall");
    cor_expect(cor_get_str(cor_trial_get(trial, &lamp_kind, hall), "status", "lastAlarm"),
               "overheated");

    /* The next poll finds it too slow. */
    cor_trial_reply(trial, GET, (struct cor_trial_reply){.status = 200, .delay_ms = 60000});
    cor_expect(cor_trial_step(trial, "", 33000), "error: *timed out*");
    cor_expect(ready(trial, "message"), "timed out waiting for 'http://gateway/lamps/a1'");

    /* A deleted Lamp stays until its lamp is off. */
    answer(trial, GET, 200, "{\"brightness\": 70}");
    answer(trial, PUT, 503, "");
    cor_trial_delete(trial, &lamp_kind, hall);
    cor_expect(cor_trial_step(trial, "", 0), "error: *was answered with 503");

    answer(trial, PUT, 204, "");
    cor_expect(cor_trial_step(trial, "", 30000), PUT " {\"brightness\":0}, update Lamp hall");
    cor_expect(ready(trial, "status"), NULL);
    return 0;
}
