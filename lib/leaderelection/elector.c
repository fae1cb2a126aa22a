/*
 * The election goes in rounds, one per retry period. A round reads the Lease, decides, and perhaps
 * writes it. The leader skips the read for as long as its last write tells it what is stored.
 *
 * Renewals are most of an idle operator's traffic. So a write leaves out what the server knows
 * already, and asks to be answered with the metadata alone.
 */
#include "leaderelection/elector.h"

#include "base/log.h"
#include "client/resource.h"
#include "client/status.h"
#include "object/builtin.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum role {
    CANDIDATE,
    LEADER,
    RESIGNING,
    OUT,
};

struct cor_elector {
    struct cor_election election;
    struct cor_loop *loop;
    struct cor_client *client;
    char *identity;
    struct cor_resource resource;
    enum role role;

    json_t *lease;          /* as last seen, or NULL */
    uint64_t expires_ms;    /* when a candidate may take it over */
    bool may_skip_read;     /* we stored `lease`, and nothing has failed since */
    bool has_logged_holder; /* "standing by" was logged for its holder */

    struct cor_timer next_round;
    uint64_t round_ms;
    struct cor_call *call;
    uint64_t sent_ms;
    json_t *claimed_spec;     /* in our latest claim, or NULL before the first */
    struct cor_error failure; /* as last logged, until a round succeeds */

    struct cor_timer deadline;
    uint64_t leads_until_ms;
    uint64_t losses;
    void (*on_resigned)(void *arg);
};

typedef void reply_fn(void *arg, const struct cor_response *response);

/* The Lease object, written as client-go writes it. */

/* "<host name>_<random UUID>" */
static char *identity_new(struct cor_loop *loop)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    struct cor_buf identity = {0};
    cor_buf_printf(&identity, "%s_%08" PRIx64, host, cor_loop_random(loop, 1ULL << 32));
    cor_buf_printf(&identity, "-%04" PRIx64, cor_loop_random(loop, 1 << 16));
    cor_buf_printf(&identity, "-4%03" PRIx64, cor_loop_random(loop, 1 << 12));
    cor_buf_printf(&identity, "-%04" PRIx64, 0x8000 | cor_loop_random(loop, 1 << 14));
    cor_buf_printf(&identity, "-%012" PRIx64, cor_loop_random(loop, 1ULL << 48));
    return cor_buf_take(&identity);
}

/* "" if nobody holds it. */
static const char *lease_holder(const json_t *lease)
{
    return cor_get_str_or(lease, "", "spec", "holderIdentity");
}

static uint64_t lease_duration_ms(const json_t *lease)
{
    int64_t seconds = cor_get_int(lease, 0, "spec", "leaseDurationSeconds");
    return (uint64_t)MAX(seconds, 0) * 1000;
}

static json_t *lease_new(const char *name)
{
    json_t *lease = cor_object_new();
    cor_set_str(lease, name, "metadata", "name");
    return lease;
}

/*
 * Removes what the server takes from the URL or keeps by itself. A list of one empty entry clears
 * the managed fields, and the server then tracks none until somebody applies the Lease.
 */
static void lease_trim(json_t *lease)
{
    cor_unset(lease, "apiVersion");
    cor_unset(lease, "kind");
    cor_unset(lease, "metadata", "namespace");
    cor_unset(lease, "metadata", "creationTimestamp");
    if (cor_has(lease, "metadata", "managedFields")) {
        cor_unset(lease, "metadata", "managedFields");
        cor_push(cor_edit_array(lease, "metadata", "managedFields"), cor_object_new());
    }
}

/* The server refuses any other number of fractional digits than six. */
static void set_time(json_t *lease, int64_t unix_ns, const char *field)
{
    struct cor_timestamp whole = cor_timestamp(unix_ns / COR_NS_PER_SECOND);
    cor_auto_free char *text = cor_format("%.*s.%06dZ", (int)strlen(whole.text) - 1, whole.text,
                                          (int)(unix_ns % COR_NS_PER_SECOND / 1000));
    cor_set_str(lease, text, "spec", field);
}

static void hand_over(json_t *lease, const char *holder, int64_t unix_ns)
{
    cor_set_str(lease, holder, "spec", "holderIdentity");
    set_time(lease, unix_ns, "acquireTime");
}

static void extend(json_t *lease, uint64_t duration_ms, int64_t unix_ns)
{
    cor_set_int(lease, (int64_t)howmany(duration_ms, 1000), "spec", "leaseDurationSeconds");
    set_time(lease, unix_ns, "renewTime");
}

/* Takes the Lease over, or renews it if `identity` holds it. */
static void lease_claim(json_t *lease, const char *identity, uint64_t duration_ms, int64_t unix_ns)
{
    if (!cor_str_equal(lease_holder(lease), identity)) {
        int64_t transitions = cor_get_int(lease, 0, "spec", "leaseTransitions");
        /* A Lease that is being created has no spec yet, and starts at 0. */
        bool counts = cor_has(lease, "spec") && transitions < INT32_MAX;
        cor_set_int(lease, transitions + counts, "spec", "leaseTransitions");
        hand_over(lease, identity, unix_ns);
    }
    extend(lease, duration_ms, unix_ns);
}

/* Leaves the Lease for anybody to take at once. */
static void lease_vacate(json_t *lease, int64_t unix_ns)
{
    hand_over(lease, "", unix_ns);
    extend(lease, 1000, unix_ns);
}

/* The election. */

bool cor_election_check(const struct cor_election *election, struct cor_error *err)
{
    if (election->retry_ms == 0)
        return cor_fail(err, COR_E_INVALID, "the retry period must be more than 0");
    if (election->renew_deadline_ms * 5 <= election->retry_ms * 6)
        return cor_fail(err, COR_E_INVALID,
                        "the renew deadline must be more than 1.2 times the retry period");
    if (election->duration_ms <= election->renew_deadline_ms)
        return cor_fail(err, COR_E_INVALID,
                        "the lease duration must be more than the renew deadline");
    return true;
}

static uint64_t now_ms(const struct cor_elector *elector)
{
    return cor_loop_now_ms(elector->loop);
}

bool cor_elector_leads(const struct cor_elector *elector)
{
    return elector->role == LEADER && now_ms(elector) < elector->leads_until_ms;
}

static bool may_write(void *elector)
{
    return cor_elector_leads(elector);
}

static void stop(struct cor_elector *elector)
{
    elector->role = OUT;
    cor_call_cancel(cor_take(&elector->call));
    cor_timer_stop(&elector->next_round);
    cor_timer_stop(&elector->deadline);
}

static void lose(struct cor_elector *elector, const char *why)
{
    stop(elector);
    elector->losses++;
    if (elector->election.stands_by_on_loss) {
        elector->role = CANDIDATE;
        elector->may_skip_read = false;
        cor_timer_start(&elector->next_round, 0);
    }
    elector->election.on_lost(elector->election.arg, why);
}

static void finish_resigning(struct cor_elector *elector)
{
    stop(elector);
    elector->on_resigned(elector->election.arg);
}

/* One timer limits both how long a leader may go without renewing, and how long resigning takes. */
static void on_deadline(void *arg)
{
    struct cor_elector *elector = arg;
    if (elector->role == RESIGNING)
        finish_resigning(elector);
    else
        lose(elector, "the Lease was not renewed in time");
}

/* A PUT carries the UID and version that were read, so it changes that very Lease or nothing. */
static void send(struct cor_elector *elector, enum cor_operation operation, json_t *lease,
                 reply_fn *on_reply)
{
    cor_auto_buf body = {0};
    if (lease) {
        lease_trim(lease);
        cor_json_write(&body, lease);
    }

    struct cor_request request = {
        .accept = lease ? COR_ACCEPT_AS("PartialObjectMetadata") : NULL,
        .body = body.data,
        .body_len = body.len,
        .is_urgent = true,
        .timeout_ms = howmany(elector->election.renew_deadline_ms, 2),
        .on_done = on_reply,
        .arg = elector,
    };
    elector->sent_ms = now_ms(elector);
    /* This cannot fail, since cor_elector_new() has checked the key. */
    elector->call = cor_operation_send(elector->client, operation, &elector->resource,
                                       elector->election.lease, request, NULL);
}

/* Marks the call as done. Returns the Lease in its reply, or NULL with an error. */
static json_t *reply_new(struct cor_elector *elector, const struct cor_response *response,
                         struct cor_error *err)
{
    elector->call = NULL;
    *err = response->error;
    if (err->code != COR_OK)
        return NULL;
    json_auto_t *lease = cor_json_parse(response->body, response->body_len, err);
    if (cor_has(lease, "metadata", "resourceVersion"))
        return cor_take(&lease);
    cor_fail(err, COR_E_UNAVAILABLE, "the reply is not a Lease");
    return NULL;
}

static void log_failure(struct cor_elector *elector, const struct cor_error *err)
{
    if (cor_status_is_race(err) || cor_str_equal(elector->failure.message, err->message))
        return;
    cor_log_warn("cannot use the Lease", "lease", cor_elector_name(elector), "error", err->message);
    elector->failure = *err;
}

static bool names_us(const struct cor_elector *elector, const json_t *lease)
{
    return cor_str_equal(lease_holder(lease), elector->identity);
}

/* Candidates add jitter, so as not to collide, but wake no later than the Lease expires. */
static void end_round(struct cor_elector *elector)
{
    uint64_t retry_ms = elector->election.retry_ms;
    uint64_t due_ms = elector->round_ms + retry_ms;
    if (elector->role == CANDIDATE) {
        due_ms += cor_loop_random(elector->loop, retry_ms / 5 + 1);
        if (elector->expires_ms > elector->round_ms)
            due_ms = MIN(due_ms, elector->expires_ms);
    }
    cor_timer_start_at(&elector->next_round, due_ms);
}

/* Consumes `lease`. Any change to its spec counts as a renewal, and restarts its duration. */
static void observe(struct cor_elector *elector, json_t *lease)
{
    const char *holder = lease_holder(lease);
    elector->has_logged_holder &= cor_str_equal(holder, lease_holder(elector->lease));
    if (elector->role == CANDIDATE && *holder && !names_us(elector, lease) &&
        !elector->has_logged_holder) {
        cor_log_info("standing by", "lease", cor_elector_name(elector), "leader", holder);
        elector->has_logged_holder = true;
    }

    if (!cor_equal(cor_get(lease, "spec"), cor_get(elector->lease, "spec")))
        elector->expires_ms = *holder ? now_ms(elector) + lease_duration_ms(lease) : 0;
    json_decref(elector->lease);
    elector->lease = lease;
}

/*
 * Somebody deleted the Lease. Its holder does not know that yet, and goes on writing until its
 * renew deadline. So a candidate waits one whole duration before it creates a new Lease. It
 * does so even if the Lease last named itself, because another may have won it since.
 */
static void observe_absence(struct cor_elector *elector)
{
    if (*lease_holder(elector->lease) && !cor_elector_leads(elector))
        elector->expires_ms = now_ms(elector) + lease_duration_ms(elector->lease);
    else if (elector->lease)
        elector->expires_ms = 0;
    json_decref(cor_take(&elector->lease));
}

/*
 * If the process was frozen past the deadline, a reply or the next round can run before the
 * deadline's timer does. Renewing then would hide that we had lost the Lease, so both check first.
 */
static bool lose_if_overdue(struct cor_elector *elector)
{
    if (elector->role != LEADER || cor_elector_leads(elector))
        return false;
    on_deadline(elector);
    return true;
}

static void lead(struct cor_elector *elector)
{
    elector->failure = (struct cor_error){0};
    elector->leads_until_ms = elector->sent_ms + elector->election.renew_deadline_ms;
    cor_timer_start_at(&elector->deadline, elector->leads_until_ms);
    if (elector->role == LEADER)
        return;
    elector->role = LEADER;
    cor_log_info("leading", "lease", cor_elector_name(elector), "identity", elector->identity);
    elector->election.on_won(elector->election.arg);
}

static void on_read(void *arg, const struct cor_response *response);

static void on_claimed(void *arg, const struct cor_response *response)
{
    struct cor_elector *elector = arg;
    struct cor_error err;
    json_auto_t *lease = reply_new(elector, response, &err);
    if (lose_if_overdue(elector))
        return;

    bool has_skipped_read = elector->may_skip_read;
    elector->may_skip_read = lease;
    if (lease) {
        /* The reply has only the metadata. */
        cor_set(lease, elector->claimed_spec, "spec");
        observe(elector, cor_take(&lease));
        lead(elector);
        end_round(elector);
    } else if (has_skipped_read) {
        /* Our copy may be stale. Read the Lease and try again, within this round. */
        send(elector, COR_OP_GET, NULL, on_read);
    } else {
        log_failure(elector, &err);
        end_round(elector);
    }
}

static void claim(struct cor_elector *elector)
{
    if (lose_if_overdue(elector))
        return;
    const struct cor_election *election = &elector->election;
    json_auto_t *lease = cor_copy(elector->lease) ?: lease_new(election->lease.name);
    lease_claim(lease, elector->identity, election->duration_ms, cor_loop_unix_ns(elector->loop));
    json_decref(elector->claimed_spec);
    elector->claimed_spec = cor_copy(cor_get(lease, "spec"));
    send(elector, elector->lease ? COR_OP_REPLACE : COR_OP_CREATE, lease, on_claimed);
}

static void on_read(void *arg, const struct cor_response *response)
{
    struct cor_elector *elector = arg;
    struct cor_error err;
    json_t *lease = reply_new(elector, response, &err);
    if (lease) {
        observe(elector, lease);
    } else if (err.code == COR_E_NOT_FOUND) {
        observe_absence(elector);
    } else {
        log_failure(elector, &err);
        end_round(elector);
        return;
    }

    if (elector->role == LEADER && lease && !names_us(elector, lease)) {
        lose(elector, "the Lease has another holder");
    } else if (names_us(elector, lease) || now_ms(elector) >= elector->expires_ms) {
        claim(elector);
    } else {
        elector->failure = (struct cor_error){0};
        end_round(elector);
    }
}

static void start_round(void *arg)
{
    struct cor_elector *elector = arg;
    elector->round_ms = now_ms(elector);
    if (elector->may_skip_read)
        claim(elector);
    else
        send(elector, COR_OP_GET, NULL, on_read);
}

static void on_last_read(void *arg, const struct cor_response *response);

static void on_vacated(void *arg, const struct cor_response *response)
{
    struct cor_elector *elector = arg;
    elector->call = NULL;
    if (cor_status_is_race(&response->error)) {
        /* The renewal that we cancelled on resigning landed after our read. Read again. */
        send(elector, COR_OP_GET, NULL, on_last_read);
        return;
    }
    if (response->error.code == COR_OK)
        cor_log_info("released the Lease", "lease", cor_elector_name(elector));
    else
        log_failure(elector, &response->error);
    finish_resigning(elector);
}

static void on_last_read(void *arg, const struct cor_response *response)
{
    struct cor_elector *elector = arg;
    struct cor_error err;
    json_auto_t *lease = reply_new(elector, response, &err);
    if (names_us(elector, lease)) {
        lease_vacate(lease, cor_loop_unix_ns(elector->loop));
        send(elector, COR_OP_REPLACE, lease, on_vacated);
        return;
    }
    if (!lease && err.code != COR_E_NOT_FOUND)
        log_failure(elector, &err);
    finish_resigning(elector);
}

void cor_elector_resign(struct cor_elector *elector, void (*on_resigned)(void *arg))
{
    /* Once the Lease is vacated, a new leader starts at once. A write of ours that landed after
     * that would make two writers, so in that case the others must wait for it to expire. */
    bool may_hold = elector->claimed_spec; /* even a claim that got no reply may have landed */
    bool may_vacate = may_hold && elector->role != OUT;
    if (may_vacate && cor_client_has_unanswered_writes(elector->client)) {
        cor_log_warn("leaving the Lease to expire, since a write may still land", "lease",
                     cor_elector_name(elector));
        may_vacate = false;
    }
    stop(elector);
    elector->role = RESIGNING;
    elector->on_resigned = on_resigned;
    cor_timer_start(&elector->deadline, may_vacate ? elector->election.renew_deadline_ms / 2 : 0);
    if (may_vacate)
        send(elector, COR_OP_GET, NULL, on_last_read);
}

struct cor_elector *cor_elector_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_election *election, struct cor_error *err)
{
    cor_auto(cor_elector) elector = cor_alloc(sizeof *elector);
    *elector = (struct cor_elector){
        .election = *election,
        .loop = loop,
        .client = client,
        .identity = identity_new(loop),
        .resource = cor_resource_of(&cor_kind_lease),
    };
    if (!cor_key_check(&elector->resource, election->lease, err)) {
        cor_wrap(err, "cannot use the Lease");
        return NULL;
    }
    cor_timer_init(&elector->next_round, loop, start_round, elector);
    cor_timer_init(&elector->deadline, loop, on_deadline, elector);
    cor_timer_start(&elector->next_round, 0);
    cor_client_guard_writes(client, may_write, elector);
    return cor_take(&elector);
}

void cor_elector_free(struct cor_elector *elector)
{
    if (!elector)
        return;
    stop(elector);
    cor_client_guard_writes(elector->client, NULL, NULL);
    json_decref(elector->lease);
    json_decref(elector->claimed_spec);
    free(elector->identity);
    free(elector);
}

uint64_t cor_elector_losses(const struct cor_elector *elector)
{
    return elector->losses;
}

const char *cor_elector_name(const struct cor_elector *elector)
{
    return elector->election.lease.name;
}
