#include "webhook/supplier.h"

#include "base/log.h"
#include "base/text.h"

#include <coracle/json.h>

#include <stdlib.h>

enum {
    PERIOD_MS = 10000,
    FILE_LIMIT = 1 << 20,
};

struct cor_supplier {
    struct cor_supplier_options options;
    struct cor_timer timer;
    struct cor_read_counts counts;
    struct cor_sha256 chain_hash; /* of the pair that was last taken */
    struct cor_sha256 key_hash;
    char *failure; /* as last logged; or NULL */
};

static bool read_pair(struct cor_supplier *supplier, struct cor_error *err)
{
    const struct cor_supplier_options *options = &supplier->options;
    cor_auto_buf chain = {0};
    cor_auto_buf key = {0};
    supplier->counts.reads++;
    if (!cor_buf_add_file(&chain, options->cert_file, FILE_LIMIT, err) ||
        !cor_buf_add_file(&key, options->key_file, FILE_LIMIT, err))
        return false;

    struct cor_sha256 chain_hash = cor_sha256(cor_buf_str(&chain), chain.len);
    struct cor_sha256 key_hash = cor_sha256(cor_buf_str(&key), key.len);
    if (cor_str_equal(chain_hash.hex, supplier->chain_hash.hex) &&
        cor_str_equal(key_hash.hex, supplier->key_hash.hex))
        return true;

    if (!options->take(options->arg, cor_buf_str(&chain), cor_buf_str(&key), err))
        return cor_wrap(err, "cannot use '%s' and '%s'", options->cert_file, options->key_file);
    supplier->chain_hash = chain_hash;
    supplier->key_hash = key_hash;
    return true;
}

static void read_again(void *arg)
{
    struct cor_supplier *supplier = arg;
    cor_timer_start(&supplier->timer, PERIOD_MS);

    struct cor_error err;
    cor_auto_free char *previous = cor_take(&supplier->failure);
    if (read_pair(supplier, &err))
        return;
    supplier->counts.failures++;
    supplier->failure = cor_str_copy(err.message);
    if (!cor_str_equal(previous, err.message))
        cor_log_warn("keeping the last good certificate", "error", err.message);
}

struct cor_supplier *cor_supplier_new(const struct cor_supplier_options *options,
                                      struct cor_error *err)
{
    cor_auto(cor_supplier) supplier = cor_alloc(sizeof *supplier);
    supplier->options = *options;
    cor_timer_init(&supplier->timer, options->loop, read_again, supplier);
    cor_timer_start(&supplier->timer, PERIOD_MS);
    return read_pair(supplier, err) ? cor_take(&supplier) : NULL;
}

void cor_supplier_free(struct cor_supplier *supplier)
{
    if (!supplier)
        return;
    cor_timer_stop(&supplier->timer);
    free(supplier->failure);
    free(supplier);
}

struct cor_read_counts cor_supplier_counts(const struct cor_supplier *supplier)
{
    return supplier->counts;
}
