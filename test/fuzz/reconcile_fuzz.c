/*
 * The controllers on arbitrary objects, in the sandbox. An input is a scene: see add_scenes().
 * Whatever is stored, they must keep to their declarations, come to rest, and have nothing left to
 * write after a restart.
 */
#include "support/cases.h"
#include "support/paths.h"
#include "support/target.h"

#include "controller/plan.h"
#include "controller/setup.h"
#include "fake/sandbox.h"

#include <coracle/names.h>
#include <registry.h>

enum {
    START_SECONDS = 1767225600, /* as in the cases */
    RETRY_MS = 20,              /* enough to get over a conflict between two controllers */
    WRITE_LIMIT = 500,          /* far beyond what an input has room to ask for */
    CONTROLLER_LIMIT = 16,
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
__typeof__(cor_plan_abandon) __real_cor_plan_abandon, __wrap_cor_plan_abandon;

void __wrap_cor_plan_abandon(struct cor_plan *plan, const struct cor_error *err)
{
    require(err->code != COR_E_BUG, "a controller is at fault: %s", err->message);
    require(err->code != COR_OK && *err->message, "a controller fails without saying why");
    __real_cor_plan_abandon(plan, err);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* What every API server guarantees of metadata. All else in an object may be anything. */

static bool are_strings(const json_t *collection, enum cor_type type)
{
    bool is_right = !collection || cor_type_of(collection) == type;
    cor_each (item, collection)
        is_right &= cor_as_str(item) != NULL;
    cor_each_member (key, value, collection)
        is_right &= cor_as_str(value) != NULL;
    return is_right;
}

static bool has_sound_owners(const json_t *object)
{
    const json_t *owners = cor_get(object, "metadata", "ownerReferences");
    int controllers = 0;
    cor_each (owner, owners) {
        for (const char *const *key = COR_STRINGS("apiVersion", "kind", "name", "uid"); *key;
             key++) {
            if (!*cor_get_str_or(owner, "", *key))
                return false;
        }
        controllers += cor_get_bool(owner, false, "controller");
    }
    return owners == cor_as_array(owners) && controllers <= 1;
}

static bool is_storable(const json_t *object, const struct cor_kind *kind)
{
    bool is_in_place = kind && kind->is_cluster_scoped ? !cor_has(object, "metadata", "namespace")
                                                       : cor_is_dns_label(cor_namespace(object));
    return is_in_place && cor_is_dns_subdomain(cor_name(object)) && *cor_kind_name(object) &&
           cor_get_str(object, "apiVersion") && has_sound_owners(object) &&
           are_strings(cor_get(object, "metadata", "labels"), COR_OBJECT) &&
           are_strings(cor_get(object, "metadata", "annotations"), COR_OBJECT) &&
           are_strings(cor_get(object, "metadata", "finalizers"), COR_ARRAY);
}

/* The garbage collector removes an object that knows its owner's UID but not its name. */
static bool misnames_owner(const json_t *object, const json_t *objects)
{
    const json_t *reference = cor_controller_of(object);
    cor_each (owner, objects) {
        if (cor_is(reference, cor_uid(owner), "uid") &&
            !(cor_is(reference, cor_name(owner), "name") &&
              cor_is(reference, cor_kind_name(owner), "kind") &&
              cor_is(reference, cor_get_str(owner, "apiVersion"), "apiVersion")))
            return true;
    }
    return false;
}

struct run {
    const json_t *scene;
    struct cor_vec kinds; /* that the controllers declare */
    int writes;
    bool is_restarted;
};

static const struct cor_kind *kind_of(const struct run *run, const json_t *object)
{
    cor_vec_each (const struct cor_kind, kind, &run->kinds) {
        if (cor_is_kind(object, kind))
            return kind;
    }
    return NULL;
}

static void set_scene(struct run *run, struct cor_sandbox *sandbox)
{
    struct cor_fake_server *server = cor_sandbox_server(sandbox);
    cor_sandbox_configure(sandbox, cor_get(run->scene, "settings"));
    cor_vec_each (const struct cor_kind, kind, &run->kinds) {
        cor_auto_free char *name = cor_format("%s.%s", kind->name, kind->group);
        if (cor_has(run->scene, "serve", name))
            cor_fake_server_serve(server, kind, cor_get_bool(run->scene, true, "serve", name));
    }
    const json_t *objects = cor_get(run->scene, "objects");
    cor_each (object, objects) {
        if (is_storable(object, kind_of(run, object)) && !misnames_owner(object, objects))
            cor_fake_server_put(server, object);
    }
}

static bool is_conditional(const struct cor_fake_server_write *write)
{
    const char *holder = cor_str_equal(write->verb, "delete") ? "preconditions" : "metadata";
    return *cor_get_str_or(write->body, "", holder, "resourceVersion");
}

static int admit(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct run *run = arg;

    /* A create is how a controller finds out about a stranger that its watch does not select. */
    bool is_create = cor_str_equal(write->verb, "create");
    if (cor_str_equal(write->kind->name, "Event") || (is_create && write->stored))
        return 0;
    cor_auto_free char *text =
        cor_format("%s %s %s", write->verb, write->kind->name, write->key.name);
    cor_each_member (pattern, status, cor_get(run->scene, "refuse")) {
        *message = "the server says no";
        if (strchr(pattern, '*') == strrchr(pattern, '*') && text_matches(pattern, text))
            return cor_as_int(status, 0) == 422 ? 422 : 403;
    }

    require(is_create || is_conditional(write), "%s has no precondition", text);
    require(++run->writes < WRITE_LIMIT, "the writes never end: %s %s", text,
            json_dumps(write->body, 0));
    require(!run->is_restarted, "after a restart: %s %s", text, json_dumps(write->body, 0));
    return 0;
}

static void settle(struct cor_sandbox *sandbox)
{
    struct cor_error err;
    require(cor_sandbox_settle(sandbox, &err), "%s", err.message);
}

static void check_failures(const struct cor_sandbox *sandbox)
{
    json_auto_t *failures = cor_sandbox_failures_new(sandbox);
    cor_each (failure, failures)
        require(!text_matches("*: its writes succeed, but *", json_string_value(failure)), "%s",
                json_string_value(failure));
}

static void play(const json_t *scene, const struct cor_controller *const *controllers)
{
    struct run run = {scene};
    for (const struct cor_controller *const *each = controllers; *each; each++) {
        cor_vec_push(&run.kinds, (*each)->primary->kind);
        for (const struct cor_watch *const *watch = (*each)->watches; watch && *watch; watch++)
            cor_vec_push(&run.kinds, (*watch)->kind);
    }
    cor_auto(cor_sandbox) sandbox = cor_sandbox_new(controllers, START_SECONDS);
    set_scene(&run, sandbox);
    cor_fake_server_on_write(cor_sandbox_server(sandbox), admit, &run);
    settle(sandbox);
    cor_loop_advance(cor_sandbox_loop(sandbox), RETRY_MS);
    check_failures(sandbox);

    /* Without a write so far, a restart would only repeat what has just happened. */
    if (run.writes > 0) {
        run.is_restarted = true;
        cor_sandbox_restart(sandbox);
        settle(sandbox);
    }
    cor_vec_release(&run.kinds);
}

static bool takes_part(const json_t *scene, const char *name)
{
    cor_each (other, cor_get(scene, "also")) {
        if (cor_is(other, name))
            return true;
    }
    return cor_is(scene, name, "controller");
}

static void check(struct cor_span input)
{
    struct cor_error err;
    json_auto_t *scene = cor_json_parse(input.data, input.len, &err);
    const struct cor_controller *chosen[CONTROLLER_LIMIT] = {0};
    size_t count = 0;
    for (const struct cor_controller *const *each = builtin_controllers; *each; each++) {
        if (takes_part(scene, (*each)->name))
            chosen[count++] = *each;
    }
    if (count == 0 || !are_strings(cor_get(scene, "settings"), COR_OBJECT))
        return;

    cor_auto(cor_controller_set) controller_set =
        cor_controller_set_new(chosen, cor_get(scene, "settings"), &err);
    if (controller_set)
        play(scene, cor_controller_set_controllers(controller_set));
    else
        require_refusal(&err);
}

/* Events and resource versions mean nothing to a new server, and would only soak up mutations. */
static json_t *seed_new(const json_t *scene)
{
    json_t *seed = cor_copy(scene);
    cor_unset(seed, "objects");
    cor_each (stored, cor_get(scene, "objects")) {
        json_auto_t *object = cor_copy(stored);
        cor_unset(object, "metadata", "resourceVersion");
        if (!cor_is(object, "Event", "kind"))
            cor_append(seed, object, "objects");
    }
    return seed;
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *scenes = cor_array_new();
    for (const struct cor_controller *const *each = builtin_controllers; *each; each++)
        add_scenes(scenes, *each);
    cor_each (scene, scenes)
        cor_push(seeds, seed_new(scene));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 100};
