/* libyaml quotes whatever its syntax needs quoted. We add what would read back as another type. */
#include "json/yaml.h"

#include "base/text.h"
#include "json/spaces.h"
#include "json/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Given valid UTF-8 and events in order, libyaml fails only for lack of memory. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int is_initialized)
{
    if (!is_initialized || !yaml_emitter_emit(emitter, event))
        abort();
}

static void emit_scalar(yaml_emitter_t *emitter, const struct cor_buf *text,
                        yaml_scalar_style_t style)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)cor_buf_str(text),
                                      (int)text->len, true, true, style));
}

static bool is_typed_by_kubectl(const struct cor_buf *text)
{
    json_auto_t *value = cor_yaml_plain_new(text->data, text->len, NULL);
    return cor_type_of(value) != COR_STRING || strcmp(text->data, "<<") == 0;
}

/* Other readers of YAML 1.1 also give a type to "=", to dates and to base 60, as in 1:30. */
static bool is_typed_by_others(const char *text)
{
    const char *digits = text + (*text == '+' || *text == '-');
    return strcmp(text, "=") == 0 || (isdigit((unsigned char)*digits) && strpbrk(digits, ":-") &&
                                      !digits[strspn(digits, "0123456789_.:+-TtZ ")]);
}

/* Outside double quotes, a reader takes NEL, LS and PS for the end of a line. */
static bool has_unicode_line_break(const char *text)
{
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") || strstr(text, "\xe2\x80\xa9");
}

/* Unquoted, our reader might refuse it. */
static bool has_stray_space(const char *text)
{
    return cor_stray_space_in_scalar(text, COR_AS_KEY) ||
           cor_stray_space_in_scalar(text, COR_BELOW_KEY);
}

static yaml_scalar_style_t style_for(const struct cor_buf *text)
{
    if (is_typed_by_kubectl(text) || is_typed_by_others(text->data) ||
        has_unicode_line_break(text->data))
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    if (strchr(text->data, '\n'))
        return YAML_LITERAL_SCALAR_STYLE;
    return has_stray_space(text->data) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
}

static void emit_string(yaml_emitter_t *emitter, const char *text, size_t len)
{
    cor_auto_buf valid = {0};
    cor_buf_add_utf8(&valid, text, len);
    emit_scalar(emitter, &valid, style_for(&valid));
}

static void emit_value(yaml_emitter_t *emitter, const json_t *json);

static void emit_array(yaml_emitter_t *emitter, const json_t *array)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_sequence_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_SEQUENCE_STYLE));
    cor_each (item, array)
        emit_value(emitter, item);
    emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
}

static void emit_object(yaml_emitter_t *emitter, const json_t *object)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE));
    cor_auto_free struct cor_member *members = cor_sorted_members_new(object);
    for (size_t i = 0; i < cor_len(object); i++) {
        emit_string(emitter, members[i].key, strlen(members[i].key));
        emit_value(emitter, members[i].value);
    }
    emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
}

static void emit_value(yaml_emitter_t *emitter, const json_t *json)
{
    if (cor_as_object(json)) {
        emit_object(emitter, json);
    } else if (cor_as_array(json)) {
        emit_array(emitter, json);
    } else if (json_is_string(json)) {
        emit_string(emitter, json_string_value(json), json_string_length(json));
    } else {
        cor_auto_buf text = {0};
        cor_json_write(&text, json);
        emit_scalar(emitter, &text, YAML_PLAIN_SCALAR_STYLE);
    }
}

static int add_output(void *out, unsigned char *bytes, size_t len)
{
    cor_buf_add(out, (const char *)bytes, len);
    return true;
}

void cor_yaml_write(struct cor_buf *out, const json_t *json)
{
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter))
        abort();
    yaml_emitter_set_output(&emitter, add_output, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);

    /* The stream is left open: ending it adds "..." after a block that keeps its blank lines. */
    yaml_event_t event;
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true));
    emit_value(&emitter, json);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, true));
    yaml_emitter_delete(&emitter);
}
