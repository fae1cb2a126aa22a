/* How the fake API server parses a request, and the responses that all verbs share. */
#include "fake/request.h"

#include "base/text.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

void cor_fake_respond(struct cor_fake_request *request, int status, const json_t *body)
{
    request->status = status;
    cor_json_write(&request->response, body);
}

json_t *cor_fake_failure_new(int status, const char *reason, const char *message)
{
    json_t *failure = cor_object_new();
    cor_set_str(failure, "v1", "apiVersion");
    cor_set_str(failure, "Status", "kind");
    cor_set_str(failure, "Failure", "status");
    cor_set_int(failure, status, "code");
    cor_set_str(failure, reason, "reason");
    cor_set_str(failure, message, "message");
    return failure;
}

bool cor_fake_refuse(struct cor_fake_request *request, int status, const char *reason,
                     const char *format, ...)
{
    cor_auto_buf message = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&message, format, args);
    va_end(args);

    json_auto_t *failure = cor_fake_failure_new(status, reason, cor_buf_str(&message));
    cor_fake_respond(request, status, failure);
    return false;
}

static json_t *decoded_new(const char *text)
{
    char *plain = curl_easy_unescape(NULL, text, 0, NULL);
    json_t *decoded = cor_str_new(plain);
    curl_free(plain);
    return decoded;
}

static void split_target(struct cor_fake_request *request, const char *target)
{
    cor_auto_free char *copy = cor_str_copy(target);
    char *query = copy;
    char *path = strsep(&query, "?");

    request->segments = cor_array_new();
    for (char *segment; (segment = strtok_r(path, "/", &path));)
        cor_push(request->segments, decoded_new(segment));

    request->query = cor_object_new();
    for (char *value; (value = strsep(&query, "&"));) {
        const char *name = strsep(&value, "=");
        if (value && *value)
            cor_put(request->query, decoded_new(value), name);
    }
}

static const char *segment(const struct cor_fake_request *request, size_t index)
{
    return cor_as_str(cor_at(request->segments, index)) ?: "";
}

static const struct cor_kind *served_kind(const struct cor_fake_request *request, const char *group,
                                          const char *version, const char *plural)
{
    cor_vec_each (const struct cor_kind, kind, &request->server->kinds) {
        if (cor_str_equal(kind->group, group) && cor_str_equal(kind->plural, plural) &&
            (kind->takes_any_version || cor_is_among(version, kind->versions)))
            return kind;
    }
    return NULL;
}

/* Reads (/api | /apis/GROUP) /VERSION [/namespaces/NS] /PLURAL [/NAME [/status]]. */
static bool resolve_path(struct cor_fake_request *request)
{
    size_t at = 0;
    const char *root = segment(request, at++);
    const char *group = cor_str_equal(root, "apis") ? segment(request, at++) : "";
    const char *version = segment(request, at++);
    if (!*group && !cor_str_equal(root, "api"))
        return false;

    request->key.ns = "";
    if (cor_str_equal(segment(request, at), "namespaces") &&
        served_kind(request, group, version, segment(request, at + 2))) {
        request->key.ns = segment(request, at + 1);
        at += 2;
    }
    request->kind = served_kind(request, group, version, segment(request, at++));
    request->key.name = segment(request, at++);
    request->api_version = cor_api_version_new(group, version);
    if (!request->kind)
        return false;

    request->is_status = request->kind->has_status && cor_str_equal(segment(request, at), "status");
    if (cor_len(request->segments) > at + request->is_status)
        return false;
    return request->kind->is_cluster_scoped ? !*request->key.ns
                                            : *request->key.ns || !*request->key.name;
}

/* Reads "PATH=VALUE", "PATH==VALUE" or "PATH!=VALUE". NULL for anything else. */
static json_t *field_term_new(char *text)
{
    char *value = strchr(text, '=');
    if (!value || value == text)
        return NULL;
    bool is_negated = value[-1] == '!';
    value[-is_negated] = '\0';

    json_t *term = cor_object_new();
    cor_set_bool(term, is_negated, "isNegated");
    cor_set_str(term, value + 1 + (value[1] == '='), "value");
    for (const char *key; (key = strsep(&text, "."));)
        cor_push(term, cor_str_new(key), "path");
    return term;
}

/* A real server knows some more fields of each built-in kind. Here the core kinds take any. */
static bool parse_field_selector(struct cor_fake_request *request, const char *selector)
{
    cor_auto_free char *copy = cor_str_copy(selector);
    request->fields = cor_array_new();
    for (char *rest = copy, *text; (text = strsep(&rest, ","));) {
        if (*request->kind->group && !cor_starts_with(text, "metadata.name"))
            return false;
        json_t *term = field_term_new(text);
        if (!term)
            return false;
        cor_push(request->fields, term);
    }
    return true;
}

static bool parse_selectors(struct cor_fake_request *request)
{
    struct cor_error err;
    request->labels = cor_selector_parse(cor_get_str_or(request->query, "", "labelSelector"), &err);
    if (!request->labels)
        return cor_fake_refuse(request, 400, "BadRequest", "%s", err.message);

    const char *fields = cor_get_str(request->query, "fieldSelector");
    return parse_field_selector(request, fields) ||
           cor_fake_refuse(request, 400, "BadRequest", "field selector not supported: %s", fields);
}

bool cor_fake_parse(struct cor_fake_request *request)
{
    split_target(request, request->http.target);
    if (!resolve_path(request)) {
        /* No Status: that is how a real server tells an unknown path from a missing object. */
        request->status = 404;
        cor_buf_add_str(&request->response, "404 page not found\n");
        return false;
    }
    request->wants_metadata =
        request->http.accept && strstr(request->http.accept, "as=PartialObjectMetadata");
    return parse_selectors(request);
}

void cor_fake_request_release(struct cor_fake_request *request)
{
    free(request->api_version);
    cor_selector_free(request->labels);
    json_decref(request->fields);
    json_decref(request->segments);
    json_decref(request->query);
    cor_buf_release(&request->response);
}

uint64_t cor_fake_query_number(const struct cor_fake_request *request, const char *parameter)
{
    return strtoull(cor_get_str_or(request->query, "0", parameter), NULL, 10);
}

static bool has_fields(const json_t *object, const json_t *terms)
{
    cor_each (term, terms) {
        const json_t *field = object;
        cor_each (key, cor_get(term, "path"))
            field = cor_get(field, cor_as_str(key));
        if (cor_is(term, cor_as_str(field) ?: "", "value") ==
            cor_get_bool(term, false, "isNegated"))
            return false;
    }
    return true;
}

bool cor_fake_selects(const struct cor_fake_request *request, const json_t *object)
{
    return cor_is_kind(object, request->kind) &&
           (!*request->key.ns || cor_str_equal(request->key.ns, cor_namespace(object))) &&
           has_fields(object, request->fields) &&
           cor_selector_matches(request->labels, cor_labels(object));
}

json_t *cor_fake_converted_new(const struct cor_fake_request *request, const json_t *object)
{
    if (request->wants_metadata) {
        json_t *partial = cor_object_new();
        cor_set_str(partial, "meta.k8s.io/v1", "apiVersion");
        cor_set_str(partial, "PartialObjectMetadata", "kind");
        cor_set(partial, cor_get(object, "metadata"), "metadata");
        return partial;
    }
    json_t *converted = json_copy((json_t *)object);
    cor_set_str(converted, request->api_version, "apiVersion");
    return converted;
}

void cor_fake_respond_object(struct cor_fake_request *request, int status, const json_t *object)
{
    json_auto_t *converted = cor_fake_converted_new(request, object);
    cor_fake_respond(request, status, converted);
}

bool cor_fake_not_found(struct cor_fake_request *request)
{
    return cor_fake_refuse(request, 404, "NotFound", "%s \"%s\" not found", request->kind->plural,
                           request->key.name);
}
