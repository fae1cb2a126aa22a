/*
 * An object against its CRD: pruning, defaults, and the checks with their regular expressions and
 * CEL. An input is a list of the object and, for an update, the one before it.
 */
#include "meta/crd.h"
#include "meta/object_meta.h"
#include "support/fixtures.h"
#include "support/target.h"

#include <stdlib.h>

static void keep_message(void *messages, const struct fault *fault)
{
    cor_auto_free char *message = fault_message_new(fault);
    json_t *valid = json_string(message);
    require(valid, "the message '%s' is not UTF-8", message);
    cor_push(messages, valid);
}

#define KEEPING(messages) (&(const struct fault_handler){keep_message, (messages)})

/* What the server would store. The unknown fields are added to `messages`. */
static json_t *stored_new(const struct crd *crd, const json_t *object, json_t *messages)
{
    json_t *stored = cor_copy(object);
    schema_prune(crd->schema, stored, NULL, NULL, KEEPING(messages));
    object_meta_prune(stored, NULL, KEEPING(messages));
    schema_default(crd->schema, stored);
    return stored;
}

static json_t *faults_new(const struct crd *crd, const json_t *object, const json_t *old)
{
    json_t *messages = cor_array_new();
    schema_check(crd->schema, object, old, NULL, KEEPING(messages));
    return messages;
}

/* Otherwise a dump of a cluster would not pass the checks that its objects have passed. */
static void check_storing_again(const struct crd *crd, const json_t *stored)
{
    json_auto_t *unknown = cor_array_new();
    json_auto_t *again = stored_new(crd, stored, unknown);
    require_equal(again, stored, "storing it again changes it");
    require(cor_len(unknown) == 0, "pruning has left this: %s", cor_as_str(cor_at(unknown, 0)));
}

/* An update may keep a fault that the stored object has. It cannot bring one in. */
static void check_update(const struct crd *crd, const json_t *object, const json_t *old,
                         const json_t *when_created)
{
    json_auto_t *of_old = faults_new(crd, old, NULL);
    json_auto_t *when_updated = faults_new(crd, object, old);
    require(cor_len(of_old) > 0 || cor_len(when_updated) > 0 || cor_len(when_created) == 0,
            "an update lets this through: %s", cor_as_str(cor_at(when_created, 0)));
}

static void check(struct cor_span input)
{
    json_auto_t *objects = strict_json_new(input);
    const struct crd *crd = crd_of(cor_at(objects, 0));
    if (!crd)
        return;
    json_auto_t *messages = cor_array_new();
    json_auto_t *object = stored_new(crd, cor_at(objects, 0), messages);
    check_storing_again(crd, object);
    object_meta_check(object, KEEPING(messages));

    json_auto_t *when_created = faults_new(crd, object, NULL);
    if (cor_as_object(cor_at(objects, 1))) {
        json_auto_t *old = stored_new(crd, cor_at(objects, 1), messages);
        check_update(crd, object, old, when_created);
    }
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *objects = fixture_objects_new("");
    const json_t *previous = NULL;
    cor_each (object, objects) {
        if (!crd_of(object))
            continue;
        json_t *seed = cor_array_new();
        cor_append(seed, object);
        if (crd_of(previous) == crd_of(object))
            cor_append(seed, previous);
        cor_push(seeds, seed);
        previous = object;
    }
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 95};
