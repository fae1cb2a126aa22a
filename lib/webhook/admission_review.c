#include "webhook/admission_review.h"

#include <stdlib.h>
#include <string.h>

enum {
    UID_LIMIT = 256,
    VALUE_LIMIT = 200000,
};

struct cor_admission_review {
    char *uid;
    char *operation;
    char *group;
    char *plural;
    char *subresource;
    char *ns;
    char *name;
    struct cor_span object_text;
    struct cor_span old_object_text;
    json_t *object;
    json_t *old_object;
};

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

static char *text_new(struct cor_span span)
{
    return cor_span_str_new(span) ?: cor_str_copy("");
}

static bool read_request(struct cor_admission_review *envelope, struct cor_span request,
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
        {"object", &envelope->object_text},
        {"oldObject", &envelope->old_object_text},
    };
    if (!pick(request, wanted, COR_COUNT(wanted)))
        return cor_fail(err, COR_E_INVALID, "'request' is not a JSON object");

    envelope->uid = text_new(found.uid);
    if (!*envelope->uid || strlen(envelope->uid) > UID_LIMIT)
        return cor_fail(err, COR_E_INVALID, "'request.uid' must be a string of 1 to %d bytes",
                        UID_LIMIT);

    envelope->operation = text_new(found.operation);
    envelope->group = text_new(cor_span_get(found.resource, "group"));
    envelope->plural = text_new(cor_span_get(found.resource, "resource"));
    envelope->subresource = text_new(found.subresource);
    envelope->ns = text_new(found.ns);
    envelope->name = text_new(found.name);
    return true;
}

struct cor_admission_review *cor_admission_review_new(const struct cor_buf *body,
                                                      struct cor_error *err)
{
    cor_auto(cor_admission_review) envelope = cor_alloc(sizeof *envelope);
    struct cor_span request = {0};
    if (!find_request(body, &request, err) || !read_request(envelope, request, err))
        return NULL;
    return cor_take(&envelope);
}

void cor_admission_review_free(struct cor_admission_review *envelope)
{
    if (!envelope)
        return;
    free(envelope->uid);
    free(envelope->operation);
    free(envelope->group);
    free(envelope->plural);
    free(envelope->subresource);
    free(envelope->ns);
    free(envelope->name);
    json_decref(envelope->object);
    json_decref(envelope->old_object);
    free(envelope);
}

const char *cor_admission_review_uid(const struct cor_admission_review *envelope)
{
    return envelope->uid;
}

const char *cor_admission_review_namespace(const struct cor_admission_review *envelope)
{
    return envelope->ns;
}

/* Each value but the outermost follows one of these. Those inside strings make it an estimate. */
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

/* managedFields is often half of the text, and most of the tree. */
static json_t *object_new(struct cor_span whole)
{
    if (!cor_span_is_object(whole))
        return NULL;
    struct cor_span managed = cor_span_get(cor_span_get(whole, "metadata"), "managedFields");
    cor_auto_buf text = {0};
    add_without(&text, whole, managed);
    if (has_too_many_values(&text))
        return NULL;

    json_t *object = cor_json_parse(text.data, text.len, &(struct cor_error){0});
    if (object && managed.data)
        cor_unset(object, "metadata", "managedFields");
    return object;
}

struct cor_review cor_admission_review_open(struct cor_admission_review *envelope)
{
    envelope->object = envelope->object ?: object_new(envelope->object_text);
    envelope->old_object = envelope->old_object ?: object_new(envelope->old_object_text);
    return (struct cor_review){
        .operation = envelope->operation,
        .group = envelope->group,
        .plural = envelope->plural,
        .subresource = envelope->subresource,
        .key = {envelope->ns, envelope->name},
        .object = envelope->object,
        .old_object = envelope->old_object,
    };
}
