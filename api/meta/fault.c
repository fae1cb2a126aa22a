#include "meta/fault.h"

#include "meta/values.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_KEY_SHOWN = 320 /* more than the key of a label can have */
};

static void add_key(struct cor_buf *text, const char *key)
{
    size_t len = strcspn(key, ":= ") + 1;
    len = strnlen(key, len < MAX_KEY_SHOWN ? len : MAX_KEY_SHOWN);
    while (meta_continues_character(key[len]))
        len--;
    cor_buf_add(text, key, len);
    cor_buf_add_str(text, key[len] ? "..." : "");
}

static void add_path(struct cor_buf *text, const struct field_path *path)
{
    if (!path)
        return;
    add_path(text, path->parent);
    if (!path->key) {
        cor_buf_printf(text, "[%zu]", path->index);
    } else if (path->is_map_key) {
        cor_buf_add_char(text, '[');
        add_key(text, path->key);
        cor_buf_add_char(text, ']');
    } else {
        cor_buf_separate(text, ".");
        add_key(text, path->key);
    }
}

char *field_path_text_new(const struct field_path *path)
{
    cor_auto_buf text = {0};
    add_path(&text, path);
    return cor_str_copy(cor_buf_str(&text));
}

json_t *field_path_steps_new(const struct field_path *path)
{
    if (!path)
        return cor_array_new();
    json_t *steps = field_path_steps_new(path->parent);
    cor_push(steps, cor_str_new(path->key) ?: cor_int_new((int64_t)path->index));
    return steps;
}

void fault_report(const struct fault_handler *handler, const struct field_path *path,
                  const char *format, ...)
{
    char problem[COR_ERROR_SIZE] = " ";
    va_list args;
    va_start(args, format);
    vsnprintf(problem + 1, sizeof problem - 1, format, args);
    va_end(args);
    handler->handle(handler->arg, &(struct fault){path, .problem = problem});
}

char *fault_message_new(const struct fault *fault)
{
    if (!fault->path)
        return cor_format("the object%s", fault->problem);
    cor_auto_free char *path = field_path_text_new(fault->path);
    return cor_format("'%s'%s", path, fault->problem);
}

static void keep_first(void *arg, const struct fault *fault)
{
    struct cor_error *err = arg;
    if (err->code != COR_OK)
        return;
    cor_auto_free char *message = fault_message_new(fault);
    cor_fail(err, COR_E_INVALID, "%s", message);
}

struct fault_handler fault_keep_first(struct cor_error *err)
{
    err->code = COR_OK;
    return (struct fault_handler){keep_first, err};
}
