#include "webhook/admission.h"

#include "base/log.h"
#include "base/text.h"
#include "controller/view.h"

#include <stdlib.h>
#include <string.h>

enum {
    UID_LIMIT = 256,
    VALUE_LIMIT = 200000,
    MESSAGE_LIMIT = 10,
    DENIAL_BYTES = 4096,
    WARNING_BYTES = 256, /* the API server may cut a longer one */
};

/* The request. */

struct wanted {
    const char *key;
    struct cor_span *value;
};

/* Finds several members in one walk. Returns whether `object` is one, and well formed. */
static bool pick(struct cor_span object, const struct wanted *wanted, size_t count)
{
    struct cor_walk member = cor_walk_of(object);
    while (cor_walk_next(&member)) {
        for (size_t i = 0; i < count; i++) {
            if (cor_span_is(member.key, wanted[i].key))
                *wanted[i].value = member.value;
        }
    }
    return cor_span_is_object(object) && !member.is_malformed;
}

static bool is_all_of(struct cor_span value, const struct cor_buf *body)
{
    const char *rest = value.data + value.len;
    return rest + strspn(rest, " \t\r\n") == body->data + body->len;
}

static bool find_request(const struct cor_buf *body, struct cor_span *request,
                         struct cor_error *err)
{
    struct cor_span api_version = {0};
    struct cor_span kind = {0};
    const struct wanted wanted[] = {
        {"apiVersion", &api_version}, {"kind", &kind}, {"request", request}};

    struct cor_span review = cor_span_of(body->data, body->len);
    if (!pick(review, wanted, COR_COUNT(wanted)) || !is_all_of(review, body))
        return cor_fail(err, COR_E_INVALID, "the body is not a JSON object");

    /* Some encoders escape the slash. */
    cor_auto_free char *version = cor_span_str_new(api_version);
    if (!cor_str_equal(version, COR_REVIEW_API_VERSION) || !cor_span_is(kind, COR_REVIEW_KIND))
        return cor_fail(err, COR_E_INVALID,
                        "the body is not an " COR_REVIEW_KIND " of " COR_REVIEW_API_VERSION);
    return true;
}

/* "" unless `span` is a string. */
static const char *keep_string(struct cor_admission_review *admission, struct cor_span span)
{
    char *text = cor_span_str_new(span) ?: cor_str_copy("");
    cor_vec_push(&admission->strings, text);
    return text;
}

static bool read_request(struct cor_admission_review *admission, struct cor_span request,
                         struct cor_error *err)
{
    struct {
        struct cor_span uid, operation, resource, subresource, ns, name;
    } found = {0};
    const struct wanted wanted[] = {
        {"uid", &found.uid},
        {"operation", &found.operation},
        {"resource", &found.resource},
        {"subResource", &found.subresource},
        {"namespace", &found.ns},
        {"name", &found.name},
        {"object", &admission->object_text},
        {"oldObject", &admission->old_object_text},
    };
    if (!pick(request, wanted, COR_COUNT(wanted)))
        return cor_fail(err, COR_E_INVALID, "'request' is not a JSON object");

    admission->uid = keep_string(admission, found.uid);
    if (!*admission->uid || strlen(admission->uid) > UID_LIMIT)
        return cor_fail(err, COR_E_INVALID, "'request.uid' must be a string of 1 to %d bytes",
                        UID_LIMIT);

    admission->request = (struct cor_review){
        .operation = keep_string(admission, found.operation),
        .group = keep_string(admission, cor_span_get(found.resource, "group")),
        .plural = keep_string(admission, cor_span_get(found.resource, "resource")),
        .subresource = keep_string(admission, found.subresource),
        .key = {keep_string(admission, found.ns), keep_string(admission, found.name)},
    };
    return true;
}

struct cor_admission_review *cor_admission_review_new(const struct cor_buf *body,
                                                      struct cor_error *err)
{
    cor_auto(cor_admission_review) admission = cor_alloc(sizeof *admission);
    struct cor_span request = {0};
    if (!find_request(body, &request, err) || !read_request(admission, request, err))
        return NULL;
    return cor_take(&admission);
}

void cor_admission_review_free(struct cor_admission_review *admission)
{
    if (!admission)
        return;
    cor_vec_each (char, text, &admission->strings)
        free(text);
    cor_vec_release(&admission->strings);
    json_decref((json_t *)admission->request.object);
    json_decref((json_t *)admission->request.old_object);
    free(admission);
}

/* Every value follows a comma or an opening bracket. Those in strings make this an overestimate. */
static bool has_too_many_values(const struct cor_buf *text)
{
    size_t count = 0;
    for (size_t i = 0; text->len > VALUE_LIMIT && i < text->len; i++)
        count += text->data[i] == ',' || text->data[i] == '[' || text->data[i] == '{';
    return count > VALUE_LIMIT;
}

/* Adds `whole` with null in place of `part`, which is inside it or absent. */
static void add_without(struct cor_buf *out, struct cor_span whole, struct cor_span part)
{
    const char *rest = whole.data;
    if (part.data) {
        cor_buf_add(out, whole.data, (size_t)(part.data - whole.data));
        cor_buf_add_str(out, "null");
        rest = part.data + part.len;
    }
    cor_buf_add(out, rest, (size_t)(whole.data + whole.len - rest));
}

/* managedFields is cut out before parsing: it is often half of the text, and most of the tree. */
static json_t *object_new(struct cor_span whole)
{
    if (!cor_span_is_object(whole))
        return NULL;
    struct cor_span managed = cor_span_get(cor_span_get(whole, "metadata"), "managedFields");
    cor_auto_buf text = {0};
    add_without(&text, whole, managed);
    if (has_too_many_values(&text))
        return NULL;

    json_t *object = cor_json_parse(text.data, text.len, NULL);
    if (object && managed.data)
        cor_unset(object, "metadata", "managedFields");
    return object;
}

struct cor_review cor_admission_review_open(struct cor_admission_review *admission)
{
    struct cor_review *request = &admission->request;
    request->object = request->object ?: object_new(admission->object_text);
    request->old_object = request->old_object ?: object_new(admission->old_object_text);
    return *request;
}

/* The verdict. */

struct cor_verdict *cor_verdict_new(void)
{
    struct cor_verdict *verdict = cor_alloc(sizeof *verdict);
    *verdict = (struct cor_verdict){cor_array_new(), cor_array_new()};
    return verdict;
}

void cor_verdict_free(struct cor_verdict *verdict)
{
    if (!verdict)
        return;
    json_decref(verdict->denials);
    json_decref(verdict->warnings);
    free(verdict);
}

/* Messages end up on a terminal, and the API server drops a warning with a control character. */
static void add(json_t *messages, const char *message, size_t limit)
{
    if (cor_len(messages) == MESSAGE_LIMIT)
        return;
    cor_auto_buf text = {0};
    cor_buf_add_printable(&text, message);
    cor_push(messages,
             cor_strn_new(cor_buf_str(&text), cor_utf8_prefix(cor_buf_str(&text), limit)));
}

void cor_verdict_deny(struct cor_verdict *verdict, const char *message)
{
    add(verdict->denials, message, DENIAL_BYTES);
}

void cor_verdict_warn(struct cor_verdict *verdict, const char *message)
{
    add(verdict->warnings, message, WARNING_BYTES);
}

static json_t *status_new(const json_t *denials)
{
    cor_auto_buf message = {0};
    cor_each (denial, denials) {
        cor_buf_separate(&message, "; ");
        cor_buf_add_str(&message, cor_as_str(denial));
    }
    json_t *status = cor_object_new();
    cor_set_str(status, "Failure", "status");
    cor_set_int(status, 400, "code");
    cor_set_str(status, "BadRequest", "reason");
    cor_set_str(status, cor_buf_str(&message), "message");
    return status;
}

void cor_verdict_write(struct cor_buf *out, const struct cor_verdict *verdict, const char *uid)
{
    bool is_allowed = cor_len(verdict->denials) == 0;
    json_auto_t *review = cor_object_new();
    cor_set_str(review, COR_REVIEW_API_VERSION, "apiVersion");
    cor_set_str(review, COR_REVIEW_KIND, "kind");
    cor_set_str(review, uid, "response", "uid");
    cor_set_bool(review, is_allowed, "response", "allowed");
    if (!is_allowed)
        cor_put(review, status_new(verdict->denials), "response", "status");
    if (cor_len(verdict->warnings) > 0)
        cor_set(review, verdict->warnings, "response", "warnings");
    cor_json_write(out, review);
}

/* The validator. */

static bool is_exempt(const struct cor_webhook_validator *validator, const char *ns)
{
    return cor_is_among(ns, COR_STRINGS("kube-system", "kube-public", "kube-node-lease")) ||
           cor_str_equal(ns, validator->own_ns) ||
           (*ns && validator->namespaces && !cor_is_among(ns, validator->namespaces));
}

static struct cor_verdict *blind_verdict_new(const struct cor_webhook *webhook)
{
    struct cor_verdict *verdict = cor_verdict_new();
    cor_verdict_warn(verdict, webhook->blind_warning);
    return verdict;
}

struct cor_verdict *cor_webhook_verdict_new(const struct cor_webhook_validator *validator,
                                            struct cor_admission_review *admission)
{
    const struct cor_webhook *webhook = validator->controller->webhook;
    if (is_exempt(validator, admission->request.key.ns))
        return cor_verdict_new();

    cor_auto(cor_view) view = cor_manager_view_new(validator->manager, validator->controller);
    if (!view)
        return blind_verdict_new(webhook);

    struct cor_review review = cor_admission_review_open(admission);
    cor_auto(cor_verdict) verdict = cor_verdict_new();
    webhook->judge(view, &review, verdict);
    if (cor_view_first_fault(view)) {
        cor_log_warn("cannot judge; allowing", "controller", validator->controller->name, "error",
                     cor_view_first_fault(view));
        return blind_verdict_new(webhook);
    }
    return cor_take(&verdict);
}
