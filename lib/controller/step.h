/* One write of a plan, ready to send, and then what became of it. */
#ifndef COR_CONTROLLER_STEP_H
#define COR_CONTROLLER_STEP_H

#include "controller/source.h"

enum cor_verb {
    COR_VERB_FAIL, /* no write, but a failure that the reconciler found itself */
    COR_VERB_CREATE,
    COR_VERB_UPDATE,
    COR_VERB_STATUS,
    COR_VERB_DELETE,
};

enum {
    COR_NAME_SUFFIX_LEN = 5 /* the random end of a generated name */
};

struct cor_step {
    struct cor_outcome outcome; /* first, so that a list of steps is a list of outcomes */
    struct cor_step *next;      /* in its group */

    enum cor_verb verb;
    const struct cor_source *source;
    char *api_version;
    char *ns;
    char *name;
    char *uid;     /* of the object planned from */
    char *version; /* likewise; once the step is done, of the reply */
    struct cor_buf body;
    char *suffix; /* within `body`, if the executor is to choose the end of the name */
    char *why;

    /* Why it did not succeed. The outcome hides the causes that are no news to a user. */
    enum cor_code code;
    char *message;
};

/* A step that sends `body` to, or as, `object`. It counts as skipped until it has ended. */
struct cor_step *cor_step_new(enum cor_verb verb, const struct cor_source *source,
                              const json_t *object, const json_t *body, const char *why);
void cor_step_free(struct cor_step *step);
COR_DEFINE_CLEANUP(cor_step)

struct cor_key cor_step_key(const struct cor_step *step);

void cor_step_succeed(struct cor_step *step);

/* `was_answered` is false if no reply came. */
void cor_step_fail(struct cor_step *step, const struct cor_error *err, bool was_answered);

/* Shows a failure in the outcome, even one that would be put off. */
void cor_step_expose(struct cor_step *step);

/* Whether it failed in a way that says nothing about the object, and is left to the next pass. */
bool cor_step_is_put_off(const struct cor_step *step);

#endif
