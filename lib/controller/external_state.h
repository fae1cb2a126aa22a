/*
 * What one key knows of the outside: the replies to its HTTP reads, and the latest message from its
 * controller's channel. This outlives a reconcile, as the cache does for the cluster's objects.
 */
#ifndef COR_CONTROLLER_EXTERNAL_STATE_H
#define COR_CONTROLLER_EXTERNAL_STATE_H

#include "controller/plan.h"
#include "external/request.h"

struct cor_external_read {
    struct cor_external_request *request; /* until it has ended */
    enum cor_code code;                   /* COR_E_PENDING until then */
    char *text;                           /* the body; or for a failure, the message */
    uint64_t max_age_ms;
    uint64_t ended_ms;
    bool is_used;      /* by the reconcile under way */
    bool is_malformed; /* it was asked for as JSON, and is none */
    char id[];
};

/* Zero it to initialise it. */
struct cor_external_state {
    struct cor_map reads;     /* by id */
    struct cor_vec unsent;    /* those that have been asked for since the executor last took them */
    bool takes_requests;      /* false during `report`, which may ask for no new read */
    bool has_read;            /* the latest reconcile has asked for a read */
    bool is_outdated;         /* a message has come since the reconcile began */
    unsigned writes_in_a_row; /* reconciles in a row that read, and then had to write */
    int64_t generation;       /* of the primary object during those */
    char *message;            /* or NULL */

    /*
     * Until this time, a write that got no answer or a 5xx may still take effect; or 0. Writes for
     * an object that is being deleted do not count.
     */
    uint64_t may_land_until_ms;
};

void cor_external_state_release(struct cor_external_state *state);
bool cor_external_state_is_empty(const struct cor_external_state *state);

/* Call as a reconcile starts. Drops the replies that are too old. */
void cor_external_state_begin(struct cor_external_state *state, uint64_t now_ms);

/* The read for `request`, which it consumes. NULL if there is none, and no new one is taken. */
struct cor_external_read *cor_external_state_read(struct cor_external_state *state,
                                                  struct cor_external_request *request,
                                                  uint64_t max_age_ms);

/* `response` is NULL if there is no way to send the request. */
void cor_external_read_end(struct cor_external_read *read, const struct cor_response *response,
                           uint64_t now_ms);

/*
 * Call when the writes of `plan` have ended and the reconciler is to run again. Drops the replies
 * if any write went outside. Returns the last of those that succeeded, or NULL.
 */
const struct cor_step *cor_external_state_note_writes(struct cor_external_state *state,
                                                      const struct cor_plan *plan, uint64_t now_ms);

/* Call as a reconcile ends. Keeps what a later one may use, and asks `plan` for the next poll. */
void cor_external_state_end(struct cor_external_state *state, struct cor_plan *plan,
                            uint64_t now_ms);

/* Keeps a copy of `message`, which may be NULL, and has the next reconcile read anew. */
void cor_external_state_set_message(struct cor_external_state *state, const char *message);

#endif
