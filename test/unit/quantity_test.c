#include "support/test.h"

#include <coracle/quantity.h>

static struct cor_quantity quantity_of(const char *text)
{
    json_auto_t *json = json_of(text);
    struct cor_quantity quantity;
    struct cor_error err;
    ck_assert_msg(cor_quantity_parse(json, &quantity, &err), "%s", err.message);
    return quantity;
}

static const struct {
    const char *json;
    int64_t units;
    const char *millis;
} values[] = {
    {"'0Gi'", 0, "0m"},
    {"'500m'", 1, "500m"},
    {"'-1500m'", -2, "-1500m"},
    {"'100u'", 1, "1m"},
    {"'+010.'", 10, "10000m"},
    {"'.5Ki'", 512, "512000m"},
    {"'1.5Gi'", 1610612736, "1610612736000m"},
    {"'129e6'", 129000000, "129000000000m"},
    {"'1E-2'", 1, "10m"},
    {"'1E'", 1000000000000000000, "1000000000000000000000m"},
    {"'9007199254740993'", 9007199254740993, "9007199254740993000m"},
    {"'8Ei'", INT64_MAX, "9223372036854775807000m"},
    {"'-99999999999999999999999Ei'", -INT64_MAX, "-9223372036854775807000m"},
    {"'-10E'", INT64_MIN, "-10000000000000000000000m"},
    {"2", 2, "2000m"},
    {"0.1", 1, "100m"},
};

START_TEST(converts_exactly)
{
    struct cor_quantity quantity = quantity_of(values[_i].json);
    cor_auto_buf millis = {0};
    cor_quantity_write_millis(&millis, quantity);
    ck_assert_int_eq(cor_quantity_units(quantity), values[_i].units);
    ck_assert_str_eq(millis.data, values[_i].millis);
}

static const struct {
    const char *json;
    int64_t nanos;
} fractions[] = {
    {"'1n'", 1},
    {"'1.1n'", 2},
    {"'-1e-900'", -1},
    {"'1.00000000000000000000000000000000000000000000000001'", 1000000001},
    {"'0.0000000001Ki'", 103},
    {"'0.00000000000000000001Ei'", 11529216},
};

START_TEST(rounds_to_nanos_away_from_zero)
{
    ck_assert_int_eq((int64_t)quantity_of(fractions[_i].json).nanos, fractions[_i].nanos);
}

START_TEST(saturates_millis)
{
    ck_assert_int_eq(cor_quantity_millis(quantity_of("'1Ki'")), 1024000);
    ck_assert_int_eq(cor_quantity_millis(quantity_of("'1Ei'")), INT64_MAX);
}

static const struct {
    const char *json;
    const char *message;
} refusals[] = {
    {"''", "'' is not a quantity"},
    {"'Gi'", "'Gi' is not a quantity"},
    {"'1K'", "is not a quantity"},
    {"'1ki'", "is not a quantity"},
    {"'1 Gi'", "is not a quantity"},
    {"'1e'", "is not a quantity"},
    {"'1e1.5'", "is not a quantity"},
    {"'1.2.3'", "is not a quantity"},
    {"'1e30'", "out of range"},
    {"'1e-99999999999999999999'", "out of range"},
    {"'1\\u0000'", "not text with a NUL"},
    {"true", "not a boolean"},
    {"null", "not null"},
};

START_TEST(refuses_malformed)
{
    json_auto_t *json = json_of(refusals[_i].json);
    struct cor_quantity quantity;
    struct cor_error err;
    ck_assert(!cor_quantity_parse(json, &quantity, &err));
    ck_assert_int_eq(err.code, COR_E_INVALID);
    assert_contains(err.message, refusals[_i].message);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, converts_exactly, values);
    add_table_test(tests, rounds_to_nanos_away_from_zero, fractions);
    tcase_add_test(tests, saturates_millis);
    add_table_test(tests, refuses_malformed, refusals);
}
