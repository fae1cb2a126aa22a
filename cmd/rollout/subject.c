#include "rollout/internal.h"

#include <stdlib.h>

static bool find_object(struct subject *subject, struct cor_error *err)
{
    const struct rollout_kind *kind = subject->kind;
    subject->view = cor_snapshot_view(subject->snapshot);
    subject->object = cor_view_get(subject->view, subject->object_watch.kind, subject->key);
    if (!subject->object)
        return cor_fail(err, COR_E_NOT_FOUND, "%s '%s' not found in namespace '%s'", subject->noun,
                        subject->key.name, subject->key.ns);
    if (cor_is_deleting(subject->object))
        return cor_fail(err, COR_E_NOT_FOUND, "%s '%s' is being deleted", subject->noun,
                        subject->key.name);
    if (cor_is_unreadable(subject->object))
        return cor_fail(err, COR_E_INVALID, "%s '%s' holds JSON that cannot be represented",
                        subject->noun, subject->key.name);

    json_decref(subject->state);
    subject->state = kind->stored_rollout_new(subject->view, subject->object);
    return true;
}

/* Reads the object and its revisions, in the API versions that their controller reads. */
static bool take_snapshot(struct subject *subject, bool is_followed, struct cor_error *err)
{
    const struct rollout_kind *kind = subject->kind;
    subject->object_watch = is_followed ? *kind->status_watch : *kind->object_watch;
    subject->object_watch.only = &subject->key;
    subject->watches[0] = &subject->object_watch;
    subject->watches[1] = is_followed ? kind->checkpoints_watch : kind->revisions_watch;
    subject->namespaces[0] = subject->key.ns;

    struct cor_snapshot_options options = {subject->watches, subject->namespaces, is_followed};
    subject->snapshot = cor_snapshot_new(subject->api->loop, subject->api->client, &options, err);
    return subject->snapshot != NULL;
}

struct subject *subject_new(const struct cor_args *args, struct subject_options options,
                            struct cor_error *err)
{
    cor_auto(subject) subject = cor_alloc(sizeof *subject);
    subject->kind = options.kind;
    subject->noun = options.kind->type->names[1];
    subject->api = api_client_new(args, err);
    if (!subject->api)
        return NULL;

    subject->key.name = options.name;
    subject->key.ns = options.ns ?: cor_connection_namespace(subject->api->connection);
    bool is_found = take_snapshot(subject, options.is_followed, err) && find_object(subject, err);
    return is_found ? cor_take(&subject) : NULL;
}

void subject_free(struct subject *subject)
{
    if (!subject)
        return;
    json_decref(subject->state);
    cor_snapshot_free(subject->snapshot);
    api_client_free(subject->api);
    free(subject);
}

bool subject_renew(struct subject *subject, uint64_t timeout_ms, struct cor_error *err)
{
    subject->view = NULL;
    subject->object = NULL;
    return cor_snapshot_renew(subject->snapshot, timeout_ms, err) && find_object(subject, err);
}

enum cor_exit subject_report(const struct subject *subject, const char *format, ...)
{
    cor_auto_buf text = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf_printable(&text, format, args);
    va_end(args);
    printf("%s/%s %s\n", subject->noun, subject->key.name, cor_buf_str(&text));
    return COR_EXIT_OK;
}
