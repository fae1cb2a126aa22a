/* The words after `get` or `describe`: "SUBJECT [NAME...]" or "SUBJECT/NAME". */
#ifndef CMD_QUESTION_H
#define CMD_QUESTION_H

#include "builder.h"
#include "cli/command.h"
#include "resource_type.h"

extern const struct cor_command command_describe;
extern const struct cor_command command_get;

struct question {
    const struct resource_type *type;
    struct cor_vec names; /* borrowed from the command line */
};

void question_release(struct question *question);
#define auto_question __attribute__((cleanup(question_release))) struct question

/* Fills a zeroed question, and checks the flags of a look. A failure is a usage error. */
bool question_read(struct question *question, const struct cor_invocation *invocation,
                   struct cor_error *err);

/* A list of the `records` that `name` stands for. If there is none, NULL and COR_E_NOT_FOUND. */
json_t *question_matches_new(const struct question *question, const struct look *look,
                             const json_t *records, const char *name, struct cor_error *err);

/* Adds `answer` if `format` is "json" or "yaml", and otherwise returns false. */
bool question_write_answer(struct cor_buf *out, const json_t *answer, const char *format);

#endif
