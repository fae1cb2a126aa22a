#include <coracle/quantity.h>

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

__extension__ typedef __int128 wide;

enum {
    NANO_DIGITS = 9,
    NANOS_PER_MILLI = 1000000,
    NANOS_PER_UNIT = 1000000000,
    MAX_EXPONENT = 1000,
};

/* A suffix multiplies by 10^decimal * 2^binary. */
struct scale {
    long decimal;
    int binary;
};

static bool parse_exponent(const char *text, long *exponent)
{
    const char *digits = text + (*text == '+' || *text == '-');
    *exponent = strtol(text, NULL, 10);
    return *digits && !digits[strspn(digits, DIGITS)];
}

static bool parse_suffix(const char *text, struct scale *scale)
{
    static const struct {
        char text[3];
        struct scale scale;
    } suffixes[] = {
        {"n", {-9, 0}},  {"u", {-6, 0}},  {"m", {-3, 0}},  {"", {0, 0}},
        {"k", {3, 0}},   {"M", {6, 0}},   {"G", {9, 0}},   {"T", {12, 0}},
        {"P", {15, 0}},  {"E", {18, 0}},  {"Ki", {0, 10}}, {"Mi", {0, 20}},
        {"Gi", {0, 30}}, {"Ti", {0, 40}}, {"Pi", {0, 50}}, {"Ei", {0, 60}},
    };
    for (size_t i = 0; i < COR_COUNT(suffixes); i++) {
        if (strcmp(text, suffixes[i].text) == 0) {
            *scale = suffixes[i].scale;
            return true;
        }
    }
    return (*text == 'e' || *text == 'E') && parse_exponent(text + 1, &scale->decimal);
}

/* Any position outside `digits` holds a zero. */
static unsigned digit_at(const struct cor_buf *digits, long position)
{
    bool is_inside = position >= 0 && (size_t)position < digits->len;
    return is_inside ? (unsigned)(digits->data[position] - '0') : 0;
}

/* The fraction that starts at `point`, times `factor`, rounded up: a long multiplication. */
static uint64_t scaled_fraction(const struct cor_buf *digits, long point, uint64_t factor)
{
    uint64_t carry = 0;
    bool is_inexact = false;
    for (long i = (long)digits->len - 1; i >= point; i--) {
        carry += digit_at(digits, i) * factor;
        is_inexact |= carry % 10 != 0;
        carry /= 10;
    }
    return carry + is_inexact;
}

/* `digits`, with a decimal point before position `point`, times `factor`. False on overflow. */
static bool scaled(const struct cor_buf *digits, long point, uint64_t factor, wide *result)
{
    wide whole = 0;
    for (long i = 0; i < point; i++) {
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, digit_at(digits, i), &whole))
            return false;
    }
    return !__builtin_mul_overflow(whole, factor, &whole) &&
           !__builtin_add_overflow(whole, scaled_fraction(digits, point, factor), result);
}

static size_t take_digits(const char **text, struct cor_buf *digits)
{
    size_t len = strspn(*text, DIGITS);
    cor_buf_add(digits, *text, len);
    *text += len;
    return len;
}

static bool parse_text(const char *text, struct cor_quantity *quantity, struct cor_error *err)
{
    const char *rest = text + (*text == '+' || *text == '-');
    cor_auto_buf digits = {0};
    long point = (long)take_digits(&rest, &digits);
    if (*rest == '.') {
        rest++;
        take_digits(&rest, &digits);
    }

    struct scale scale = {0};
    if (!digits.len || !parse_suffix(rest, &scale))
        return cor_fail(err, COR_E_INVALID, "'%s' is not a quantity such as 500m or 2Gi", text);

    wide nanos = 0;
    bool fits = scale.decimal >= -MAX_EXPONENT && scale.decimal <= MAX_EXPONENT &&
                scaled(&digits, point + scale.decimal + NANO_DIGITS, 1ULL << scale.binary, &nanos);

    /* Kubernetes caps a value with a binary suffix, where it keeps a decimal one. */
    const wide binary_cap = (wide)INT64_MAX * NANOS_PER_UNIT;
    if (!fits)
        nanos = scale.decimal < -MAX_EXPONENT ? 0 : binary_cap;
    if (scale.binary && nanos > binary_cap)
        nanos = binary_cap;

    quantity->nanos = *text == '-' ? -nanos : nanos;
    return fits || scale.binary ||
           cor_fail(err, COR_E_INVALID, "quantity '%s' is out of range", text);
}

bool cor_quantity_parse(const json_t *json, struct cor_quantity *quantity, struct cor_error *err)
{
    if (cor_as_str(json))
        return parse_text(cor_as_str(json), quantity, err);
    if (!json_is_number(json))
        return cor_fail(err, COR_E_INVALID, "expected a quantity such as 500m or 2Gi, not %s",
                        json_is_string(json) ? "text with a NUL"
                                             : cor_type_name(cor_type_of(json)));

    cor_auto_buf text = {0};
    cor_json_write(&text, json);
    return parse_text(text.data, quantity, err);
}

static wide divided_away_from_zero(wide number, wide divisor)
{
    wide rest = number % divisor;
    return number / divisor + (rest > 0) - (rest < 0);
}

static int64_t saturated(wide number)
{
    return number > INT64_MAX ? INT64_MAX : number < INT64_MIN ? INT64_MIN : (int64_t)number;
}

int64_t cor_quantity_units(struct cor_quantity quantity)
{
    return saturated(divided_away_from_zero(quantity.nanos, NANOS_PER_UNIT));
}

int64_t cor_quantity_millis(struct cor_quantity quantity)
{
    return saturated(divided_away_from_zero(quantity.nanos, NANOS_PER_MILLI));
}

static void write_digits(struct cor_buf *out, wide number)
{
    if (number >= 10)
        write_digits(out, number / 10);
    cor_buf_add_char(out, DIGITS[number % 10]);
}

void cor_quantity_write_millis(struct cor_buf *out, struct cor_quantity quantity)
{
    wide millis = divided_away_from_zero(quantity.nanos, NANOS_PER_MILLI);
    if (millis < 0)
        cor_buf_add_char(out, '-');
    write_digits(out, millis < 0 ? -millis : millis);
    cor_buf_add_char(out, 'm');
}
