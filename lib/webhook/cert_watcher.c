#include "webhook/cert_watcher.h"

#include "base/log.h"
#include "base/text.h"

#include <coracle/json.h>

#include <stdlib.h>

enum {
    PERIOD_MS = 10000,
    FILE_LIMIT = 1 << 20,
};

struct cor_cert_watcher {
    struct cor_cert_watcher_options options;
    struct cor_timer timer;
    struct cor_sha256 chain_hash; /* of the pair that was last taken */
    struct cor_sha256 key_hash;
    struct cor_error failure; /* of the last read */
};

static bool read_pair(struct cor_cert_watcher *watcher, struct cor_error *err)
{
    const struct cor_cert_watcher_options *options = &watcher->options;
    cor_auto_buf chain = {0};
    cor_auto_buf key = {0};
    if (!cor_buf_add_file(&chain, options->cert_file, FILE_LIMIT, err) ||
        !cor_buf_add_file(&key, options->key_file, FILE_LIMIT, err))
        return false;

    struct cor_sha256 chain_hash = cor_sha256(cor_buf_str(&chain), chain.len);
    struct cor_sha256 key_hash = cor_sha256(cor_buf_str(&key), key.len);
    if (cor_str_equal(chain_hash.hex, watcher->chain_hash.hex) &&
        cor_str_equal(key_hash.hex, watcher->key_hash.hex))
        return true;

    if (!options->take(options->arg, cor_buf_str(&chain), cor_buf_str(&key), err))
        return cor_wrap(err, "cannot use '%s' and '%s'", options->cert_file, options->key_file);
    watcher->chain_hash = chain_hash;
    watcher->key_hash = key_hash;
    return true;
}

static bool are_regular(const struct cor_cert_watcher_options *options, struct cor_error *err)
{
    return cor_file_check_regular(options->cert_file, err) &&
           cor_file_check_regular(options->key_file, err);
}

static void read_again(void *arg)
{
    struct cor_cert_watcher *watcher = arg;
    cor_timer_start(&watcher->timer, PERIOD_MS);

    struct cor_error err;
    watcher->options.counts->reads++;
    if (are_regular(&watcher->options, &err) && read_pair(watcher, &err)) {
        watcher->failure = (struct cor_error){0};
        return;
    }

    watcher->options.counts->failures++;
    if (!cor_str_equal(watcher->failure.message, err.message))
        cor_log_warn("keeping the last good certificate", "error", err.message);
    watcher->failure = err;
}

struct cor_cert_watcher *cor_cert_watcher_new(const struct cor_cert_watcher_options *options,
                                              struct cor_error *err)
{
    cor_auto(cor_cert_watcher) watcher = cor_alloc(sizeof *watcher);
    watcher->options = *options;
    cor_timer_init(&watcher->timer, options->loop, read_again, watcher);
    cor_timer_start(&watcher->timer, PERIOD_MS);
    options->counts->reads++;
    return read_pair(watcher, err) ? cor_take(&watcher) : NULL;
}

void cor_cert_watcher_free(struct cor_cert_watcher *watcher)
{
    if (!watcher)
        return;
    cor_timer_stop(&watcher->timer);
    free(watcher);
}
