/*
 * A command's flags, declared once for parsing and for help. They are spelled as kubectl takes
 * them: "--output json", "--output=json", "-o json", "-ojson" or "-o=json", and never abbreviated.
 * A switch may be given as "--all=true", or turned off again with "--all=false". One that has
 * a fallback is on unless it is turned off.
 */
#ifndef COR_CLI_FLAGS_H
#define COR_CLI_FLAGS_H

#include "base/vec.h"

#include <coracle/buf.h>
#include <coracle/error.h>
#include <coracle/flag.h>

/* Every command has it, without declaring it. If it is given, no flag is required. */
extern const struct cor_flag cor_flag_help;

bool cor_flag_takes_value(const struct cor_flag *flag);

/* Whether they have the same name or the same letter. */
bool cor_flags_clash(const struct cor_flag *a, const struct cor_flag *b);

struct cor_args;

/*
 * Parses what follows argv[0], and borrows all that it is given. `flags` ends in NULL. Any other
 * flag is an error. Operands may stand between flags, and all that follows "--" is one.
 */
struct cor_args *cor_args_new(const struct cor_flag *const *flags, int argc, char **argv,
                              struct cor_error *err);
void cor_args_free(struct cor_args *args);
COR_DEFINE_CLEANUP(cor_args)

/*
 * Fails if one of `flags`, which may be NULL, is required and missing. It passes over those that
 * `args` was not parsed with, and all of them if help is asked for.
 */
bool cor_args_check_required(const struct cor_args *args, const struct cor_flag *const *flags,
                             struct cor_error *err);

/* The words that are neither flags nor their values, in order. */
const struct cor_vec *cor_args_operands(const struct cor_args *args);

/* Every value given for `flag`, in order and ending in NULL. A switch has "" each time. */
const char *const *cor_args_values(const struct cor_args *args, const struct cor_flag *flag);

/* The last value given, or else the fallback. */
const char *cor_args_value(const struct cor_args *args, const struct cor_flag *flag);

/* The position of that value among the flag's choices. The flag must have a fallback. */
size_t cor_args_choice(const struct cor_args *args, const struct cor_flag *flag);

/* That value as a duration of at most a day, such as "15s" or "1m30s". There must be one. */
bool cor_args_duration(const struct cor_args *args, const struct cor_flag *flag, uint64_t *ms,
                       struct cor_error *err);

/* Fails with "<flag>: '<value>' is not <what>". */
bool cor_fail_value(struct cor_error *err, const struct cor_flag *flag, const char *value,
                    const char *what);

/* Adds the help for `flags` and for --help. */
void cor_flags_describe(struct cor_buf *out, const struct cor_flag *const *flags);

#endif
