/* Controllers at work: their informers, queues and writes, on one loop and one client. */
#ifndef COR_RUNTIME_RUNTIME_H
#define COR_RUNTIME_RUNTIME_H

#include "base/vec.h"
#include "client/client.h"
#include "metrics/page.h"
#include "runtime/witness.h"

#include <coracle/controller.h>

struct cor_runtime;

struct cor_runtime_options {
    const struct cor_controller *const *controllers; /* ends in NULL */
    const char *const *namespaces;                   /* likewise; NULL for all */
    const json_t *settings;                          /* strings by name; or NULL */

    /*
     * The primary objects to look after; NULL for all. The others are still cached, so one that
     * leaves the shard is not taken for deleted, and can still be depended on.
     */
    const struct cor_selector *shard;

    struct cor_witness *witness; /* or NULL */

    bool may_poll;   /* see coracle/poll.h; what only predicts writes leaves this off */
    bool is_standby; /* it fills its caches, but reconciles only once it is started or leads */
    bool is_offline; /* the server is in memory and has no schemas, so it keeps every field */
    bool is_prompt;  /* I/O gets a turn after each round of reconciles, not after 10 ms of them */
};

/* Starts at the loop's next turn. Borrows the loop, the client and all that `options` points to. */
struct cor_runtime *cor_runtime_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_runtime_options *options);

/* Cancels whatever is under way, as a crash would. */
void cor_runtime_free(struct cor_runtime *runtime);
COR_DEFINE_CLEANUP(cor_runtime)

/* Starts a standby's controllers on what its caches hold. */
void cor_runtime_start(struct cor_runtime *runtime);

/* Starts a standby's controllers, each once its kinds have been listed afresh. */
void cor_runtime_lead(struct cor_runtime *runtime);

/* Sends no further write, and calls back once those in flight have ended, or after 20 s. */
void cor_runtime_stop(struct cor_runtime *runtime, void (*on_stopped)(void *arg), void *arg);
bool cor_runtime_is_stopping(const struct cor_runtime *runtime);

/*
 * Whether each controller has listed its kinds once, or found that one is unserved or forbidden.
 * Waiting would not mend those, and the other controllers go on. Once true, it stays so.
 */
bool cor_runtime_has_settled(const struct cor_runtime *runtime);

/*
 * What `controller` sees now, on a standby too: see cor_view_new(). NULL while one of its kinds is
 * not synced, or has been failing for over a minute. An optional kind may be unserved.
 */
struct cor_view *cor_runtime_view_new(const struct cor_runtime *runtime,
                                      const struct cor_controller *controller);

/* See runtime/source.h. `controller` is one of its own. */
const struct cor_sources *cor_runtime_sources(const struct cor_runtime *runtime,
                                              const struct cor_controller *controller);

/* For runtime/scraper.h: adds its own metrics; adds an owned gauging for each meter in use. */
void cor_runtime_measure(const struct cor_runtime *runtime, struct cor_page *page);
void cor_runtime_start_gaugings(const struct cor_runtime *runtime, struct cor_vec *gaugings);

/* What failed in each key's latest pass, as sorted strings: "<Kind> '<key>': <message>". */
json_t *cor_runtime_failures_new(const struct cor_runtime *runtime);

/* In the same form, the warnings that stand and are not among those: see cor_plan_warn(). */
json_t *cor_runtime_warnings_new(const struct cor_runtime *runtime);

#endif
