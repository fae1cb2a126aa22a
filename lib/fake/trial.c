#include <coracle/trial.h>

#include "base/log.h"
#include "base/self.h"
#include "controller/compatibility.h"
#include "controller/field_check.h"
#include "controller/finalizer.h"
#include "controller/setup.h"
#include "fake/deletion.h"
#include "fake/outside.h"
#include "fake/sandbox.h"
#include "fake/statuses.h"
#include "fake/write_log.h"
#include "object/object.h"
#include "json/yaml.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    START_SECONDS = 1767225600 /* 2026-01-01T00:00:00Z */
};

struct cor_trial {
    json_t *settings;
    struct cor_controller_set *controller_set;
    struct cor_sandbox *sandbox;
    struct cor_fake_outside *outside;
    bool checks_fields;
    struct cor_write_log log;
    json_t *deletions;       /* the UIDs that cor_trial_delete() has marked, as keys */
    struct cor_error misuse; /* of a function that returns no error; it fails every run */
    struct cor_buf step_error;
};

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
    for (const struct cor_flag *const *flag = controller->flags; flag && *flag; flag++) {
        if ((*flag)->is_required && !cor_has(given, (*flag)->name)) {
            cor_fail(err, COR_E_INVALID, "the setting '%s' is required", (*flag)->name);
            return NULL;
        }
    }
    return cor_take(&settings);
}

static struct cor_trial *trial_new(const struct cor_controller *controller, const json_t *settings,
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
    cor_fake_server_on_write(cor_sandbox_server(trial->sandbox), cor_write_log_admit, &trial->log);
    trial->outside = cor_fake_outside_new(cor_sandbox_loop(trial->sandbox), &trial->log.writes);
    cor_sandbox_call_through(trial->sandbox, cor_fake_outside_transport(trial->outside), false);
    trial->deletions = cor_object_new();
    return cor_take(&trial);
}

struct cor_trial *cor_trial_new_for(int headers_version, const struct cor_controller *controller,
                                    const json_t *settings, struct cor_error *err)
{
    struct cor_error unasked;
    err = err ?: &unasked;
    struct cor_trial *trial =
        cor_version_check(headers_version, err) ? trial_new(controller, settings, err) : NULL;
    if (trial)
        trial->checks_fields = true;
    else if (err == &unasked)
        fprintf(stderr, "cannot start the trial: %s\n", unasked.message);
    return trial;
}

/* Tests that were built against 0.1 call this one. Their reads stay unchecked, as they were. */
struct cor_trial *(cor_trial_new)(const struct cor_controller *controller, const json_t *settings,
                                  struct cor_error *err)
{
    struct cor_trial *trial = cor_trial_new_for(COR_VERSION_OF(0, 1, 0), controller, settings, err);
    if (trial)
        trial->checks_fields = false;
    return trial;
}

void cor_trial_free(struct cor_trial *trial)
{
    if (!trial)
        return;
    cor_sandbox_free(trial->sandbox);
    cor_fake_outside_free(trial->outside);
    cor_controller_set_free(trial->controller_set);
    json_decref(trial->settings);
    json_decref(trial->deletions);
    cor_write_log_release(&trial->log);
    cor_buf_release(&trial->step_error);
    free(trial);
}

static const struct cor_controller *controller_of(const struct cor_trial *trial)
{
    return cor_controller_set_controllers(trial->controller_set)[0];
}

static const struct cor_kind *declared_kind(const struct cor_trial *trial, const json_t *object)
{
    const struct cor_controller *controller = controller_of(trial);
    for (const struct cor_watch *const *watch = controller->watches; watch && *watch; watch++) {
        if (cor_is_kind(object, (*watch)->kind))
            return (*watch)->kind;
    }
    return cor_is_kind(object, controller->primary->kind) ? controller->primary->kind : NULL;
}

/* A test's text describes what the user applies, and so lacks what the runtime and a delete add. */
static void keep_deletion_state(const struct cor_trial *trial, json_t *object, const json_t *stored)
{
    const struct cor_finalizer *finalizer = controller_of(trial)->finalizer;
    if (finalizer && cor_has_finalizer(stored, finalizer->name))
        cor_add_finalizer(object, finalizer->name);

    if (!cor_has(trial->deletions, cor_uid(stored)))
        return;
    for (const char *const *key = COR_STRINGS("deletionTimestamp", "deletionGracePeriodSeconds");
         *key; key++)
        cor_set(object, cor_get(stored, "metadata", *key), "metadata", *key);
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
    const json_t *stored = cor_trial_get(trial, kind, cor_key_of(object));
    if (!cor_has(object, "status"))
        cor_set(object, cor_get(stored, "status"), "status");

    bool is_another_object = *cor_uid(object) && !cor_str_equal(cor_uid(object), cor_uid(stored));
    if (!is_another_object)
        keep_deletion_state(trial, object, stored);
    return true;
}

static bool has_finalizers(const json_t *object)
{
    return cor_len(cor_get_array(object, "metadata", "finalizers")) > 0;
}

static void remove_if_finalized(struct cor_trial *trial, const json_t *object)
{
    const struct cor_kind *kind = declared_kind(trial, object);
    const json_t *stored = cor_trial_get(trial, kind, cor_key_of(object));
    if (cor_has(trial->deletions, cor_uid(stored)) && !has_finalizers(stored))
        cor_trial_remove(trial, kind, cor_key_of(object));
}

bool cor_trial_put(struct cor_trial *trial, const char *text, struct cor_error *err)
{
    err = err ?: &(struct cor_error){0};
    json_auto_t *objects = cor_manifests_new(text, strlen(text), "text", err);
    if (!objects)
        return false;
    cor_each_edit (object, objects) {
        if (!complete(trial, object, err))
            return false;
    }
    cor_sandbox_load(trial->sandbox, objects);
    cor_each (object, objects)
        remove_if_finalized(trial, object);
    return true;
}

void cor_trial_make_healthy(struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key)
{
    json_auto_t *object = cor_copy(cor_trial_get(trial, kind, key));
    json_t *status = cor_fake_status_new(object, NULL);
    if (!status) {
        cor_fail(&trial->misuse, COR_E_BUG, "cannot make %s '%s' healthy: %s", kind->name, key.name,
                 object ? "it needs no status, or one that only you know" : "there is none");
        return;
    }
    cor_put(object, status, "status");
    cor_fake_server_put(cor_sandbox_server(trial->sandbox), object);
}

void cor_trial_remove(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key)
{
    json_auto_t *object = cor_copy(cor_trial_get(trial, kind, key));
    if (object)
        cor_fake_server_remove(cor_sandbox_server(trial->sandbox), object);
}

void cor_trial_delete(struct cor_trial *trial, const struct cor_kind *kind, struct cor_key key)
{
    const json_t *stored = cor_trial_get(trial, kind, key);
    if (!has_finalizers(stored)) {
        cor_trial_remove(trial, kind, key);
        return;
    }
    json_auto_t *object =
        cor_fake_deleting_new(stored, cor_loop_unix_seconds(cor_sandbox_loop(trial->sandbox)));
    cor_set_bool(trial->deletions, true, cor_uid(object));
    cor_fake_server_put(cor_sandbox_server(trial->sandbox), object);
}

void cor_trial_fail_write(struct cor_trial *trial, const char *write, int http_status, size_t times)
{
    cor_write_log_refuse(&trial->log, write, http_status, times, &trial->misuse);
}

void cor_trial_reply(struct cor_trial *trial, const char *request, struct cor_trial_reply reply)
{
    cor_fake_outside_script(trial->outside, request, reply);
}

bool cor_trial_send(struct cor_trial *trial, struct cor_key key, const char *message)
{
    struct cor_channel *channel = cor_sandbox_channel(trial->sandbox, controller_of(trial));
    return channel && cor_channel_send(channel, key, message);
}

void cor_trial_restart(struct cor_trial *trial)
{
    cor_sandbox_restart(trial->sandbox);
}

static bool has_found_nothing(const struct cor_field_check *check, struct cor_error *err)
{
    json_auto_t *findings = cor_field_check_findings_new(check);
    cor_auto_buf message = {0};
    cor_each (finding, findings) {
        cor_buf_separate(&message, "; ");
        cor_buf_add_str(&message, cor_as_str(finding));
    }
    return message.len == 0 || cor_fail(err, COR_E_BUG, "%s", message.data);
}

bool cor_trial_run(struct cor_trial *trial, uint64_t duration_ms, struct cor_error *err)
{
    cor_buf_truncate(&trial->log.writes, 0);
    cor_buf_truncate(&trial->log.events, 0);
    if (trial->misuse.code != COR_OK)
        return cor_fail(err, trial->misuse.code, "%s", trial->misuse.message);

    /* An undeclared field is told first, since it is the likely cause of any other failure. */
    cor_auto(cor_field_check) check = trial->checks_fields ? cor_field_check_new() : NULL;
    bool has_settled = cor_sandbox_settle(trial->sandbox, err) &&
                       cor_sandbox_advance(trial->sandbox, duration_ms, err);
    bool is_scripted = cor_fake_outside_check(trial->outside, err);
    if ((check && !has_found_nothing(check, err)) || !is_scripted || !has_settled)
        return false;

    json_auto_t *failures = cor_sandbox_failures_new(trial->sandbox);
    return cor_len(failures) == 0 ||
           cor_fail(err, COR_E_INVALID, "%s", cor_as_str(cor_at(failures, 0)));
}

const char *cor_trial_writes(const struct cor_trial *trial)
{
    return cor_buf_str(&trial->log.writes);
}

const char *cor_trial_events(const struct cor_trial *trial)
{
    return cor_buf_str(&trial->log.events);
}

const char *cor_trial_step(struct cor_trial *trial, const char *text, uint64_t duration_ms)
{
    if (!trial)
        return "error: the trial has not started";
    struct cor_error err;
    if (cor_trial_put(trial, text, &err) && cor_trial_run(trial, duration_ms, &err))
        return cor_trial_writes(trial);
    cor_buf_truncate(&trial->step_error, 0);
    cor_buf_printf(&trial->step_error, "error: %s", err.message);
    return cor_buf_str(&trial->step_error);
}

const json_t *cor_trial_get(const struct cor_trial *trial, const struct cor_kind *kind,
                            struct cor_key key)
{
    return cor_storage_get(cor_fake_server_storage(cor_sandbox_server(trial->sandbox)), kind, key);
}
