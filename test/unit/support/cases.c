#include "support/cases.h"

#include "support/agent.h"
#include "support/paths.h"

#include "controller/field_check.h"
#include "controller/setup.h"
#include "controller/view.h"
#include "fake/sandbox.h"
#include "webhook/admission.h"
#include "json/yaml.h"

#include <registry.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    START_SECONDS = 1767225600 /* 2026-01-01T00:00:00Z */
};

static const char *const *const step_keys =
    COR_STRINGS("serve", "refuse", "put", "edit", "agent", "delete", "advance", "writes", "events",
                "failures", "requests", "expect", "review");

/* Check passes a loop test nothing but its index. */
static const struct cor_controller *tested;
static json_t *fixtures;
static json_t *cases;
static json_t *scenes; /* NULL unless they are wanted */

struct run {
    const char *name;
    char place[32]; /* "step 2" */
    const struct cor_controller *const *controllers;
    struct cor_sandbox *sandbox;
    struct cor_fake_server *server;
    const json_t *refusals;

    /* What the controller has sent during this step. */
    json_t *writes;
    json_t *events;
    int64_t requests; /* writes that were let through, status and Events included */
};

#define require(run, condition, format, ...)                                                       \
    ck_assert_msg(condition, "case '%s', %s: " format, (run)->name, (run)->place, __VA_ARGS__)

static char *text_new(const json_t *json)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, json);
    return cor_buf_take(&text);
}

static const json_t *first_match(const json_t *patterns, const char *text)
{
    cor_each_member (pattern, value, patterns) {
        if (text_matches(pattern, text))
            return value;
    }
    return NULL;
}

static void record_event(struct run *run, const struct cor_fake_server_write *write)
{
    const json_t *event = write->stored ?: write->body;
    cor_auto_free char *text =
        cor_format("%s %s %s", cor_get_str(event, "type"), cor_get_str(event, "reason"),
                   cor_get_str(write->body, "message") ?: cor_get_str(event, "message"));
    cor_push(run->events, cor_str_new(text));
}

/* How often a refused write is tried is the runtime's business, so it is recorded once. */
static void record_refusal(struct run *run, const char *pattern)
{
    cor_auto_free char *text = cor_format("refused %s", pattern);
    cor_each (write, run->writes) {
        if (cor_is(write, text))
            return;
    }
    cor_push(run->writes, cor_str_new(text));
}

static int admit(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct run *run = arg;
    const char *prefix = cor_get_str(write->body, "metadata", "generateName");
    cor_auto_free char *text = cor_format("%s %s %s%s", write->verb, write->kind->name,
                                          prefix ?: write->key.name, prefix ? "?????" : "");
    const json_t *refusal = first_match(run->refusals, text);
    if (refusal) {
        record_refusal(run, text);
        *message = "the server says no";
        return (int)cor_as_int(refusal, 0);
    }

    run->requests++;
    if (cor_str_equal(write->kind->name, "Event"))
        record_event(run, write);
    else if (!cor_str_equal(write->verb, "status"))
        cor_push(run->writes, cor_str_new(text));
    return 0;
}

/* The stored objects that `reference`, such as "Deployment web-*" or "Pod shop/a", matches. */
static json_t *matching_new(const struct run *run, const char *reference)
{
    json_auto_t *objects = cor_fake_server_objects_new(run->server);
    json_t *matching = cor_array_new();
    cor_each (object, objects) {
        cor_auto_free char *text = cor_format("%s %s", cor_kind_name(object), cor_name(object));
        cor_auto_free char *full =
            cor_format("%s %s/%s", cor_kind_name(object), cor_namespace(object), cor_name(object));
        if (text_matches(reference, strchr(reference, '/') ? full : text))
            cor_append(matching, object);
    }
    return matching;
}

static json_t *stored_new(const struct run *run, const char *reference)
{
    json_auto_t *matching = matching_new(run, reference);
    require(run, cor_len(matching) == 1, "'%s' matches %zu objects", reference, cor_len(matching));
    return cor_copy(cor_at(matching, 0));
}

/* `path`, with a leading abbreviation from the fixtures spelled out. */
static char *full_path_new(const char *path)
{
    int len = (int)strcspn(path, ".[");
    cor_auto_free char *head = cor_format("%.*s", len, path);
    return cor_format("%s%s", cor_get_str_or(fixtures, head, "paths", head), path + len);
}

static void apply_edits(json_t *object, const json_t *edits)
{
    cor_each_member (path, value, edits) {
        cor_auto_free char *full_path = full_path_new(path);
        if (!cor_str_equal(path, "from"))
            path_set(object, full_path, value);
    }
}

/* A fixture, or a stored object as if it were new. */
static json_t *original_new(const struct run *run, const char *name)
{
    if (cor_has(fixtures, "objects", name))
        return cor_copy(cor_get(fixtures, "objects", name));

    json_t *copy = stored_new(run, name);
    cor_unset(copy, "metadata", "uid");
    cor_unset(copy, "metadata", "creationTimestamp");
    return copy;
}

/* NULL for NULL. */
static json_t *object_new(const struct run *run, const json_t *entry)
{
    if (!entry)
        return NULL;
    const char *original = cor_as_str(entry) ?: cor_get_str(entry, "from");
    json_t *object = original ? original_new(run, original) : cor_object_new();
    apply_edits(object, entry);
    return object;
}

static void put_objects(const struct run *run, const json_t *entries)
{
    cor_each (entry, entries) {
        json_auto_t *object = object_new(run, entry);
        cor_fake_server_put(run->server, object);
    }
}

static const struct cor_kind *declared_kind(const struct run *run, const char *name)
{
    for (const struct cor_controller *const *each = run->controllers; *each; each++) {
        for (const struct cor_watch *const *watch = (*each)->watches; watch && *watch; watch++) {
            const struct cor_kind *kind = (*watch)->kind;
            cor_auto_free char *its_name = cor_format("%s.%s", kind->name, kind->group);
            if (cor_str_equal(its_name, name) || (!*kind->group && cor_str_equal(kind->name, name)))
                return kind;
        }
    }
    require(run, false, "no controller watches '%s'", name);
    return NULL;
}

static void serve_kinds(const struct run *run, const json_t *kinds)
{
    cor_each_member (name, is_served, kinds)
        cor_fake_server_serve(run->server, declared_kind(run, name), cor_as_bool(is_served, true));
}

static void play_agent(const struct run *run, const char *reference, const json_t *script)
{
    json_auto_t *wrappers = matching_new(run, reference);
    require(run, cor_len(wrappers) > 0, "'%s' matches nothing", reference);
    cor_each_edit (wrapper, wrappers) {
        agent_report(wrapper, script);
        cor_fake_server_put(run->server, wrapper);
    }
}

static void act(struct run *run, const json_t *step)
{
    serve_kinds(run, cor_get(step, "serve"));
    run->refusals = cor_get(step, "refuse") ?: run->refusals;
    put_objects(run, cor_get(step, "put"));
    cor_each_member (reference, edits, cor_get(step, "edit")) {
        json_auto_t *object = stored_new(run, reference);
        cor_unset(object, "metadata", "generation");
        apply_edits(object, edits);
        cor_fake_server_put(run->server, object);
    }
    cor_each_member (reference, script, cor_get(step, "agent"))
        play_agent(run, reference, script);
    cor_each (reference, cor_get(step, "delete")) {
        json_auto_t *object = stored_new(run, cor_as_str(reference));
        cor_fake_server_remove(run->server, object);
    }
    if (cor_has(step, "advance"))
        cor_loop_advance(cor_sandbox_loop(run->sandbox), cor_get_int(step, 0, "advance") * 1000);
}

static void begin(struct run *run, const char *place)
{
    snprintf(run->place, sizeof(run->place), "%s", place);
    json_array_clear(run->writes);
    json_array_clear(run->events);
    run->requests = 0;
}

static void settle(const struct run *run)
{
    struct cor_error err = {0};
    cor_auto(cor_field_check) field_check = cor_field_check_new();
    require(run, cor_sandbox_settle(run->sandbox, &err), "%s", err.message);

    json_auto_t *findings = cor_field_check_findings_new(field_check);
    cor_auto_free char *text = text_new(findings);
    require(run, cor_len(findings) == 0, "%s", text);
}

static bool remove_match(json_t *texts, const json_t *pattern)
{
    cor_each (text, texts) {
        if (value_matches(pattern, text)) {
            cor_remove_at(texts, cor_index_of(text));
            return true;
        }
    }
    return false;
}

/* In any order, since groups run side by side. */
static void check_list(const struct run *run, const char *what, const json_t *patterns,
                       const json_t *texts)
{
    json_auto_t *left = cor_copy(texts);
    bool agrees = cor_len(patterns) == cor_len(texts);
    cor_each (pattern, patterns)
        agrees = agrees && remove_match(left, pattern);

    cor_auto_free char *got = text_new(texts);
    cor_auto_free char *want = text_new(patterns);
    require(run, agrees, "%s\n got %s\nwant %s", what, got, want);
}

static void check_object(const struct run *run, const char *reference, const json_t *fields)
{
    json_auto_t *object = stored_new(run, reference);
    cor_each_member (path, pattern, fields) {
        cor_auto_free char *full_path = full_path_new(path);
        const json_t *value = path_get(object, full_path);
        cor_auto_free char *got = text_new(value);
        cor_auto_free char *want = text_new(pattern);
        require(run, value_matches(pattern, value), "%s: %s\n got %s\nwant %s", reference, path,
                got, want);
    }
}

static void check(const struct run *run, const json_t *step)
{
    check_list(run, "writes", cor_get(step, "writes"), run->writes);
    if (cor_has(step, "events"))
        check_list(run, "events", cor_get(step, "events"), run->events);
    if (cor_has(step, "failures")) {
        json_auto_t *failures = cor_sandbox_failures_new(run->sandbox);
        check_list(run, "failures", cor_get(step, "failures"), failures);
    }
    require(run, run->requests == cor_get_int(step, run->requests, "requests"), "%d requests",
            (int)run->requests);
    cor_each_member (reference, fields, cor_get(step, "expect"))
        check_object(run, reference, fields);
}

/* A misspelt key would otherwise check nothing. */
static void check_keys(const struct run *run, const json_t *mapping, const char *const *keys)
{
    cor_each_member (key, value, mapping)
        require(run, cor_is_among(key, keys), "unknown key '%s'", key);
}

static void check_review(const struct run *run, const json_t *script)
{
    check_keys(run, script, COR_STRINGS("resource", "object", "old", "denials", "warnings"));
    json_auto_t *object = object_new(run, cor_get(script, "object"));
    json_auto_t *old = object_new(run, cor_get(script, "old"));
    cor_auto_free char *resource = cor_str_copy(cor_get_str_or(script, "", "resource"));
    char *subresource = resource;
    char *group = strsep(&subresource, "/");
    const char *plural = strsep(&group, ".");
    struct cor_review review = {
        .operation = !old     ? "CREATE"
                     : object ? "UPDATE"
                              : "DELETE",
        .group = group ?: "",
        .plural = plural,
        .subresource = subresource ?: "",
        .key = cor_key_of(object ?: old),
        .object = object,
        .old_object = old,
    };

    cor_auto(cor_view) view = cor_sandbox_view_new(run->sandbox, run->controllers[0]);
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    tested->webhook->judge(view, &review, verdict);
    require(run, !cor_view_first_fault(view), "%s", cor_view_first_fault(view));
    check_list(run, "denials", cor_get(script, "denials"), verdict->denials);
    check_list(run, "warnings", cor_get(script, "warnings"), verdict->warnings);
}

static void record_scene(const struct run *run, const json_t *script)
{
    if (!scenes)
        return;
    json_t *scene = cor_object_new();
    cor_set_str(scene, tested->name, "controller");
    for (const char *const *key = COR_STRINGS("also", "settings", "serve"); *key; key++)
        cor_set(scene, cor_get(script, *key), *key);
    cor_set(scene, run->refusals, "refuse");
    cor_put(scene, cor_fake_server_objects_new(run->server), "objects");
    cor_push(scenes, scene);
}

static void run_case(struct run *run, const json_t *script)
{
    begin(run, "given");
    check_keys(run, script, COR_STRINGS("case", "also", "settings", "serve", "given", "steps"));
    serve_kinds(run, cor_get(script, "serve"));
    cor_sandbox_configure(run->sandbox, cor_get(script, "settings"));
    require(run, cor_len(cor_get(script, "steps")) > 0, "%s", "there are no steps");
    put_objects(run, cor_get(script, "given"));
    settle(run);

    cor_each (step, cor_get(script, "steps")) {
        cor_auto_free char *place = cor_format("step %zu", cor_index_of(step) + 1);
        begin(run, place);
        check_keys(run, step, step_keys);
        act(run, step);
        record_scene(run, script);
        settle(run);
        check(run, step);
        if (cor_has(step, "review"))
            check_review(run, cor_get(step, "review"));
    }

    begin(run, "after a restart");
    cor_sandbox_restart(run->sandbox);
    settle(run);
    require(run, run->requests == 0, "%d writes", (int)run->requests);
}

static struct cor_controller_set *lineup_new(const json_t *script)
{
    cor_auto_free const struct cor_controller **chosen =
        cor_alloc((cor_len(cor_get(script, "also")) + 2) * sizeof(void *));
    chosen[0] = tested;
    cor_each (name, cor_get(script, "also")) {
        const struct cor_controller *const *each = builtin_controllers;
        while (*each && !cor_is(name, (*each)->name))
            each++;
        ck_assert_msg(*each, "there is no controller '%s'", cor_as_str(name));
        chosen[1 + cor_index_of(name)] = *each;
    }

    struct cor_error err;
    struct cor_controller_set *controller_set =
        cor_controller_set_new(chosen, cor_get(script, "settings"), &err);
    ck_assert_msg(controller_set, "%s", err.message);
    return controller_set;
}

START_TEST(controller_case)
{
    const json_t *script = cor_at(cases, _i);
    cor_auto(cor_controller_set) controller_set = lineup_new(script);
    const struct cor_controller *const *controllers =
        cor_controller_set_controllers(controller_set);
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, START_SECONDS);
    json_auto_t *writes = cor_array_new();
    json_auto_t *events = cor_array_new();
    struct run run = {
        .name = cor_get_str(script, "case"),
        .controllers = controllers,
        .sandbox = sandbox,
        .server = cor_sandbox_server(sandbox),
        .writes = writes,
        .events = events,
    };
    cor_fake_server_on_write(run.server, admit, &run);
    run_case(&run, script);
}
END_TEST

/* No test is running yet, so there is none to fail. */
__attribute__((noreturn)) static void give_up(const char *path, const char *problem)
{
    fprintf(stderr, "%s: %s\n", path, problem);
    exit(EXIT_FAILURE);
}

static json_t *documents_new(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        give_up(path, "cannot be opened");
    cor_auto_buf text = {0};
    char chunk[4096];
    for (size_t len; (len = fread(chunk, 1, sizeof(chunk), file)) > 0;)
        cor_buf_add(&text, chunk, len);
    fclose(file);

    struct cor_error err;
    json_t *documents = cor_documents_new(cor_buf_str(&text), text.len, path, &err);
    if (!documents)
        give_up(path, err.message);
    return documents;
}

static void load(const char *path)
{
    json_auto_t *documents = documents_new(path);
    cor_each (document, documents) {
        if (text_matches("*/fixtures.yaml", path))
            cor_set_all(fixtures, document);
        else if (!cor_get_str(document, "case"))
            give_up(path, "a document has no 'case'");
        else if (strstr(cor_get_str(document, "case"), getenv("CASE") ?: ""))
            cor_append(cases, document);
    }
}

void add_cases(TCase *tests, const struct cor_controller *controller)
{
    tested = controller;
    fixtures = cor_object_new();
    cases = cor_array_new();

    cor_auto_free char *pattern =
        cor_format(SOURCE_DIR "/test/unit/cases/%s/*.yaml", controller->name);
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0)
        give_up(pattern, "no such files");
    for (size_t i = 0; i < files.gl_pathc; i++)
        load(files.gl_pathv[i]);
    globfree(&files);
    tcase_add_loop_test(tests, controller_case, 0, (int)cor_len(cases));
}

void add_scenes(json_t *list, const struct cor_controller *controller)
{
    TCase *tests = tcase_create("all");
    add_cases(tests, controller);
    Suite *suite = suite_create(controller->name);
    suite_add_tcase(suite, tests);

    scenes = list;
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);
    srunner_free(runner);
    scenes = NULL;
    json_decref(cor_take(&fixtures));
    json_decref(cor_take(&cases));
}
