/* Timestamps and durations, against regular expressions and a calendar of the target's own. */
#include "support/pattern.h"
#include "support/target.h"

#include <coracle/timestamp.h>

#include <stdlib.h>
#include <string.h>

enum {
    YEAR = 1,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    OFFSET_SIGN = 9,
    OFFSET_HOURS,
    OFFSET_MINUTES,
};

static struct pattern timestamp = {"^([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})"
                                   "T([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9])(\\.[0-9]+)?"
                                   "(Z|([+-])([01][0-9]|2[0-3]):([0-5][0-9]))$"};

static int64_t number(const json_t *parts, size_t index)
{
    return strtol(group(parts, index), NULL, 10);
}

static bool is_leap(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int64_t days_in(int64_t year, int64_t month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && is_leap(year));
}

/* Counted from the year 0, which is a leap year. */
static int64_t days_before(int64_t year, int64_t month)
{
    int64_t days = 365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    while (--month > 0)
        days += days_in(year, month);
    return days;
}

static bool reference_seconds(const char *text, int64_t *seconds)
{
    json_auto_t *parts = groups_new(&timestamp, text);
    if (!parts)
        return false;
    int64_t year = number(parts, YEAR);
    int64_t month = number(parts, MONTH);
    int64_t day = number(parts, DAY);
    int64_t days = days_before(year, month) + day - 1 - days_before(1970, 1);
    int64_t offset = number(parts, OFFSET_HOURS) * 60 + number(parts, OFFSET_MINUTES);
    int64_t minutes = (days * 24 + number(parts, HOUR)) * 60 + number(parts, MINUTE);
    minutes += *group(parts, OFFSET_SIGN) == '-' ? offset : -offset;
    *seconds = minutes * 60 + number(parts, SECOND);
    return day >= 1 && day <= days_in(year, month);
}

static void check_timestamp(const char *text)
{
    int64_t want = 0;
    int64_t got = 0;
    bool is_valid = reference_seconds(text, &want);
    require(cor_timestamp_parse(text, &got) == is_valid, "the timestamp should be %s",
            is_valid ? "taken" : "refused");
    require(!is_valid || got == want, "it is at %jd s, not %jd", want, got);
}

enum {
    AMOUNT = 1,
    UNIT = 3,
};

static struct pattern term = {"^([0-9]+(\\.[0-9]*)?)(ms|s|m|h)"};

/* The flags of release 0.1 also took amounts such as 1e3 and 0x10, so those are still read. */
static struct pattern unusual_amount = {"[0-9.][eE]|0[xX]"};

static const long double longest_ms = 366 * 24 * 3600e3L;

/* Negative if it is malformed. */
static long double reference_ms(const char *text)
{
    long double sum_ms = 0;
    do {
        json_auto_t *parts = groups_new(&term, text);
        if (!parts)
            return -1;
        const char *unit = group(parts, UNIT);
        int unit_ms = unit[1] ? 1 : *unit == 's' ? 1000 : *unit == 'm' ? 60000 : 3600000;
        sum_ms += strtold(group(parts, AMOUNT), NULL) * unit_ms;
        text += strlen(group(parts, 0));
    } while (*text);
    return sum_ms;
}

/* The sum is of fractions, so it may be rounded either way. */
static void check_duration(const char *text)
{
    uint64_t got = 0;
    bool is_taken = cor_duration_parse(text, &got);
    require(got <= longest_ms, "%ju ms is over the limit", got);
    if (matches(&unusual_amount, text))
        return;

    long double want = reference_ms(text);
    if (is_taken)
        require(want >= 0 && got < want + 1 && got > want - 1.5L, "it is not %ju ms", got);
    else
        require(want < 0 || want > longest_ms - 1, "the duration should be taken");
}

static void check(struct cor_span input)
{
    cor_auto_free char *text = input_text_new(input);
    check_timestamp(text);
    check_duration(text);
}

static void add_seeds(json_t *seeds)
{
    const char *const *texts = COR_STRINGS(
        "2026-01-02T03:04:05Z", "2024-02-29T23:59:59.999999+05:30", "1900-02-29T00:00:00Z",
        "0000-03-01T00:00:00-23:59", "90s", "1h30m", "0.5s20ms", "8784h", "8785h", "1e3s");
    for (; *texts; texts++)
        cor_push(seeds, cor_str_new(*texts));
}

const struct target fuzz_target = {add_seeds, check};
