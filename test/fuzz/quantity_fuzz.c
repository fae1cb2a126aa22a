/* Quantities, against a regular expression and arithmetic without bounds. */
#include "support/fixtures.h"
#include "support/pattern.h"
#include "support/target.h"

#include <coracle/quantity.h>

#include <openssl/bn.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIGN = 1,
    WHOLE,
    FRACTION = 4,
    BINARY = 6,
    DECIMAL,
    EXPONENT,
};

static struct pattern grammar = {
    "^([+-]?)([0-9]*)(\\.([0-9]*))?(([KMGTPE])i|([numkMGTPE])|[eE]([+-]?[0-9]+))?$"};

static void bignum_free_at(BIGNUM **number)
{
    BN_free(*number);
}

#define auto_bignum __attribute__((cleanup(bignum_free_at))) BIGNUM

/* The magnitude times 10^`power`, rounded up. */
static BIGNUM *magnitude_new(const json_t *parts, long power)
{
    static const char binary[] = " KMGTPE";
    cor_auto_free char *digits = cor_format("%s%s", group(parts, WHOLE), group(parts, FRACTION));
    BIGNUM *number = NULL;
    BN_dec2bn(&number, digits);
    BN_lshift(number, number, 10 * (strchr(binary, *group(parts, BINARY) ?: ' ') - binary));

    bool is_inexact = false;
    for (power -= (long)strlen(group(parts, FRACTION)); power < 0; power++)
        is_inexact |= BN_div_word(number, 10) != 0;
    for (; power > 0; power--)
        BN_mul_word(number, 10);
    BN_add_word(number, is_inexact);
    return number;
}

static long exponent_of(const json_t *parts)
{
    static const char decimal[] = "num kMGTPE";
    if (*group(parts, EXPONENT))
        return strtol(group(parts, EXPONENT), NULL, 10);
    return 3 * (strchr(decimal, *group(parts, DECIMAL) ?: ' ') - strchr(decimal, ' '));
}

/* False if it is out of range. */
static bool reference_nanos(const json_t *parts, struct cor_quantity *quantity)
{
    long exponent = exponent_of(parts);
    if (exponent < -1000 || exponent > 1000)
        return false;
    auto_bignum *nanos = magnitude_new(parts, exponent + 9);
    auto_bignum *cap = BN_new();
    BN_set_word(cap, INT64_MAX);
    BN_mul_word(cap, 1000000000);
    const BIGNUM *held = *group(parts, BINARY) && BN_cmp(nanos, cap) > 0 ? cap : nanos;
    if (BN_num_bits(held) > 127)
        return false;
    BN_bn2nativepad(held, (unsigned char *)&quantity->nanos, sizeof quantity->nanos);
    quantity->nanos *= *group(parts, SIGN) == '-' ? -1 : 1;
    return true;
}

static void check_rounding(const json_t *parts, long power, int64_t got)
{
    auto_bignum *magnitude = magnitude_new(parts, exponent_of(parts) + power);
    bool is_negative = *group(parts, SIGN) == '-';
    int64_t want = is_negative ? INT64_MIN : INT64_MAX;
    if (BN_num_bits(magnitude) < 64)
        want = (int64_t)BN_get_word(magnitude) * (is_negative ? -1 : 1);
    bool is_capped = *group(parts, BINARY) && want == INT64_MIN && got == -INT64_MAX;
    require(got == want || is_capped, "times 10^%ld gives %jd, not %jd", power, got, want);
}

static void check_round_trip(struct cor_quantity quantity)
{
    cor_auto_buf text = {0};
    cor_quantity_write_millis(&text, quantity);
    json_auto_t *written = cor_str_new(text.data);
    struct cor_quantity read = {0};
    cor_quantity_parse(written, &read, &(struct cor_error){0});
    require(cor_quantity_millis(read) == cor_quantity_millis(quantity), "'%s' is another quantity",
            text.data);
}

static void check(struct cor_span input)
{
    json_auto_t *text = cor_strn_new(input.data, input.len);
    json_auto_t *parts = cor_as_str(text) ? groups_new(&grammar, cor_as_str(text)) : NULL;
    struct cor_quantity want;
    bool is_valid =
        parts && (*group(parts, WHOLE) || *group(parts, FRACTION)) && reference_nanos(parts, &want);

    struct cor_quantity got;
    struct cor_error err;
    require(cor_quantity_parse(text, &got, &err) == is_valid, "it should be %s",
            is_valid ? "taken" : "refused");
    if (!is_valid) {
        require_refusal(&err);
        return;
    }
    require(got.nanos == want.nanos, "it is %g billionths, not %g", (double)want.nanos,
            (double)got.nanos);
    check_rounding(parts, 0, cor_quantity_units(got));
    check_rounding(parts, 3, cor_quantity_millis(got));
    check_round_trip(got);
}

static void add_seeds(json_t *seeds)
{
    for (const char *const *key = COR_STRINGS("cpu", "memory", "storage"); *key; key++) {
        json_auto_t *values = fixture_values_new(*key);
        cor_append_all(seeds, values);
    }
    for (const char *const *text = COR_STRINGS("-1.5e-3", "+.1n", "8Ei", "1e30"); *text; text++)
        cor_push(seeds, cor_str_new(*text));
}

const struct target fuzz_target = {add_seeds, check};
