/* What `manifests` does with flags of a sort that Coracle's own controllers do not have. */
#include "support/test.h"

#include <coracle/program.h>

#include <stdio.h>
#include <unistd.h>

static bool reconcile(const struct cor_view *view, const json_t *primary, struct cor_plan *plan,
                      struct cor_error *err)
{
    (void)view, (void)primary, (void)plan, (void)err;
    return true;
}

static const struct cor_controller controller = {
    .name = "pods",
    .primary = &(const struct cor_watch){&cor_kind_pod},
    .flags = COR_FLAGS(&(const struct cor_flag){"--image", .help = "Its", .value_name = "IMAGE"},
                       &(const struct cor_flag){"--tidy", .help = "On", .fallback = "true"}),
    .reconcile_object = reconcile,
};

static const struct cor_program program = {"keeper", "1", "Keeps.", COR_CONTROLLERS(&controller)};

/* The container that a command line prints. It must succeed. */
static json_t *container_new(const char *const *words)
{
    int count = 0;
    while (words[count])
        count++;

    FILE *output = tmpfile();
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    dup2(fileno(output), STDOUT_FILENO);
    int status = cor_main(&program, count, (char **)words);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    ck_assert_int_eq(status, 0);

    fseek(output, 0, SEEK_SET);
    json_auto_t *list = json_loadf(output, 0, NULL);
    fclose(output);
    const json_t *deployment = cor_find(cor_get(list, "items"), "kind", "Deployment");
    return cor_copy(cor_at(cor_get(deployment, "spec", "template", "spec", "containers"), 0));
}

START_TEST(a_controller_keeps_its_flags_and_their_values_stay_text)
{
    json_auto_t *container =
        container_new(COR_STRINGS("keeper", "manifests", "-ojson", "--leader-elect=false",
                                  "--operator-image=keeper:1", "--image=$(HOME)", "--tidy=false"));

    ck_assert_str_eq(cor_get_str(container, "image"), "keeper:1");
    assert_json(cor_get(container, "args"),
                "['run','--health-probe-bind-address=:8081','--metrics-bind-address=:8080',"
                "'--image=$$(HOME)','--tidy=false']");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_controller_keeps_its_flags_and_their_values_stay_text);
}
