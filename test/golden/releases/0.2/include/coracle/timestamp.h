/* Kubernetes' timestamps, as seconds since the Unix epoch, and its durations. */
#ifndef CORACLE_TIMESTAMP_H
#define CORACLE_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

struct cor_timestamp {
    char text[32];
};

/* "2026-01-02T03:04:05Z". */
struct cor_timestamp cor_timestamp(int64_t seconds);

/* Reads RFC 3339, with any offset; a fraction is dropped. False for NULL or anything else. */
bool cor_timestamp_parse(const char *text, int64_t *seconds);

/* Reads "90s" or "1h30m", in units of ms, s, m and h, up to 366 days. False for anything else. */
bool cor_duration_parse(const char *text, uint64_t *ms);

#endif
