#include "controller/external_state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    FIRST_DELAY_MS = 1000,
    LONGEST_DELAY_MS = 30000,
    QUIET_WRITES = 3, /* in a row, before a Warning: a device may take a moment to obey */
};

static void drop_reads(struct cor_external_state *state,
                       bool (*is_kept)(const struct cor_external_read *, uint64_t), uint64_t now_ms)
{
    cor_auto_vec dropped = {0};
    cor_map_each (const struct cor_external_read, read, &state->reads) {
        if (!is_kept || !is_kept(read, now_ms))
            cor_vec_push(&dropped, read);
    }
    cor_vec_each (struct cor_external_read, read, &dropped) {
        cor_map_remove(&state->reads, read->id);
        cor_external_request_free(read->request);
        free(read->text);
        free(read);
    }
    cor_vec_release(&state->unsent);
}

void cor_external_state_release(struct cor_external_state *state)
{
    drop_reads(state, NULL, 0);
    cor_map_release(&state->reads);
    free(state->message);
    *state = (struct cor_external_state){0};
}

bool cor_external_state_is_empty(const struct cor_external_state *state)
{
    return state->reads.len == 0 && state->writes_in_a_row == 0 && state->may_land_until_ms == 0 &&
           !state->message;
}

static uint64_t life_left_ms(const struct cor_external_read *read, uint64_t now_ms)
{
    return read->max_age_ms - MIN(now_ms - read->ended_ms, read->max_age_ms);
}

static bool has_succeeded(const struct cor_external_read *read)
{
    return read->code == COR_OK && !read->is_malformed;
}

static bool is_reusable(const struct cor_external_read *read, uint64_t now_ms)
{
    return has_succeeded(read) && read->is_used && life_left_ms(read, now_ms) > 0;
}

void cor_external_state_begin(struct cor_external_state *state, uint64_t now_ms)
{
    drop_reads(state, state->is_outdated ? NULL : is_reusable, now_ms);
    cor_map_each (struct cor_external_read, read, &state->reads)
        read->is_used = false;
    state->is_outdated = state->has_read = false;
    state->takes_requests = true;
    if (now_ms >= state->may_land_until_ms)
        state->may_land_until_ms = 0;
}

/* A hash, so that no credential is kept for longer than its request. */
static struct cor_sha256 id_of(const struct cor_external_request *request, uint64_t max_age_ms)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, request->endpoint.headers);
    cor_buf_printf(&text, "\n%s\n%s\n%" PRIu64 "\n%s", request->endpoint.request_url,
                   request->accept, max_age_ms, cor_buf_str(&request->certificates.authority));
    return cor_sha256(text.data, text.len);
}

struct cor_external_read *cor_external_state_read(struct cor_external_state *state,
                                                  struct cor_external_request *request,
                                                  uint64_t max_age_ms)
{
    cor_auto(cor_external_request) owned = request;
    struct cor_sha256 id = id_of(request, max_age_ms);
    struct cor_external_read *read = cor_map_get(&state->reads, id.hex);
    if (!read && state->takes_requests) {
        read = cor_map_add(&state->reads, id.hex, struct cor_external_read, id);
        read->request = cor_take(&owned);
        read->code = COR_E_PENDING;
        read->max_age_ms = max_age_ms;
        cor_vec_push(&state->unsent, read);
    }
    if (read)
        read->is_used = state->has_read = true;
    return read;
}

static bool check_reply(const struct cor_external_request *request,
                        const struct cor_response *response, struct cor_error *err)
{
    const char *url = request->endpoint.url;
    if (!response)
        return cor_fail(err, COR_E_UNAVAILABLE,
                        "cannot GET '%s': this command makes no calls; see --replies", url);
    if (!cor_external_response_check(request, response, err))
        return false;
    return strlen(response->body) == response->body_len ||
           cor_fail(err, COR_E_REJECTED, "the reply of '%s' is not text", url);
}

void cor_external_read_end(struct cor_external_read *read, const struct cor_response *response,
                           uint64_t now_ms)
{
    struct cor_error err;
    bool ok = check_reply(read->request, response, &err);
    read->code = ok ? COR_OK : err.code;
    read->text = cor_str_copy(ok ? response->body : err.message);
    read->ended_ms = now_ms;
    cor_external_request_free(cor_take(&read->request));
}

const struct cor_step *cor_external_state_note_writes(struct cor_external_state *state,
                                                      const struct cor_plan *plan, uint64_t now_ms)
{
    const struct cor_step *done = NULL;
    cor_vec_each (const struct cor_step, step, &plan->steps) {
        if (!step->external.is_sent)
            continue;
        drop_reads(state, NULL, now_ms);
        if (step->outcome.result == COR_DONE)
            done = step;
        if (step->external.may_land && !cor_is_deleting(plan->primary))
            state->may_land_until_ms = now_ms + COR_LANDING_MS;
    }
    return done;
}

/*
 * Asks for a recheck when the first reply expires. A failed read counts only if the key is not to
 * be retried, or polling would defeat the backoff.
 */
static void poll(const struct cor_external_state *state, struct cor_plan *plan, uint64_t now_ms)
{
    bool is_retried = false;
    cor_vec_each (const struct cor_step, step, &plan->steps)
        is_retried |= step->code != COR_OK && step->code != COR_E_INVALID;

    cor_map_each (const struct cor_external_read, read, &state->reads) {
        if (read->is_used && read->max_age_ms > 0 && read->code != COR_E_PENDING &&
            (has_succeeded(read) || !is_retried))
            cor_plan_recheck(plan, life_left_ms(read, now_ms) ?: 1);
    }
}

/*
 * Asks for another reconcile, to read what `write` has achieved. A device may accept a write and
 * ignore it. Without a backoff, we would then read and write in turn as fast as it answers.
 */
static void follow_up(struct cor_external_state *state, struct cor_plan *plan,
                      const struct cor_step *write)
{
    /* After an edit, another write is no sign that the last was ignored. */
    if (state->generation != cor_generation(plan->primary))
        state->writes_in_a_row = 0;
    state->generation = cor_generation(plan->primary);

    uint64_t delay_ms = 0;
    for (unsigned i = 0; i < state->writes_in_a_row && delay_ms < LONGEST_DELAY_MS; i++)
        delay_ms = MIN(2 * delay_ms, LONGEST_DELAY_MS) ?: FIRST_DELAY_MS;
    cor_plan_recheck(plan, delay_ms);
    if (++state->writes_in_a_row > QUIET_WRITES)
        cor_plan_warn(plan, "WritesReverted", "%s succeeds, but is needed again; backing off",
                      write->name);
}

void cor_external_state_end(struct cor_external_state *state, struct cor_plan *plan,
                            uint64_t now_ms)
{
    if (!plan->primary) {
        drop_reads(state, NULL, now_ms);
        free(cor_take(&state->message));
        state->writes_in_a_row = 0;
        state->may_land_until_ms = 0;
        return;
    }

    poll(state, plan, now_ms);
    drop_reads(state, is_reusable, now_ms);
    const struct cor_step *done = cor_external_state_note_writes(state, plan, now_ms);
    if (done && state->has_read)
        follow_up(state, plan, done);
    else
        state->writes_in_a_row = 0;
}

void cor_external_state_set_message(struct cor_external_state *state, const char *message)
{
    free(state->message);
    state->message = cor_str_copy(message);
    state->is_outdated = true;
}
