#include "fake/request.h"

#include "base/text.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

void cor_answer_json(struct cor_answer *answer, int status, const json_t *body)
{
    answer->status = status;
    cor_json_write(&answer->body, body);
}

json_t *cor_refusal_new(int status, const char *reason, const char *message)
{
    json_t *refusal = cor_object_new();
    cor_set_str(refusal, "v1", "apiVersion");
    cor_set_str(refusal, "Status", "kind");
    cor_set_str(refusal, "Failure", "status");
    cor_set_int(refusal, status, "code");
    cor_set_str(refusal, reason, "reason");
    cor_set_str(refusal, message, "message");
    return refusal;
}

bool cor_answer_refuse(struct cor_answer *answer, int status, const char *reason,
                       const char *format, ...)
{
    cor_auto_buf message = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&message, format, args);
    va_end(args);

    json_auto_t *refusal = cor_refusal_new(status, reason, cor_buf_str(&message));
    cor_answer_json(answer, status, refusal);
    return false;
}

bool cor_answer_invalid(struct cor_answer *answer, const char *name, const char *field,
                        const char *cause)
{
    json_t *entry = cor_object_new();
    cor_set_str(entry, "FieldValueInvalid", "reason");
    cor_set_str(entry, field, "field");
    cor_set_str(entry, cause, "message");

    cor_auto_free char *message = cor_format("\"%s\" is invalid: %s: %s", name, field, cause);
    json_auto_t *refusal = cor_refusal_new(422, "Invalid", message);
    cor_push(refusal, entry, "details", "causes");
    cor_answer_json(answer, 422, refusal);
    return false;
}

const char *cor_usual_reason(int status)
{
    static const struct {
        int status;
        const char *reason;
    } reasons[] = {
        {400, "BadRequest"},      {401, "Unauthorized"},  {403, "Forbidden"},
        {404, "NotFound"},        {409, "Conflict"},      {422, "Invalid"},
        {429, "TooManyRequests"}, {500, "InternalError"}, {503, "ServiceUnavailable"},
        {504, "Timeout"},
    };
    for (size_t i = 0; i < COR_COUNT(reasons); i++) {
        if (reasons[i].status == status)
            return reasons[i].reason;
    }
    return "";
}

static json_t *decoded_new(const char *text)
{
    char *plain = curl_easy_unescape(NULL, text, 0, NULL);
    json_t *decoded = cor_str_new(plain);
    curl_free(plain);
    return decoded;
}

static void split_target(struct cor_route *route, const char *target)
{
    cor_auto_free char *copy = cor_str_copy(target);
    char *query = copy;
    char *path = strsep(&query, "?");

    route->segments = cor_array_new();
    for (char *segment; (segment = strtok_r(path, "/", &path));)
        cor_push(route->segments, decoded_new(segment));

    route->query = cor_object_new();
    for (char *value; (value = strsep(&query, "&"));) {
        const char *name = strsep(&value, "=");
        if (value && *value)
            cor_put(route->query, decoded_new(value), name);
    }
}

static const char *segment(const struct cor_route *route, size_t index)
{
    return cor_as_str(cor_at(route->segments, index)) ?: "";
}

/* Reads (/api | /apis/GROUP) /VERSION [/namespaces/NS] /PLURAL [/NAME [/status]]. */
static bool resolve_path(struct cor_route *route, const struct cor_fake_discovery *offering)
{
    size_t at = 0;
    const char *root = segment(route, at++);
    const char *group = cor_str_equal(root, "apis") ? segment(route, at++) : "";
    const char *version = segment(route, at++);
    if (!*group && !cor_str_equal(root, "api"))
        return false;

    route->key.ns = "";
    if (cor_str_equal(segment(route, at), "namespaces") &&
        cor_fake_discovery_find(offering, group, version, segment(route, at + 2))) {
        route->key.ns = segment(route, at + 1);
        at += 2;
    }
    route->kind = cor_fake_discovery_find(offering, group, version, segment(route, at++));
    route->key.name = segment(route, at++);
    route->api_version = cor_api_version_new(group, version);
    if (!route->kind)
        return false;

    route->is_status = route->kind->has_status && cor_str_equal(segment(route, at), "status");
    if (cor_len(route->segments) > at + route->is_status)
        return false;
    return route->kind->is_cluster_scoped ? !*route->key.ns : *route->key.ns || !*route->key.name;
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
static bool parse_field_selector(struct cor_route *route, const char *selector)
{
    cor_auto_free char *copy = cor_str_copy(selector);
    route->fields = cor_array_new();
    for (char *rest = copy, *text; (text = strsep(&rest, ","));) {
        if (*route->kind->group && !cor_starts_with(text, "metadata.name"))
            return false;
        json_t *term = field_term_new(text);
        if (!term)
            return false;
        cor_push(route->fields, term);
    }
    return true;
}

static bool parse_selectors(struct cor_route *route, struct cor_answer *answer)
{
    struct cor_error err;
    route->labels = cor_selector_parse(cor_get_str_or(route->query, "", "labelSelector"), &err);
    if (!route->labels)
        return cor_answer_refuse(answer, 400, "BadRequest", "%s", err.message);

    const char *fields = cor_get_str(route->query, "fieldSelector");
    return parse_field_selector(route, fields) ||
           cor_answer_refuse(answer, 400, "BadRequest", "field selector not supported: %s", fields);
}

bool cor_route_parse(struct cor_route *route, const struct cor_fake_discovery *offering,
                     const struct cor_request *request, struct cor_answer *answer)
{
    split_target(route, request->target);
    if (!resolve_path(route, offering)) {
        /* No Status: that is how a real server tells an unknown path from a missing object. */
        answer->status = 404;
        cor_buf_add_str(&answer->body, "404 page not found\n");
        return false;
    }
    route->wants_metadata = request->accept && strstr(request->accept, "as=PartialObjectMetadata");
    return parse_selectors(route, answer);
}

void cor_route_release(struct cor_route *route)
{
    free(route->api_version);
    cor_selector_free(route->labels);
    json_decref(route->fields);
    json_decref(route->segments);
    json_decref(route->query);
    *route = (struct cor_route){0};
}

uint64_t cor_route_number(const struct cor_route *route, const char *parameter)
{
    return strtoull(cor_get_str_or(route->query, "0", parameter), NULL, 10);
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

bool cor_route_selects(const struct cor_route *route, const json_t *object)
{
    return cor_is_kind(object, route->kind) &&
           (!*route->key.ns || cor_str_equal(route->key.ns, cor_namespace(object))) &&
           has_fields(object, route->fields) &&
           cor_selector_matches(route->labels, cor_labels(object));
}

json_t *cor_route_shown_new(const struct cor_route *route, const json_t *object)
{
    if (route->wants_metadata) {
        json_t *partial = cor_object_new();
        cor_set_str(partial, "meta.k8s.io/v1", "apiVersion");
        cor_set_str(partial, "PartialObjectMetadata", "kind");
        cor_set(partial, cor_get(object, "metadata"), "metadata");
        return partial;
    }
    json_t *shown = json_copy((json_t *)object);
    cor_set_str(shown, route->api_version, "apiVersion");
    return shown;
}

void cor_route_answer(const struct cor_route *route, int status, const json_t *object,
                      struct cor_answer *answer)
{
    json_auto_t *shown = cor_route_shown_new(route, object);
    cor_answer_json(answer, status, shown);
}

bool cor_route_not_found(const struct cor_route *route, struct cor_answer *answer)
{
    return cor_answer_refuse(answer, 404, "NotFound", "%s \"%s\" not found", route->kind->plural,
                             route->key.name);
}
