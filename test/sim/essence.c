#include "essence.h"

#include "cli/plan/output.h"

#include "builtin/kinds.h"
#include "hybrid/keys.h"
#include "hybrid/kinds.h"
#include "hybrid/reasons.h"

#include <string.h>

enum {
    SUFFIX_LEN = 5,
    UID_LEN = 36,
};

static const char *const *const incidental =
    COR_STRINGS("resourceVersion", "generation", "creationTimestamp", "managedFields",
                "lastTransitionTime", "lastUpdateTime", "timestamp", "time", "revision",
                "collisionCount", "controller.kubernetes.io/hash");

static bool is_revision(const json_t *object)
{
    return cor_is_kind(object, &cor_kind_controller_revision);
}

/* Its name ends in another hash if the first was taken. A wrapper has a prefix, but no owner. */
static bool is_pool_workload(const json_t *object)
{
    return cor_has(object, "metadata", "generateName") && cor_controller_of(object) &&
           cor_is(object, "apps/v1", "apiVersion");
}

static char *plain_name_new(const json_t *object)
{
    const char *name = cor_name(object);
    if (!is_pool_workload(object) && !is_revision(object))
        return cor_str_copy(name);
    return cor_format("%.*s", (int)(strrchr(name, '-') + 1 - name), name);
}

static char *id_new(const json_t *object)
{
    cor_auto_free char *name = plain_name_new(object);
    return cor_format("%s %s/%s", cor_kind_name(object), cor_namespace(object), name);
}

void essence_note(json_t *ids, const json_t *object)
{
    cor_auto_free char *id = id_new(object);
    if (!is_revision(object))
        cor_set_bool(ids, true, id);
}

static json_t *aliases_new(const json_t *objects)
{
    json_t *aliases = cor_object_new();
    cor_each (object, objects) {
        cor_auto_free char *name = plain_name_new(object);
        cor_auto_free char *uid = cor_format("uid-of-%s-%s", cor_kind_name(object), name);
        cor_set_str(aliases, uid, cor_uid(object));
        cor_set_str(aliases, name, cor_name(object));
    }
    return aliases;
}

/* Replaces each word that has an alias, and each UID at the end of a word. */
static json_t *aliased_new(struct cor_buf *text, const json_t *aliases)
{
    cor_auto_buf out = {0};
    for (char *word = text->data; *word;) {
        size_t len = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-");
        size_t skipped = len > UID_LEN ? len - UID_LEN : 0;
        bool is_uid = len >= UID_LEN && word[len - 13] == '-' && word[len - 18] == '-' &&
                      word[len - 23] == '-' && word[len - 28] == '-';
        const json_t *alias =
            len > SUFFIX_LEN ? json_object_getn(aliases, word + skipped, len - skipped) : NULL;
        cor_buf_add(&out, word, alias || is_uid ? skipped : len);
        cor_buf_add_str(&out, cor_as_str(alias) ?: is_uid ? "uid-of-nothing" : "");
        word += len;
        if (*word)
            cor_buf_add_char(&out, *word++);
    }
    return json_loadb(out.data, out.len, 0, NULL);
}

static int compare_types(const json_t *a, const json_t *b)
{
    return strcmp(cor_get_str(a, "type"), cor_get_str(b, "type"));
}

/* Returns whether it is a list or a mapping that is now empty. */
static bool strip(json_t *json, int64_t generation)
{
    cor_each_member (key, value, json) {
        if (cor_str_equal(key, "observedGeneration"))
            cor_set_bool(json, cor_as_int(value, 0) == generation, key);
        else if (cor_str_equal(key, "deletionTimestamp"))
            cor_set_bool(json, true, key);
        else if (cor_is_among(key, incidental) || strip((json_t *)value, generation))
            cor_unset(json, key);
    }
    cor_each_edit (item, json)
        strip(item, generation);
    return cor_len(json) == 0 && (cor_as_object(json) || cor_as_array(json));
}

static bool is_kept(const json_t *object, const json_t *current_revisions)
{
    return !cor_is(object, "Event", "kind") &&
           (!is_revision(object) || cor_has(current_revisions, cor_name(object)));
}

/* The annotation is JSON, with times inside. */
static void unpack_finished_jobs(json_t *object)
{
    struct cor_error ignored;
    const char *text = cor_annotation(object, HYB_FINISHED_JOBS);
    if (text)
        cor_put(object, cor_json_parse(text, strlen(text), &ignored), "metadata", "annotations",
                HYB_FINISHED_JOBS);
}

/*
 * A Deployable's history has the versions that the controller happened to see while it could place
 * them. Only the newest revision of one that is placed is the same in every run.
 */
static void drop_earlier_revisions(json_t *deployable)
{
    json_t *history = cor_edit(deployable, "status", HYB_HISTORY);
    while (cor_len(history) > 1)
        cor_remove_at(history, 0);
    if (cor_is(cor_condition_of(deployable, "Ready"), HYB_PLACEMENT_UNRESOLVED, "reason") ||
        !cor_has(deployable, "spec", "placement"))
        cor_unset(deployable, "status", HYB_HISTORY);
}

static json_t *bare_new(const json_t *object, const json_t *aliases)
{
    json_auto_t *bare = cor_copy(object);
    unpack_finished_jobs(bare);
    if (cor_is_kind(object, &kind_hybrid_deployable))
        drop_earlier_revisions(bare);
    strip(bare, cor_generation(object));
    if (cor_has(bare, "status", "conditions"))
        cor_list_sort(cor_edit(bare, "status", "conditions"), compare_types);

    /* These depend on which templates a pool's workload has had on the way. */
    if (is_pool_workload(object)) {
        cor_unset(bare, "spec", "template", "metadata", "labels",
                  "apps.openyurt.io/controller-revision-hash");
        cor_set_annotation(bare, "coracle.dev/earlier-templates", NULL);
    }

    /* The agent's feedback counts the generations of the cluster's objects. */
    cor_each_edit (entry, cor_edit(bare, "status", "resourceStatus", "manifests"))
        cor_unset(entry, "statusFeedback");

    cor_auto_buf text = {0};
    cor_json_write(&text, bare);
    return aliased_new(&text, aliases);
}

json_t *essence_new(const struct cor_fake_server *server)
{
    json_auto_t *objects = cor_fake_server_objects_new(server);
    json_auto_t *aliases = aliases_new(objects);
    json_auto_t *current_revisions = cor_object_new();
    cor_each (object, objects)
        cor_set_bool(current_revisions, true,
                     cor_get_str_or(object, "", "status", "currentRevision"));

    json_t *essence = cor_object_new();
    cor_each (object, objects) {
        if (!is_kept(object, current_revisions))
            continue;
        cor_auto_free char *id = id_new(object);
        cor_push(essence, bare_new(object, aliases), id);
    }
    return essence;
}

void essence_explain(struct cor_buf *out, const json_t *expected, const json_t *actual)
{
    json_auto_t *changes = cor_changes_new(expected, actual);
    cor_each (change, changes) {
        cor_buf_printf(out, "\n  %s\n    undisturbed: ", cor_get_str(change, "path"));
        cor_json_write(out, cor_get(change, "before") ?: json_null());
        cor_buf_add_str(out, "\n    here:        ");
        cor_json_write(out, cor_get(change, "after") ?: json_null());
    }
}
