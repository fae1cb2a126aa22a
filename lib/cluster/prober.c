#include "cluster/prober.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    TIMEOUT_MS = 15000,

    /* The gap between probes is a tenth of the outage so far, within these bounds. */
    SHORTEST_GAP_MS = 500,
    LONGEST_GAP_MS = 5000,
};

struct cor_prober {
    struct cor_loop *loop;
    struct cor_client *client;
    void (*on_result)(void *arg, bool is_up);
    void *arg;

    struct cor_timer next;
    struct cor_call *call;
    uint64_t started_ms; /* of the first probe */
    uint64_t sent_ms;    /* of the latest */
};

/*
 * A gateway's errors mean that no server is behind it, and so does the 400 of an offline yurthub.
 * After a 401 no other request can succeed either. Any other status comes from a server that is
 * there, even a 500, which only says that one of its own checks fails.
 */
static bool is_up(int status)
{
    return status != 0 && status != 400 && status != 401 && (status < 502 || status > 504);
}

/* The random part keeps the processes of a whole fleet from coming back in the same instant. */
static uint64_t gap_ms(const struct cor_prober *prober)
{
    uint64_t tenth_ms = (cor_loop_now_ms(prober->loop) - prober->started_ms) / 10;
    uint64_t most_ms = MIN(MAX(tenth_ms, SHORTEST_GAP_MS), LONGEST_GAP_MS);
    return most_ms - cor_loop_random(prober->loop, most_ms / 4);
}

static void on_done(void *arg, const struct cor_response *response)
{
    struct cor_prober *prober = arg;
    prober->call = NULL;
    if (!is_up(response->status))
        cor_timer_start_at(&prober->next, prober->sent_ms + gap_ms(prober));
    prober->on_result(prober->arg, is_up(response->status));
}

static void probe(void *arg)
{
    struct cor_prober *prober = arg;
    struct cor_request request = {
        .method = "GET",
        .target = COR_PROBE_PATH,
        .timeout_ms = TIMEOUT_MS,
        .on_done = on_done,
        .arg = prober,
    };
    prober->sent_ms = cor_loop_now_ms(prober->loop);
    prober->call = cor_client_send(prober->client, &request);
}

void cor_prober_start(struct cor_prober *prober)
{
    if (prober->call || cor_timer_is_running(&prober->next))
        return;
    prober->started_ms = cor_loop_now_ms(prober->loop);
    probe(prober);
}

void cor_prober_hasten(struct cor_prober *prober)
{
    if (!prober->call && !cor_timer_is_running(&prober->next))
        return;
    cor_call_cancel(cor_take(&prober->call));
    cor_timer_start(&prober->next, 0);
}

struct cor_prober *cor_prober_new(struct cor_loop *loop, struct cor_client *client,
                                  void (*on_result)(void *arg, bool is_up), void *arg)
{
    struct cor_prober *prober = cor_alloc(sizeof *prober);
    *prober =
        (struct cor_prober){.loop = loop, .client = client, .on_result = on_result, .arg = arg};
    cor_timer_init(&prober->next, loop, probe, prober);
    return prober;
}

void cor_prober_free(struct cor_prober *prober)
{
    if (!prober)
        return;
    cor_call_cancel(prober->call);
    cor_timer_stop(&prober->next);
    free(prober);
}
