/*
 * An AdmissionReview from its bytes to our reply, with the volumes webhook judging a small cluster.
 */
#include "support/fixtures.h"
#include "support/target.h"

#include "base/text.h"
#include "controller/view.h"
#include "fake/sandbox.h"
#include "webhook/admission.h"

#include "volumes/volumes.h"

#include <string.h>

static const struct cor_controller *const controllers[] = {&volumes_controller, NULL};

/* Beside the fixtures, a claim of each sort that is judged in its own way. */
static void add_claim(json_t *objects, const char *name, const char *mode, const char *driver)
{
    cor_push(objects, json_pack("{sssss{ssss}s{s[s]ss}}", "apiVersion", "v1", "kind",
                                "PersistentVolumeClaim", "metadata", "namespace", "shop", "name",
                                name, "spec", "accessModes", mode, "volumeName", name));
    cor_push(objects, json_pack("{sssss{ss}s{s[s]s{ss}}}", "apiVersion", "v1", "kind",
                                "PersistentVolume", "metadata", "name", name, "spec", "accessModes",
                                mode, "csi", "driver", driver));
}

/* It is only read, so all inputs share it. */
static struct cor_sandbox *cluster(void)
{
    static struct cor_sandbox *sandbox;
    if (sandbox)
        return sandbox;
    json_auto_t *objects = fixture_objects_new("volumes/fixtures");
    add_claim(objects, "one-node", "ReadWriteOnce", "block.example.com");
    add_claim(objects, "one-writer", "ReadWriteOnce", "csi-rbd");
    add_claim(objects, "shared", "ReadWriteMany", "files.example.com");
    sandbox = cor_sandbox_new(controllers, 0);
    cor_sandbox_load(sandbox, objects);
    struct cor_error err;
    require(cor_sandbox_settle(sandbox, &err), "%s", err.message);
    return sandbox;
}

static void check_text(const char *got, const json_t *want, const char *field)
{
    require(strcmp(got, cor_as_str(want) ?: "") == 0, "'%s' is read as '%s'", field, got);
}

static void check_object(const json_t *got, const json_t *sent)
{
    json_auto_t *want = cor_copy(cor_as_object(sent));
    cor_unset(want, "metadata", "managedFields");
    require_equal(got, want, "an object is read as another");
}

static void check_reading(const struct cor_review *review, const json_t *request)
{
    check_text(review->operation, cor_get(request, "operation"), "operation");
    check_text(review->group, cor_get(request, "resource", "group"), "group");
    check_text(review->plural, cor_get(request, "resource", "resource"), "resource");
    check_text(review->subresource, cor_get(request, "subResource"), "subResource");
    check_text(review->key.ns, cor_get(request, "namespace"), "namespace");
    check_text(review->key.name, cor_get(request, "name"), "name");
    check_object(review->object, cor_get(request, "object"));
    check_object(review->old_object, cor_get(request, "oldObject"));
}

static struct cor_verdict *verdict_new(const struct cor_review *review)
{
    cor_auto(cor_view) view = cor_sandbox_view_new(cluster(), controllers[0]);
    struct cor_verdict *verdict = cor_verdict_new();
    controllers[0]->webhook->judge(view, review, verdict);
    require(!cor_view_first_fault(view), "%s", cor_view_first_fault(view));
    return verdict;
}

static void check_reply(const struct cor_verdict *verdict, const char *uid)
{
    cor_auto_buf text = {0};
    cor_verdict_write(&text, verdict, uid);
    json_auto_t *reply = strict_json_new((struct cor_span){text.data, text.len});
    json_auto_t *valid_uid = cor_str_new(uid);
    const json_t *response = cor_get(reply, "response");
    require_equal(cor_get(response, "uid"), valid_uid, "the reply is to another request");
    require(cor_get_bool(response, false, "allowed") != cor_has(response, "status", "message"),
            "the reply neither allows nor says why not");
    cor_each (warning, cor_get(response, "warnings")) {
        size_t len = json_string_length(warning);
        require(len > 0 && len <= 256 && !cor_has_control(json_string_value(warning), len),
                "the API server would drop the warning '%s'", json_string_value(warning));
    }
}

/* Whatever is wrong with a workload, its labels can be edited, and it can be deleted. */
static void check_leniency(struct cor_review review)
{
    review.old_object = review.object;
    for (const char *const *operation = COR_STRINGS("UPDATE", "DELETE"); *operation; operation++) {
        review.operation = *operation;
        cor_auto(cor_verdict) verdict = verdict_new(&review);
        require(cor_len(verdict->denials) == 0, "a harmless %s is denied", *operation);
    }
}

static bool is_review(const json_t *json)
{
    const char *uid = cor_get_str_or(json, "", "request", "uid");
    return cor_is(json, COR_REVIEW_API_VERSION, "apiVersion") &&
           cor_is(json, COR_REVIEW_KIND, "kind") && *uid && strlen(uid) <= 256;
}

static void check(struct cor_span input)
{
    cor_auto_buf body = {0};
    cor_buf_add(&body, input.data, input.len);
    struct cor_error err;
    cor_auto(cor_admission_review) admission = cor_admission_review_new(&body, &err);

    /* Keys are compared as they are spelled, and the API server escapes none of these. */
    json_auto_t *sent =
        strstr(body.data, "\\u006") || strstr(body.data, "\\u007") ? NULL : strict_json_new(input);
    if (sent)
        require(is_review(sent) == (admission != NULL), "%s", admission ? "taken" : err.message);
    if (!admission) {
        require_refusal(&err);
        return;
    }

    struct cor_review review = cor_admission_review_open(admission);
    if (sent) {
        check_text(admission->uid, cor_get(sent, "request", "uid"), "uid");
        check_reading(&review, cor_get(sent, "request"));
    }
    cor_auto(cor_verdict) verdict = verdict_new(&review);
    check_reply(verdict, admission->uid);
    check_leniency(review);
}

static json_t *review_new(const json_t *object, const json_t *old)
{
    json_t *review =
        json_pack("{ssss}", "apiVersion", COR_REVIEW_API_VERSION, "kind", COR_REVIEW_KIND);
    json_t *request = cor_edit_object(review, "request");
    cor_set_str(request, "1", "uid");
    cor_set_str(request, old ? "UPDATE" : "CREATE", "operation");
    cor_set_str(request, "apps", "resource", "group");
    cor_set_str(request, "deployments", "resource", "resource");
    cor_set_str(request, cor_is(object, "Scale", "kind") ? "scale" : NULL, "subResource");
    cor_set_str(request, "shop", "namespace");
    cor_set_str(request, cor_name(object), "name");
    cor_set(request, object, "object");
    cor_set(request, old, "oldObject");
    cor_edit_array(request, "object", "metadata", "managedFields");
    return review;
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *objects = fixture_objects_new("volumes");
    struct dice dice = {0};
    json_auto_t *claims = json_pack("[ssss]", "data", "one-node", "one-writer", "shared");
    cor_each_edit (object, objects) {
        cor_push(seeds, review_new(object, NULL));
        json_auto_t *old = cor_copy(object);
        cor_set_int(object, 3, "spec", "replicas");
        cor_each_edit (volume, cor_edit(object, "spec", "template", "spec", "volumes"))
            cor_set(volume, draw(&dice, claims), "persistentVolumeClaim", "claimName");
        cor_push(seeds, review_new(object, old));
    }
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 80};
