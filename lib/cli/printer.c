#include "cli/printer.h"

#include "json/yaml.h"

#include <stdio.h>

const struct cor_flag cor_flag_manifest_output = {
    .name = "--output",
    .letter = 'o',
    .choices = COR_STRINGS("yaml", "json"),
    .fallback = "yaml",
    .help = "YAML documents, or one JSON List",
};

void cor_manifests_print(const struct cor_args *args, const json_t *objects,
                         json_t *(*shown_new)(const json_t *object))
{
    cor_manifests_print_as(cor_args_value(args, &cor_flag_manifest_output), objects, shown_new);
}

void cor_manifests_print_as(const char *format, const json_t *objects,
                            json_t *(*shown_new)(const json_t *object))
{
    bool as_json = cor_str_equal(format, "json");
    cor_auto_buf text = {0};
    if (as_json)
        fputs("{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n", stdout);
    cor_each (object, objects) {
        json_auto_t *shown = shown_new(object);
        bool is_last = cor_index_of(object) + 1 == cor_len(objects);
        cor_buf_truncate(&text, 0);
        if (as_json) {
            cor_json_write(&text, shown);
            cor_buf_add_str(&text, is_last ? "\n" : ",\n");
        } else {
            cor_yaml_write(&text, shown);
            cor_buf_add_str(&text, is_last ? "" : "---\n");
        }
        fwrite(text.data, 1, text.len, stdout);
    }
    if (as_json)
        fputs("]}\n", stdout);
}
