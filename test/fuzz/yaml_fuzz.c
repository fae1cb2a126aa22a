/* Reading YAML, the types of its plain scalars, and writing it so that it reads back the same. */
#include "support/fixtures.h"
#include "support/pattern.h"
#include "support/target.h"

#include "json/lines.h"
#include "json/text.h"
#include "json/yaml.h"

#include <coracle/object.h>

#include <stdlib.h>
#include <string.h>

enum {
    ROUND_TRIP_BYTES = 65536, /* aliases can stand for so much that the fuzzer would crawl */
    SCALAR_BYTES = 40,
};

/* Twice in one stream, since a document must not run into the next. */
static void check_yaml_round_trip(const json_t *value)
{
    cor_auto_buf text = {0};
    cor_yaml_write(&text, value);
    cor_buf_add_str(&text, "---\n");
    cor_yaml_write(&text, value);

    struct cor_error err;
    json_auto_t *read = cor_documents_new(text.data, text.len, "written", &err);
    require(read, "%s\n%s", err.message, text.data);
    json_auto_t *twice = json_pack("[OO]", value, value);
    require_equal(read, twice, "it changed on being written as YAML");
}

static void check_round_trips(const json_t *value)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, value);
    if (text.len > ROUND_TRIP_BYTES)
        return;
    check_yaml_round_trip(value);

    json_auto_t *read = cor_json_parse_quickly(text.data, text.len);
    require_equal(read, value, "it changed on being written as JSON");
}

static void check_refusal(const struct cor_error *err, struct cor_span input)
{
    static struct pattern place = {"^input:([1-9][0-9]*):([1-9][0-9]*): ."};
    require_refusal(err);
    json_auto_t *parts = groups_new(&place, err->message);
    require(parts && strtoul(group(parts, 1), NULL, 10) + strtoul(group(parts, 2), NULL, 10) <=
                         input.len + 3,
            "'%s' names no place in the input", err->message);
}

static void check_line(void *input, const json_t *path, size_t line)
{
    (void)path;
    require(line >= 1 && line <= ((struct cor_span *)input)->len, "there is no line %zu", line);
}

static void check_lines(struct cor_span input, size_t objects)
{
    cor_auto(cor_lines) lines = cor_lines_new(input.data, input.len);
    json_auto_t *path = json_pack("[ssis]", "spec", "ports", 0, "port");
    for (size_t i = 0; i < objects; i++) {
        check_line(&input, path, cor_line_of(lines, i, path));
        cor_lines_each_repeat(lines, i, check_line, &input);
    }
}

static void check_manifests(struct cor_span input)
{
    struct cor_error err;
    json_auto_t *manifests = cor_manifests_new(input.data, input.len, "input", &err);
    if (!manifests)
        require_refusal(&err);
    else
        check_lines(input, cor_len(manifests));
    cor_each (manifest, manifests) {
        require(*cor_kind_name(manifest) && *cor_get_str_or(manifest, "", "apiVersion") &&
                    !cor_is(manifest, "List", "kind"),
                "manifest %zu is no Kubernetes object", cor_index_of(manifest));
    }
}

static void check_documents(struct cor_span input)
{
    struct cor_error err;
    json_auto_t *documents = cor_documents_new(input.data, input.len, "input", &err);
    if (!documents) {
        check_refusal(&err, input);
        return;
    }
    cor_each (document, documents)
        check_round_trips(document);
    check_manifests(input);

    json_auto_t *json = strict_json_new(input);
    if (cor_as_object(json))
        require_equal(cor_at(documents, 0), json, "jansson reads it otherwise");
}

/* An integer has 64 bits, signed or not; beyond that, a decimal one counts as a real. */
static json_t *reference_integer_new(const char *text)
{
    static struct pattern integer = {
        "^([+-]?)(0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]*))$"};
    static const int bases[] = {[3] = 16, [4] = 2, [5] = 8, [6] = 10};
    json_auto_t *parts = groups_new(&integer, text);
    if (!parts)
        return NULL;

    long double magnitude = 0;
    for (size_t i = 3; i < COR_COUNT(bases); i++) {
        for (const char *digit = group(parts, i); *digit; digit++)
            magnitude = magnitude * bases[i] + strtol((char[]){*digit, '\0'}, NULL, 16);
    }
    long double number = *text == '-' ? -magnitude : magnitude;
    if (number >= INT64_MIN && number <= INT64_MAX)
        return cor_int_new((int64_t)number);
    return !*group(parts, 1) && number <= UINT64_MAX ? json_real((double)number) : NULL;
}

static json_t *reference_number_new(const char *text)
{
    static struct pattern start = {"^[0-9+.-]"};
    static struct pattern stray_underscore = {"^\\.(_|.*([^0-9]_|_[^0-9]|_$))"};
    static struct pattern real = {"^[+-]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][+-]?[0-9]+)?$"};
    if (!matches(&start, text) || matches(&stray_underscore, text))
        return NULL;
    cor_auto_buf bare = {0};
    for (const char *c = text; *c; c++)
        cor_buf_add(&bare, c, *c != '_');
    const char *digits = cor_buf_str(&bare);
    return reference_integer_new(digits)
               ?: (matches(&real, digits) ? json_real(strtod(digits, NULL)) : NULL);
}

/* NULL for what JSON cannot hold. */
static json_t *reference_scalar_new(const char *text)
{
    static struct pattern null = {"^(~|null|Null|NULL)?$"};
    static struct pattern yes = {"^([yY]|[yY]es|YES|[oO]n|ON|[tT]rue|TRUE)$"};
    static struct pattern no = {"^([nN]|[nN]o|NO|[oO]ff|OFF|[fF]alse|FALSE)$"};
    static struct pattern endless = {"^([+-]?\\.([iI]nf|INF)|\\.(nan|NaN|NAN))$"};
    if (matches(&endless, text))
        return NULL;
    if (matches(&null, text))
        return json_null();
    if (matches(&yes, text) || matches(&no, text))
        return cor_bool_new(matches(&yes, text));
    return reference_number_new(text) ?: cor_str_new(text);
}

static void check_typing(struct cor_span input)
{
    cor_auto_free char *text = input_text_new(input);
    json_auto_t *got = cor_yaml_plain_new(text, strlen(text), &(struct cor_error){0});
    json_auto_t *want = reference_scalar_new(text);
    require(!got == !want && cor_type_of(got) == cor_type_of(want), "it should be %s",
            want ? cor_type_name(cor_type_of(want)) : "refused");
    require_equal(got, want, "as a plain scalar, it has another value");
}

/* Whatever it looks like, text stays text. */
static void check_as_string(struct cor_span input)
{
    json_auto_t *text = cor_strn_new(input.data, input.len);
    json_auto_t *holder = cor_object_new();
    cor_set(holder, text, cor_as_str(text) ?: "key");
    check_yaml_round_trip(holder);
}

static void check(struct cor_span input)
{
    check_documents(input);
    check_as_string(input);
    if (input.len <= SCALAR_BYTES)
        check_typing(input);
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *texts = fixture_texts_new();
    json_auto_t *objects = fixture_objects_new("examples");
    cor_append_all(seeds, texts);
    cor_append_all(seeds, objects);
    const char *const *scalars = COR_STRINGS("0x_fF", "-0b1", "0o17", "1_0.5e+3", ".5", "No", "~",
                                             "9223372036854775808", "-.inf", "1.5: !!binary aGk=");
    for (; *scalars; scalars++)
        cor_push(seeds, cor_str_new(*scalars));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 30};
