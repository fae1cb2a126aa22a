/* Templates: the input as their text, and as a variable. */
#include "support/target.h"
#include "json/yaml.h"

#include <coracle/template.h>

#include <string.h>

/* Every part that is `from`, as a key or a value, becomes `to`. */
static json_t *replaced_new(const json_t *json, const char *from, const char *to)
{
    if (!cor_as_object(json) && !cor_as_array(json))
        return cor_is(json, from) ? cor_str_new(to) : cor_copy(json);
    json_t *copy = cor_as_object(json) ? cor_object_new() : cor_array_new();
    cor_each (item, json)
        cor_push(copy, replaced_new(item, from, to));
    cor_each_member (key, value, json)
        cor_put(copy, replaced_new(value, from, to), cor_str_equal(key, from) ? to : key);
    return copy;
}

/* What a template gives does not depend on what its variable holds, apart from that value. */
static void check_as_text(const char *text)
{
    static const char plain[] = "f1c9e07b5a3d";
    static const char awkward[] = "f1c9e07b5a3d\"'}]\n<<: *a\n--- $a #";
    struct cor_error err;
    const char *a = plain;
    json_auto_t *first = cor_template_new(&err, text, a);
    a = awkward;
    json_auto_t *second = cor_template_new(&err, text, a);

    require(!first == !second, "the variable decides whether the text is accepted");
    if (!first) {
        require_refusal(&err);
    } else if (!strstr(text, plain)) {
        json_auto_t *want = replaced_new(first, plain, awkward);
        require_equal(second, want, "the variable has changed more than its own place");
    }

    a = NULL;
    json_auto_t *without = cor_template_new(&err, text, a);
    if (!without)
        require_refusal(&err);
}

static void check_without_placeholders(const char *text)
{
    struct cor_error err;
    json_auto_t *value = cor_template_new(&err, text);
    json_auto_t *documents = cor_documents_new(text, strlen(text), "input", &err);
    require(!value == (cor_len(documents) != 1), "it is not accepted as a file of one document is");
    if (value)
        require_equal(value, cor_at(documents, 0), "it is not read as a file is");
}

static void check_as_variable(const char *text)
{
    json_auto_t *value = cor_template_new(NULL, "{$text: [$text]}", text);
    json_auto_t *string = cor_str_new(text);
    json_auto_t *want = cor_object_new();
    cor_append(want, string, cor_as_str(string));
    require_equal(value, want, "it has not stayed a string");
}

static void check(struct cor_span input)
{
    cor_auto_free char *text = input_text_new(input);
    check_as_text(text);
    check_as_variable(text);
    if (!strchr(text, '$'))
        check_without_placeholders(text);
}

static void add_seeds(json_t *seeds)
{
    const char *const *texts = COR_STRINGS(
        "$a", "{\"k\": $a, \"l\": [$a, 1.0, null]}", "k: &x $a\n$a:\n- *x\n- '$a'\n- |\n  $a\n",
        "{<<: [{$a: 1}, &m {k: $a}], l: *m}", "k: $a-b", "k: !!str $a", "k: $b", "k: [1, {l: no}]");
    for (; *texts; texts++)
        cor_push(seeds, cor_str_new(*texts));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 0};
