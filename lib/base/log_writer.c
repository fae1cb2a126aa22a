/*
 * The usual way not to block is O_NONBLOCK. But that flag belongs to the open file, which we share
 * with the shell that started us and with a credential plugin, and their writes would start to
 * fail. For the same reason libuv cannot watch the descriptor: it would set the flag.
 *
 * So we ask poll() before each write, and write at most PIPE_BUF bytes. A pipe or a socket that
 * polls as writable has room for that many, and a pipe takes them in one piece. A timer retries
 * what is left. There is no writer thread, since waking one would cost more than the write, and a
 * crash would lose the lines that explain it.
 */
#include "base/log_writer.h"

#include "base/dlist.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RETRY_MS = 50,
    RETRY_ERROR_MS = 5000,
};

struct line {
    struct cor_link link;
    size_t len;
    size_t written;
    char text[];
};

struct cor_log_writer {
    struct cor_loop *loop;
    int fd;
    bool owns_fd;
    void (*describe_gap)(struct cor_buf *line, size_t dropped);
    struct cor_dlist queue;
    size_t queued_bytes;
    size_t dropped; /* lines, since the last one that was queued */
    struct cor_timer retry;
};

static struct line *first_line(const struct cor_log_writer *writer)
{
    return cor_container_of(writer->queue.first, struct line, link);
}

static void enqueue(struct cor_log_writer *writer, const struct cor_buf *text)
{
    struct line *line = cor_alloc(sizeof *line + text->len);
    line->len = text->len;
    memcpy(line->text, text->data, text->len);
    cor_dlist_append(&writer->queue, &line->link);
    writer->queued_bytes += line->len;
}

static void dequeue(struct cor_log_writer *writer)
{
    struct line *line = cor_container_of(cor_dlist_shift(&writer->queue), struct line, link);
    writer->queued_bytes -= line->len;
    free(line);
}

static void report_gap(struct cor_log_writer *writer)
{
    cor_auto_buf line = {0};
    writer->describe_gap(&line, writer->dropped);
    writer->dropped = 0;
    enqueue(writer, &line);
}

/* Also true if a write would fail at once. */
static bool is_writable(int fd, uint64_t within_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, (int)within_ms) > 0;
}

/* Returns 0 or an errno, which is EAGAIN if the reader has no room. */
static int write_line(int fd, struct line *line)
{
    while (line->written < line->len) {
        if (!is_writable(fd, 0))
            return EAGAIN;
        size_t left = line->len - line->written;
        ssize_t len = write(fd, line->text + line->written, MIN(left, PIPE_BUF));
        if (len <= 0)
            return len < 0 ? errno : EAGAIN;
        line->written += (size_t)len;
    }
    return 0;
}

/* Returns as write_line() does. */
static int write_queue(struct cor_log_writer *writer)
{
    while (writer->queue.len > 0) {
        int status = write_line(writer->fd, first_line(writer));
        if (status != 0)
            return status;
        dequeue(writer);
        if (writer->queue.len == 0 && writer->dropped > 0)
            report_gap(writer);
    }
    return 0;
}

/* Every failure is retried: a full disk may be cleared, and a FIFO may get a new reader. */
static void flush(void *arg)
{
    struct cor_log_writer *writer = arg;
    int status = write_queue(writer);
    if (status != 0)
        cor_timer_hasten(&writer->retry, status == EAGAIN ? RETRY_MS : RETRY_ERROR_MS);
}

void cor_log_writer_add(struct cor_log_writer *writer, const struct cor_buf *line)
{
    if (writer->dropped > 0 || writer->queued_bytes >= COR_LOG_QUEUE_LIMIT)
        writer->dropped++;
    else
        enqueue(writer, line);
    flush(writer);
}

void cor_log_writer_drain(struct cor_log_writer *writer, uint64_t timeout_ms)
{
    uint64_t end_ms = cor_loop_now_ms(writer->loop) + timeout_ms;
    while (write_queue(writer) == EAGAIN) {
        uint64_t now_ms = cor_loop_now_ms(writer->loop);
        if (now_ms >= end_ms || !is_writable(writer->fd, end_ms - now_ms))
            return;
    }
}

/*
 * poll() alone leaves two ways to block. A terminal is writable with room for a single byte, and
 * another process can fill a pipe between our poll() and our write(). Opening either anew gives us
 * an open file of our own, which can be non-blocking. Returns -1 for anything else, and if the pipe
 * or terminal is another user's.
 */
static int reopen_nonblocking(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !(S_ISFIFO(status.st_mode) || isatty(fd)))
        return -1;
    cor_auto_free char *path = cor_format("/proc/self/fd/%d", fd);
    return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

struct cor_log_writer *cor_log_writer_new(struct cor_loop *loop, int fd,
                                          void (*describe_gap)(struct cor_buf *line,
                                                               size_t dropped))
{
    struct cor_log_writer *writer = cor_alloc(sizeof *writer);
    int own_fd = reopen_nonblocking(fd);
    writer->loop = loop;
    writer->owns_fd = own_fd >= 0;
    writer->fd = writer->owns_fd ? own_fd : fd;
    writer->describe_gap = describe_gap;
    cor_timer_init(&writer->retry, loop, flush, writer);
    return writer;
}

void cor_log_writer_free(struct cor_log_writer *writer)
{
    cor_timer_stop(&writer->retry);
    while (writer->queue.len > 0)
        dequeue(writer);
    if (writer->owns_fd)
        close(writer->fd);
    free(writer);
}
