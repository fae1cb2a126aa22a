/* The errors and warnings about one manifest, and how they are printed. */
#ifndef CMD_VALIDATION_FINDINGS_H
#define CMD_VALIDATION_FINDINGS_H

#include "meta/fault.h"
#include "validation/origins.h"

enum severity {
    SEVERITY_IGNORED,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
};

enum {
    MAX_FINDINGS_SHOWN = 20 /* of each severity, for one manifest */
};

struct findings {
    const json_t *manifest;
    const struct origin *origin;
    size_t counts[SEVERITY_ERROR + 1];
    struct cor_vec shown; /* of struct finding */
};

/* The known word that the fault's unknown one is a likely misspelling of; or NULL. */
const char *nearest_spelling(const struct fault *fault);

/* If `line` is 0, the finding gets the line of the fault's field. */
void findings_add(struct findings *findings, enum severity severity, const struct fault *fault,
                  size_t line);

/* Adds a whole message. One that starts with a quoted field gets the line of that field. */
void findings_add_error(struct findings *findings, const char *message);

/* Prints them on stderr, sorted by line, and frees them. Returns whether any is an error. */
bool findings_flush(struct findings *findings);

#endif
