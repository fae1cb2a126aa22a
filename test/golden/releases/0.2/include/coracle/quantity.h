/* Resource quantities such as 500m, 1.5Gi and 129e6, in exact arithmetic. */
#ifndef CORACLE_QUANTITY_H
#define CORACLE_QUANTITY_H

#include <coracle/json.h>

/* A plain value. Magnitudes below 10^-9 are rounded away from zero. */
struct cor_quantity {
    __extension__ __int128 nanos;
};

/*
 * From a JSON string or number. Anything malformed is COR_E_INVALID. So is a value too large to
 * hold, which still sets `quantity`, to the nearer end of int64_t.
 */
bool cor_quantity_parse(const json_t *json, struct cor_quantity *quantity, struct cor_error *err);

/* In whole units or thousandths, rounded away from zero and saturating at the ends of int64_t. */
int64_t cor_quantity_units(struct cor_quantity quantity);
int64_t cor_quantity_millis(struct cor_quantity quantity);

/* Adds the exact number of thousandths, rounded away from zero, and "m": 1Ki gives "1024000m". */
void cor_quantity_write_millis(struct cor_buf *out, struct cor_quantity quantity);

#endif
