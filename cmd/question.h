/* The words after `get` or `describe`: "SUBJECT [NAME...]" or "SUBJECT/NAME". */
#ifndef COR_CMD_QUESTION_H
#define COR_CMD_QUESTION_H

#include "cli/command.h"
#include "look.h"
#include "subject.h"

extern const struct cor_command cor_command_describe;
extern const struct cor_command cor_command_get;

struct cor_question {
    const struct cor_subject *subject;
    struct cor_vec names; /* borrowed from the command line */
};

void cor_question_release(struct cor_question *question);
#define cor_auto_question __attribute__((cleanup(cor_question_release))) struct cor_question

/* Fills a zeroed question, and checks the flags of a look. A failure is a usage error. */
bool cor_question_read(struct cor_question *question, const struct cor_invocation *invocation,
                       struct cor_error *err);

/* A list of the `records` that `name` stands for. If there is none, NULL and COR_E_NOT_FOUND. */
json_t *cor_question_matches_new(const struct cor_question *question, const struct cor_look *look,
                                 const json_t *records, const char *name, struct cor_error *err);

/* Adds `answer` if `format` is "json" or "yaml", and otherwise returns false. */
bool cor_answer_write(struct cor_buf *out, const json_t *answer, const char *format);

#endif
