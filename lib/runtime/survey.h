/* One look at a cluster, for a command that prints what it sees and ends. It never writes. */
#ifndef COR_RUNTIME_SURVEY_H
#define COR_RUNTIME_SURVEY_H

#include "client/client.h"

#include <coracle/controller.h>

struct cor_survey;

struct cor_survey_options {
    const struct cor_watch *const *watches; /* ends in NULL */
    const char *const *namespaces;          /* likewise; NULL for all */
};

/*
 * Runs `loop` until every kind has been listed. The first failure ends it, unless that is an
 * optional kind being unserved or forbidden. Borrows all that it is given.
 */
struct cor_survey *cor_survey_new(struct cor_loop *loop, struct cor_client *client,
                                  const struct cor_survey_options *options, struct cor_error *err);
void cor_survey_free(struct cor_survey *survey);
COR_DEFINE_CLEANUP(cor_survey)

/* What it saw. Valid until the survey is freed, provided that the loop does not run again. */
const struct cor_view *cor_survey_view(const struct cor_survey *survey);

#endif
