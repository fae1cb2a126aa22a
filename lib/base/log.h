/*
 * The log: one line on stderr per entry, as text or JSON.
 *
 *     cor_log_info("created", "kind", kind, "object", name);
 *
 * The message is a constant, and what varies goes in fields. A field whose value is NULL is left
 * out. Values are escaped, so they can neither forge a line nor steer a terminal.
 */
#ifndef COR_BASE_LOG_H
#define COR_BASE_LOG_H

#include <coracle/memory.h>

struct cor_loop;

enum cor_log_level {
    COR_LOG_DEBUG,
    COR_LOG_INFO,
    COR_LOG_WARN,
    COR_LOG_ERROR,
    COR_LOG_NONE,
};

enum cor_log_format {
    COR_LOG_TEXT,
    COR_LOG_JSON,
};

/* Until this is called: text, from COR_LOG_INFO up. */
void cor_log_configure(enum cor_log_level lowest, enum cor_log_format format);

/*
 * Between these two calls, logging never waits for whoever reads stderr: see log_writer.h. The
 * second gives the reader 2 s to take what is queued, and must come before the loop is freed.
 */
void cor_log_attach(struct cor_loop *loop);
void cor_log_detach(void);

/* `words` is the message, then each field's name and value, then NULL. */
void cor_log(enum cor_log_level level, const char *const *words);

#define cor_log_debug(...) cor_log(COR_LOG_DEBUG, COR_STRINGS(__VA_ARGS__))
#define cor_log_info(...) cor_log(COR_LOG_INFO, COR_STRINGS(__VA_ARGS__))
#define cor_log_warn(...) cor_log(COR_LOG_WARN, COR_STRINGS(__VA_ARGS__))
#define cor_log_error(...) cor_log(COR_LOG_ERROR, COR_STRINGS(__VA_ARGS__))

#endif
