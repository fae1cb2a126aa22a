/*
 * Writes the log's lines to a descriptor without ever waiting for its reader.
 *
 * A line that the reader has no room for waits in a queue, and so do those after it. When the queue
 * is full, new lines are dropped until the reader has taken all of it. So the log has one gap, and
 * the report of it stands where the lines are missing.
 */
#ifndef COR_BASE_LOG_WRITER_H
#define COR_BASE_LOG_WRITER_H

#include "base/loop.h"

#include <coracle/buf.h>

enum {
    COR_LOG_QUEUE_LIMIT = 1 << 20 /* bytes */
};

struct cor_log_writer;

/* Borrows `fd`, and leaves its flags alone. `describe_gap` adds a whole line to an empty buffer. */
struct cor_log_writer *cor_log_writer_new(struct cor_loop *loop, int fd,
                                          void (*describe_gap)(struct cor_buf *line,
                                                               size_t dropped));

/* Discards what is still queued. */
void cor_log_writer_free(struct cor_log_writer *writer);

/* `line` ends with its newline. */
void cor_log_writer_add(struct cor_log_writer *writer, const struct cor_buf *line);

/* Blocks until the queue is empty, the reader is gone, or `timeout_ms` have passed. */
void cor_log_writer_drain(struct cor_log_writer *writer, uint64_t timeout_ms);

#endif
