#include "support/target.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void write_seed(struct cor_buf *out, const json_t *seed)
{
    if (json_is_string(seed))
        cor_buf_add(out, json_string_value(seed), json_string_length(seed));
    else
        cor_json_write(out, seed);
}

void report_finding(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("finding: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

void require_equal(const json_t *got, const json_t *want, const char *what)
{
    if (cor_equal(got, want))
        return;
    cor_auto_buf sides = {0};
    cor_buf_add_str(&sides, "\n got ");
    cor_json_write(&sides, got);
    cor_buf_add_str(&sides, "\nwant ");
    cor_json_write(&sides, want);
    report_finding("%s%s", what, sides.data);
}

void require_refusal(const struct cor_error *err)
{
    json_auto_t *valid = json_string(err->message);
    require(err->code == COR_E_INVALID && *err->message && valid, "error %d: '%s'", err->code,
            err->message);
}

json_t *strict_json_new(struct cor_span input)
{
    /* jansson skips a NUL that follows a number or a word. */
    if (!input.len || memchr(input.data, '\0', input.len))
        return NULL;
    return json_loadb(input.data, input.len,
                      JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
}

json_t *bare_new(const json_t *json)
{
    json_t *bare = cor_as_object(json)  ? cor_object_new()
                   : cor_as_array(json) ? cor_array_new()
                                        : cor_copy(json);
    cor_each (item, json)
        cor_push(bare, bare_new(item));
    cor_each_member (key, value, json)
        cor_put(bare, bare_new(cor_get(value)), key);
    return bare;
}

char *input_text_new(struct cor_span input)
{
    struct cor_buf text = {0};
    cor_buf_add(&text, input.data, input.len);
    return cor_buf_take(&text);
}

struct dice dice_for(struct cor_span input)
{
    struct dice dice = {0};
    for (size_t i = 0; i < input.len; i++)
        dice.state = dice.state * 31 + (unsigned char)input.data[i];
    return dice;
}

/* Knuth's linear congruential generator, whose upper half is good enough. */
size_t roll(struct dice *dice, size_t bound)
{
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    return bound ? (dice->state >> 32) % bound : 0;
}

const json_t *draw(struct dice *dice, const json_t *list)
{
    return cor_at(list, roll(dice, cor_len(list)));
}
