#include <coracle/timestamp.h>

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The first and last seconds that have a four-digit year. */
static const int64_t earliest = -62167219200;
static const int64_t latest = 253402300799;

struct cor_timestamp cor_timestamp(int64_t seconds)
{
    time_t clamped = seconds < earliest ? earliest : seconds > latest ? latest : seconds;
    struct tm utc;
    gmtime_r(&clamped, &utc);

    /* strftime() does not pad the year. */
    struct cor_timestamp timestamp;
    size_t len =
        (size_t)snprintf(timestamp.text, sizeof timestamp.text, "%04d", utc.tm_year + 1900);
    strftime(timestamp.text + len, sizeof timestamp.text - len, "-%m-%dT%H:%M:%SZ", &utc);
    return timestamp;
}

/* Whether `text` starts like `pattern`, in which 0 stands for any digit. */
static bool has_shape(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++) {
        if (*pattern == '0' ? !isdigit((unsigned char)*text) : *text != *pattern)
            return false;
    }
    return true;
}

static int number_at(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static bool parse_offset(const char *text, int *seconds)
{
    *seconds = 0;
    if (strcmp(text, "Z") == 0)
        return true;
    if (strlen(text) != 6 || !(has_shape(text, "+00:00") || has_shape(text, "-00:00")))
        return false;
    int hours = number_at(text + 1);
    int minutes = number_at(text + 4);
    *seconds = (*text == '-' ? -60 : 60) * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

static bool parse_date_time(const char *text, int64_t *seconds)
{
    struct tm time = {
        .tm_year = number_at(text) - 1900,
        .tm_mon = number_at(text + 5) - 1,
        .tm_mday = number_at(text + 8),
        .tm_hour = number_at(text + 11),
        .tm_min = number_at(text + 14),
        .tm_sec = number_at(text + 17),
    };
    *seconds = timegm(&time);

    /* timegm() takes February 30 for a day in March, which then prints differently. */
    struct cor_timestamp printed = cor_timestamp(*seconds);
    return strncmp(printed.text, text, strlen(printed.text) - 1) == 0;
}

bool cor_timestamp_parse(const char *text, int64_t *seconds)
{
    static const char date_time[] = "0000-00-00T00:00:00";
    if (!text || !has_shape(text, date_time))
        return false;

    const char *rest = text + strlen(date_time);
    if (has_shape(rest, ".0"))
        rest += 1 + strspn(rest + 1, "0123456789");

    int64_t local;
    int offset;
    if (!parse_date_time(text, &local) || !parse_offset(rest, &offset))
        return false;
    *seconds = local - offset;
    return true;
}

/*
 * Amounts are read with strtod(), so "1e3ms" is valid. Release 0.1's flags took that form, so it
 * must stay valid.
 */
bool cor_duration_parse(const char *text, uint64_t *ms)
{
    static const double longest_ms = 366 * 24 * 3600e3;
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};

    double sum_ms = 0;
    if (!text)
        return false;
    do {
        char *unit;
        double amount = strtod(text, &unit);
        size_t i = 0;
        while (i < COR_COUNT(units) && !cor_starts_with(unit, units[i].name))
            i++;
        if (!isdigit((unsigned char)*text) || i == COR_COUNT(units))
            return false;
        sum_ms += amount * units[i].ms;
        text = unit + strlen(units[i].name);
    } while (*text);

    if (sum_ms <= longest_ms)
        *ms = (uint64_t)sum_ms;
    return sum_ms <= longest_ms;
}
