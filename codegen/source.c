#include "source.h"

#include <string.h>

void source_release(struct source *source)
{
    cor_buf_release(&source->text);
    json_decref(source->names);
}

const char *source_define(struct source *source, const char *type, const char *elements)
{
    source->names = source->names ?: cor_object_new();
    if (!cor_has(source->names, type, elements)) {
        const char *last_word = strrchr(type, ' ');
        cor_auto_free char *name =
            cor_format("%s_%zu", strchr(type, '*') ? "strings" : last_word + 1,
                       cor_len(cor_get(source->names, type)));
        cor_buf_printf(&source->text, "static const %s %s[] = {%s};\n", type, name, elements);
        cor_set_str(source->names, name, type, elements);
    }
    return cor_get_str(source->names, type, elements);
}

const char *source_define_strings(struct source *source, const json_t *strings)
{
    cor_auto_buf elements = {0};
    cor_each (string, strings) {
        add_literal(&elements, cor_get_str_or(string, ""));
        cor_buf_add_str(&elements, ", ");
    }
    cor_buf_add_str(&elements, "NULL");
    return source_define(source, "char *const", cor_buf_str(&elements));
}

/* Two question marks could start a trigraph. */
void add_literal(struct cor_buf *out, const char *text)
{
    cor_buf_add_char(out, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c > '~')
            cor_buf_printf(out, "\\%03o", *c);
        else
            cor_buf_printf(out, "%s%c", strchr("\"\\?", *c) ? "\\" : "", *c);
    }
    cor_buf_add_char(out, '"');
}
