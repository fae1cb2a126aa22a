/*
 * Our YAML code, patch code and tables as filters, so that tests can compare them with Kubernetes.
 */
#include <coracle/patch.h>

#include "base/text.h"
#include "builtin/schema.h"
#include "object/builtin.h"
#include "object/merge_keys.h"

#include "json/yaml.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_INPUT_BYTES = 64 << 20,
    EXIT_USAGE = 2,
};

static void print_json(struct cor_buf *out, const json_t *document)
{
    cor_json_write(out, document);
    cor_buf_add_char(out, '\n');
}

static void print_yaml(struct cor_buf *out, const json_t *document)
{
    cor_buf_separate(out, "---\n");
    cor_yaml_write(out, document);
}

static json_t *json_patched_new(const json_t *target, const json_t *patch, struct cor_error *err)
{
    json_auto_t *result = cor_copy(target);
    cor_each (operation, patch) {
        if (!cor_json_patch_apply(&result, cor_get_str(operation, "op"),
                                  cor_get_str(operation, "path"), cor_get(operation, "value"), err))
            return NULL;
    }
    return cor_take(&result);
}

/* Turns {"target", "patch"} into {"result"} or {"error"}. A list is a JSON patch. */
static void print_patched(struct cor_buf *out, const json_t *document)
{
    struct cor_error err;
    const json_t *target = cor_get(document, "target");
    const json_t *patch = cor_get(document, "patch");
    json_auto_t *outcome = cor_object_new();
    json_t *result = cor_as_array(patch) ? json_patched_new(target, patch, &err)
                                         : cor_strategic_patched_new(target, patch, &err);
    if (result)
        cor_put(outcome, result, "result");
    else
        cor_set_str(outcome, err.message, "error");
    print_json(out, outcome);
}

static void add_patch_rules(json_t *rules, const struct cor_merge_field *parent, const char *prefix)
{
    for (const struct cor_merge_field *field = parent->fields; field && field->name; field++) {
        cor_auto_free char *path = cor_format("%s%s%s", prefix, *prefix ? "." : "", field->name);
        if (field->key || field->is_atomic)
            cor_set_str(rules, field->key ?: "$replace", path);
        add_patch_rules(rules, field, path);
    }
}

static void add_workload_facts(json_t *facts, const json_t *object)
{
    const struct cor_kind *workloads[] = {&kind_deployment, &kind_stateful_set, &kind_daemon_set};
    for (size_t i = 0; i < COR_COUNT(workloads); i++) {
        if (!cor_str_equal(cor_kind_name(object), workloads[i]->name))
            continue;
        cor_put(facts, workload_unknown_fields_new(object, workloads[i]), "unknownFields");
        cor_set(facts, object, "defaulted");
        workloads[i]->fill_defaults(cor_edit(facts, "defaulted"));
    }
}

/* Prints what the tables of built-in kinds say of an object. */
static void print_builtin(struct cor_buf *out, const json_t *object)
{
    const char *kind = cor_kind_name(object);
    const char *api_version = cor_get_str_or(object, "", "apiVersion");
    cor_auto_free char *group = cor_format("%.*s", (int)strcspn(api_version, "/"), api_version);
    cor_auto_free char *plural = cor_usual_plural_new(kind);

    json_auto_t *facts = cor_object_new();
    cor_set_str(facts, plural, "plural");
    cor_set_bool(facts, cor_builtin_is_cluster_scoped(group, kind), "isClusterScoped");
    add_patch_rules(cor_edit_object(facts, "patchRules"), cor_merge_root(kind), "");
    add_workload_facts(facts, object);
    print_json(out, facts);
}

static const struct command {
    const char *name;
    json_t *(*parse)(const char *text, size_t len, const char *source, struct cor_error *err);
    void (*print)(struct cor_buf *out, const json_t *document);
} commands[] = {
    {"json", cor_manifests_new, print_json},
    {"yaml", cor_manifests_new, print_yaml},
    {"patch", cor_documents_new, print_patched},
    {"builtin", cor_documents_new, print_builtin},
};

static bool run(const struct command *command, struct cor_error *err)
{
    cor_auto_buf in = {0};
    if (!cor_buf_add_file(&in, NULL, MAX_INPUT_BYTES, err))
        return false;
    json_auto_t *documents = command->parse(in.data, in.len, "stdin", err);

    cor_auto_buf out = {0};
    cor_each (document, documents)
        command->print(&out, document);
    fwrite(cor_buf_str(&out), 1, out.len, stdout);
    return documents != NULL;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COR_COUNT(commands); i++) {
        struct cor_error err;
        if (strcmp(argv[1], commands[i].name) != 0)
            continue;
        if (run(&commands[i], &err))
            return EXIT_SUCCESS;
        fprintf(stderr, "%s\n", err.message);
        return EXIT_FAILURE;
    }
    fputs("Usage: object_tool json|yaml|patch|builtin <INPUT\n", stderr);
    return EXIT_USAGE;
}
