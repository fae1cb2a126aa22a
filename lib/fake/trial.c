#include <coracle/trial.h>

#include "base/log.h"
#include "base/self.h"
#include "controller/setup.h"
#include "fake/sandbox.h"
#include "object/builtin.h"
#include "object/object.h"
#include "json/yaml.h"

#include <stdlib.h>
#include <string.h>

enum {
    START_SECONDS = 1767225600 /* 2026-01-01T00:00:00Z */
};

struct cor_trial {
    json_t *settings;
    struct cor_controller_set *controller_set;
    struct cor_sandbox *sandbox;
    struct cor_buf writes;
};

static int note_write(void *writes, const struct cor_fake_server_write *write, const char **message)
{
    (void)message;
    if (cor_kind_equal(write->kind, &cor_kind_event))
        return 0;

    const char *ns = cor_str_equal(write->key.ns, "default") ? "" : write->key.ns;
    cor_auto_free char *key = cor_key_text_new((struct cor_key){ns, write->key.name});
    cor_buf_separate(writes, ", ");
    cor_buf_printf(writes, "%s %s %s", write->verb, write->kind->name, key);
    return 0;
}

/* What a command line with those settings, and no others, would give the controller. */
static json_t *settings_new(const struct cor_controller *controller, const json_t *given,
                            struct cor_error *err)
{
    json_auto_t *settings = cor_object_new();
    for (const struct cor_flag *const *flag = controller->flags; flag && *flag; flag++) {
        cor_auto_free char *fallback = cor_with_own_name_new((*flag)->fallback);
        cor_set_str(settings, fallback ?: "", (*flag)->name);
    }
    for (const char *const *name = controller->environment; name && *name; name++)
        cor_set_str(settings, "", *name);

    cor_each_member (name, value, given) {
        if (!cor_has(settings, name) || !cor_as_str(value)) {
            cor_fail(err, COR_E_INVALID, "'%s' must be a setting of the controller, and a string",
                     name);
            return NULL;
        }
        cor_set(settings, value, name);
    }
    return cor_take(&settings);
}

struct cor_trial *cor_trial_new(const struct cor_controller *controller, const json_t *settings,
                                struct cor_error *err)
{
    cor_log_configure(COR_LOG_NONE, COR_LOG_TEXT);
    cor_auto(cor_trial) trial = cor_alloc(sizeof *trial);
    if (!cor_declaration_check(controller, err) ||
        !(trial->settings = settings_new(controller, settings, err)))
        return NULL;
    trial->controller_set = cor_controller_set_new(
        (const struct cor_controller *[]){controller, NULL}, trial->settings, err);
    if (!trial->controller_set)
        return NULL;

    trial->sandbox =
        cor_sandbox_new(cor_controller_set_controllers(trial->controller_set), START_SECONDS);
    cor_sandbox_configure(trial->sandbox, trial->settings);
    cor_fake_server_on_write(cor_sandbox_server(trial->sandbox), note_write, &trial->writes);
    return cor_take(&trial);
}

void cor_trial_free(struct cor_trial *trial)
{
    if (!trial)
        return;
    cor_sandbox_free(trial->sandbox);
    cor_controller_set_free(trial->controller_set);
    json_decref(trial->settings);
    cor_buf_release(&trial->writes);
    free(trial);
}

static const struct cor_kind *declared_kind(const struct cor_trial *trial, const json_t *object)
{
    const struct cor_controller *controller =
        cor_controller_set_controllers(trial->controller_set)[0];
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if (cor_is_kind(object, (*watch)->kind))
            return (*watch)->kind;
    }
    return cor_is_kind(object, controller->primary->kind) ? controller->primary->kind : NULL;
}

static bool complete(const struct cor_trial *trial, json_t *object, struct cor_error *err)
{
    const struct cor_kind *kind = declared_kind(trial, object);
    cor_auto_free char *api_version = cor_str_copy(cor_get_str(object, "apiVersion"));
    if (!kind || !cor_is_among(cor_key_split(api_version).name, kind->versions))
        return cor_fail(err, COR_E_INVALID, "the controller declares no kind '%s' in '%s'",
                        cor_kind_name(object), cor_get_str(object, "apiVersion"));
    if (!*cor_name(object))
        return cor_fail(err, COR_E_INVALID, "a %s has no 'metadata.name'", kind->name);

    if (!kind->is_cluster_scoped && !*cor_namespace(object))
        cor_set_str(object, "default", "metadata", "namespace");
    if (!cor_has(object, "status"))
        cor_set(object, cor_get(cor_trial_get(trial, kind, cor_key_of(object)), "status"),
                "status");
    return true;
}

bool cor_trial_put(struct cor_trial *trial, const char *text, struct cor_error *err)
{
    json_auto_t *objects = cor_manifests_new(text, strlen(text), "text", err);
    if (!objects)
        return false;
    cor_each_edit (object, objects) {
        if (!complete(trial, object, err))
            return false;
    }
    cor_sandbox_load(trial->sandbox, objects);
    return true;
}

void cor_trial_remove(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key)
{
    json_auto_t *object = cor_copy(cor_trial_get(trial, kind, key));
    if (object)
        cor_fake_server_remove(cor_sandbox_server(trial->sandbox), object);
}

void cor_trial_restart(struct cor_trial *trial)
{
    cor_sandbox_restart(trial->sandbox);
}

bool cor_trial_run(struct cor_trial *trial, uint64_t duration_ms, struct cor_error *err)
{
    cor_buf_truncate(&trial->writes, 0);
    if (!cor_sandbox_settle(trial->sandbox, err) ||
        !cor_sandbox_advance(trial->sandbox, duration_ms, err))
        return false;

    json_auto_t *failures = cor_sandbox_failures_new(trial->sandbox);
    return cor_len(failures) == 0 ||
           cor_fail(err, COR_E_INVALID, "%s", cor_as_str(cor_at(failures, 0)));
}

const char *cor_trial_writes(const struct cor_trial *trial)
{
    return cor_buf_str(&trial->writes);
}

const json_t *cor_trial_get(const struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key)
{
    return cor_storage_get(cor_fake_server_storage(cor_sandbox_server(trial->sandbox)), kind, key);
}
