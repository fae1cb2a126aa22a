#include "json/yaml.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static const char *after_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

static json_t *word_new(const char *text)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const trues[] = {"y",  "Y",  "yes",  "Yes",  "YES",  "on",
                                        "On", "ON", "true", "True", "TRUE", NULL};
    static const char *const falses[] = {"n",   "N",   "no",    "No",    "NO",    "off",
                                         "Off", "OFF", "false", "False", "FALSE", NULL};
    if (cor_is_among(text, nulls))
        return json_null();
    if (cor_is_among(text, trues))
        return json_true();
    return cor_is_among(text, falses) ? json_false() : NULL;
}

static bool is_infinity_or_nan(const char *text)
{
    return cor_is_among(after_sign(text), COR_STRINGS(".inf", ".Inf", ".INF")) ||
           cor_is_among(text, COR_STRINGS(".nan", ".NaN", ".NAN"));
}

/* Reads all of `text` in the base that its prefix names: 0x, 0b, 0o, 0 or none. */
static bool parse_magnitude(const char *text, uint64_t *magnitude)
{
    int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix ? 8 : 10;
    const char *digits = prefix && strchr("xbo", prefix) ? text + 2 : text;
    if (!*digits || digits[strspn(digits, base == 16 ? DIGITS "abcdefABCDEF" : DIGITS)])
        return false;

    char *end;
    errno = 0;
    *magnitude = strtoull(digits, &end, base);
    return !*end && !errno;
}

static json_t *integer_new(const char *text)
{
    uint64_t magnitude;
    if (!parse_magnitude(after_sign(text), &magnitude))
        return NULL;
    if (*text == '-')
        return magnitude <= 1ULL << 63 ? json_integer((int64_t)-magnitude) : NULL;
    if (magnitude <= INT64_MAX)
        return json_integer((int64_t)magnitude);
    return *text == '+' ? NULL : json_real((double)magnitude);
}

static json_t *real_new(const char *text)
{
    if (text[strspn(text, DIGITS "+-.eE")])
        return NULL;
    char *end;
    double number = strtod(text, &end);
    return end != text && !*end && isfinite(number) ? json_real(number) : NULL;
}

/* Underscores count for nothing, but after a leading point each must stand between digits. */
static json_t *number_new(const char *text)
{
    if (!strchr(DIGITS "+-.", *text))
        return NULL;
    cor_auto_buf bare = {0};
    for (const char *c = text; *c; c++) {
        if (*c != '_')
            cor_buf_add_char(&bare, *c);
        else if (*text == '.' && !(isdigit((unsigned char)c[-1]) && isdigit((unsigned char)c[1])))
            return NULL;
    }
    return integer_new(cor_buf_str(&bare)) ?: real_new(cor_buf_str(&bare));
}

json_t *cor_yaml_plain_new(const char *text, size_t len, struct cor_error *err)
{
    if (strlen(text) != len)
        return cor_strn_new(text, len);
    if (is_infinity_or_nan(text)) {
        cor_fail(err, COR_E_INVALID, "JSON has no infinity or NaN; quote the value if it is text");
        return NULL;
    }
    return word_new(text) ?: number_new(text) ?: cor_strn_new(text, len);
}

static json_t *binary_new(const char *text, size_t len, struct cor_error *err)
{
    cor_auto_buf bytes = {0};
    if (cor_buf_add_from_base64(&bytes, text, len))
        return cor_strn_new(bytes.data, bytes.len);
    cor_fail(err, COR_E_INVALID, "a value tagged !!binary is not base64");
    return NULL;
}

static json_t *forced_new(const char *name, enum cor_type type, const char *text, size_t len,
                          struct cor_error *err)
{
    json_auto_t *value = cor_yaml_plain_new(text, len, err);
    if (!value || cor_type_of(value) == type)
        return cor_take(&value);
    if (type == COR_REAL && json_is_integer(value))
        return json_real(json_number_value(value));
    cor_fail(err, COR_E_INVALID, "a value tagged !!%s is not %s", name, cor_type_name(type));
    return NULL;
}

json_t *cor_yaml_tagged_new(const char *tag, const char *text, size_t len, struct cor_error *err)
{
    static const char standard[] = "tag:yaml.org,2002:";
    static const char *const names[] = {
        [COR_NULL] = "null", [COR_BOOL] = "bool", [COR_INT] = "int", [COR_REAL] = "float"};

    const char *name = cor_starts_with(tag, standard) ? tag + strlen(standard) : "";
    for (enum cor_type type = 0; type < COR_COUNT(names); type++) {
        if (strcmp(name, names[type]) == 0)
            return forced_new(name, type, text, len, err);
    }
    return strcmp(name, "binary") == 0 ? binary_new(text, len, err) : cor_strn_new(text, len);
}

/* kubectl spells such a key with the fewest digits that tell it apart in single precision. */
static void add_real_key(struct cor_buf *out, double number)
{
    if (fabs(number) > FLT_MAX) {
        cor_buf_add_str(out, number < 0 ? "-.inf" : ".inf");
        return;
    }
    char text[32];
    int decimals = 0;
    do
        snprintf(text, sizeof text, "%.*e", decimals, (float)number);
    while (strtof(text, NULL) != (float)number && ++decimals < FLT_DECIMAL_DIG);

    int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 6)
        cor_buf_add_str(out, text);
    else
        cor_buf_printf(out, "%.*f", decimals > exponent ? decimals - exponent : 0, (float)number);
}

bool cor_yaml_add_key(struct cor_buf *out, const json_t *value, struct cor_error *err)
{
    enum cor_type type = cor_type_of(value);
    if (type == COR_NULL || type == COR_ARRAY || type == COR_OBJECT)
        return cor_fail(err, COR_E_INVALID, "a key cannot be %s", cor_type_name(type));
    if (type == COR_STRING && !cor_as_str(value))
        return cor_fail(err, COR_E_INVALID, "a key cannot hold a NUL");

    if (type == COR_STRING)
        cor_buf_add_str(out, cor_as_str(value));
    else if (type == COR_REAL)
        add_real_key(out, json_real_value(value));
    else
        cor_json_write(out, value);
    return true;
}
