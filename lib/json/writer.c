/* JSON values as text with sorted keys, and the hashes of that text. */
#include "json/text.h"

#include "base/text.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

/* The shortest digits that read back as `number`, laid out as Go does. */
static void write_real(struct cor_buf *out, double number)
{
    char text[32];
    int decimals = 0;
    do
        snprintf(text, sizeof text, "%.*e", decimals, number);
    while (strtod(text, NULL) != number && ++decimals < 17);

    char *e = strchr(text, 'e');
    long exponent = strtol(e + 1, NULL, 10);
    *e = '\0';
    if (exponent < -6 || exponent >= 21) {
        cor_buf_printf(out, "%se%+ld", text, exponent);
    } else if (exponent < decimals) {
        cor_buf_printf(out, "%.*f", (int)(decimals - exponent), number);
    } else {
        for (const char *c = text; *c; c++)
            cor_buf_add(out, c, *c != '.');
        for (long zeros = exponent - decimals; zeros > 0; zeros--)
            cor_buf_add_char(out, '0');
    }
}

static void write_array(struct cor_buf *out, const json_t *array)
{
    cor_buf_add_char(out, '[');
    cor_each (item, array) {
        if (cor_index_of(item) > 0)
            cor_buf_add_char(out, ',');
        cor_json_write(out, item);
    }
    cor_buf_add_char(out, ']');
}

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const struct cor_member *)a)->key, ((const struct cor_member *)b)->key);
}

struct cor_member *cor_sorted_members_new(const json_t *object)
{
    struct cor_member *members = cor_resize(NULL, cor_len(object), sizeof *members);
    size_t count = 0;
    cor_each_member (key, value, object)
        members[count++] = (struct cor_member){key, value};
    qsort(members, count, sizeof *members, compare_members);
    return members;
}

static void write_object(struct cor_buf *out, const json_t *object)
{
    cor_auto_free struct cor_member *members = cor_sorted_members_new(object);
    cor_buf_add_char(out, '{');
    for (size_t i = 0; i < cor_len(object); i++) {
        if (i > 0)
            cor_buf_add_char(out, ',');
        cor_buf_add_json_string(out, members[i].key, strlen(members[i].key));
        cor_buf_add_char(out, ':');
        cor_json_write(out, members[i].value);
    }
    cor_buf_add_char(out, '}');
}

void cor_json_write(struct cor_buf *out, const json_t *json)
{
    switch (cor_type_of(json)) {
    case COR_NULL:
        cor_buf_add_str(out, "null");
        break;
    case COR_BOOL:
        cor_buf_add_str(out, json_is_true(json) ? "true" : "false");
        break;
    case COR_INT:
        cor_buf_printf(out, "%" PRId64, cor_as_int(json, 0));
        break;
    case COR_REAL:
        write_real(out, json_real_value(json));
        break;
    case COR_STRING:
        cor_buf_add_json_string(out, json_string_value(json), json_string_length(json));
        break;
    case COR_ARRAY:
        write_array(out, json);
        break;
    case COR_OBJECT:
        write_object(out, json);
        break;
    }
}

struct cor_sha256 cor_sha256(const char *data, size_t len)
{
    static const char digits[] = "0123456789abcdef";
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)data, len, digest);

    struct cor_sha256 hash = {0};
    for (size_t i = 0; i < sizeof digest; i++) {
        hash.hex[2 * i] = digits[digest[i] >> 4];
        hash.hex[2 * i + 1] = digits[digest[i] & 0xf];
    }
    return hash;
}

struct cor_sha256 cor_json_sha256(const json_t *json)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, json);
    return cor_sha256(text.data, text.len);
}
