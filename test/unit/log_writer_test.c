/* The log's writer, on a simulated clock and a real pipe, socket or terminal. */
#include "base/log_writer.h"
#include "support/test.h"

#include <fcntl.h>
#include <limits.h>
#include <pty.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READER,
    WRITER,
};

static int ends[2];
static struct cor_loop *loop;
static struct cor_log_writer *writer;

static void open_pipe(void)
{
    ck_assert_int_eq(pipe(ends), 0);
}

static void open_socket(void)
{
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
}

static void open_terminal(void)
{
    struct termios raw = {0};
    cfmakeraw(&raw);
    ck_assert_int_eq(openpty(&ends[READER], &ends[WRITER], NULL, &raw, NULL), 0);
}

static void describe_gap(struct cor_buf *line, size_t dropped)
{
    cor_buf_printf(line, "dropped %zu\n", dropped);
}

static void start(void (*open_ends)(void))
{
    open_ends();
    loop = cor_loop_simulated_new(1, 0);
    writer = cor_log_writer_new(loop, ends[WRITER], describe_gap);
}

static void tear_down(void)
{
    cor_log_writer_free(writer);
    cor_loop_free(loop);
}

/* Logs `count` numbered lines of `len` bytes each, and adds them to `all`. */
static void log_lines(struct cor_buf *all, size_t count, int len)
{
    for (size_t i = 0; i < count; i++) {
        cor_auto_buf line = {0};
        cor_buf_printf(&line, "%0*zu\n", len - 1, i);
        cor_log_writer_add(writer, &line);
        cor_buf_add(all, line.data, line.len);
    }
}

/* Reads until `text` holds `part` and ends a line. The writer retries between reads. */
static void read_until_line(struct cor_buf *text, const char *part)
{
    while (!strstr(cor_buf_str(text), part) || text->data[text->len - 1] != '\n') {
        static char chunk[1 << 16];
        cor_loop_advance(loop, 100);
        ssize_t len = read(ends[READER], chunk, sizeof chunk);
        ck_assert_int_gt(len, 0);
        cor_buf_add(text, chunk, (size_t)len);
    }
}

static const struct {
    void (*open_ends)(void);
    int line_len;
} outputs[] = {
    {open_pipe, 1000},     {open_pipe, 3 * PIPE_BUF + 1},
    {open_socket, 1000},   {open_socket, 3 * PIPE_BUF + 1},
    {open_terminal, 1000},
};

START_TEST(a_late_reader_gets_whole_lines_in_order_and_then_the_count_of_the_rest)
{
    size_t len = (size_t)outputs[_i].line_len;
    size_t count = 2 * (size_t)COR_LOG_QUEUE_LIMIT / len;
    cor_auto_buf logged = {0};
    cor_auto_buf got = {0};
    start(outputs[_i].open_ends);

    log_lines(&logged, count, (int)len);
    ck_assert(!(fcntl(ends[WRITER], F_GETFL) & O_NONBLOCK));
    read_until_line(&got, "dropped");

    size_t kept = (size_t)(strstr(got.data, "dropped") - got.data) / len;
    ck_assert_uint_ge(kept * len, COR_LOG_QUEUE_LIMIT);
    cor_buf_truncate(&logged, kept * len);
    describe_gap(&logged, count - kept);
    ck_assert(cor_str_equal(got.data, logged.data));

    cor_buf_release(&got);
    log_lines(&logged, 1, 4);
    read_until_line(&got, "0");
    ck_assert_str_eq(got.data, "000\n");
}

START_TEST(no_line_is_taken_between_a_gap_and_its_report)
{
    cor_auto_buf logged = {0};
    cor_auto_buf got = {0};
    start(open_pipe);
    log_lines(&logged, 2 * COR_LOG_QUEUE_LIMIT / 1024, 1024);

    read_until_line(&got, "0200\n");
    cor_auto_buf late = {0};
    cor_buf_add_str(&late, "late\n");
    cor_log_writer_add(writer, &late);

    read_until_line(&got, "dropped");
    ck_assert_ptr_null(strstr(got.data, "late"));
}

START_TEST(draining_waits_for_the_reader)
{
    cor_auto_buf logged = {0};
    start(open_pipe);
    log_lines(&logged, 500, 1000);

    pid_t reader = fork();
    if (reader == 0) {
        char chunk[1000];
        for (size_t left = logged.len; left > 0;)
            left -= (size_t)read(ends[READER], chunk, sizeof chunk);
        _exit(0);
    }
    cor_log_writer_drain(writer, 60000);

    ck_assert_int_eq(waitpid(reader, NULL, 0), reader);
}

START_TEST(draining_gives_up_on_a_reader_that_is_stuck_or_gone)
{
    cor_auto_buf logged = {0};
    start(open_pipe);
    log_lines(&logged, 500, 1000);
    cor_log_writer_drain(writer, 1);

    signal(SIGPIPE, SIG_IGN);
    close(ends[READER]);
    cor_log_writer_drain(writer, INT_MAX);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, tear_down);
    add_table_test(tests, a_late_reader_gets_whole_lines_in_order_and_then_the_count_of_the_rest,
                   outputs);
    tcase_add_test(tests, no_line_is_taken_between_a_gap_and_its_report);
    tcase_add_test(tests, draining_waits_for_the_reader);
    tcase_add_test(tests, draining_gives_up_on_a_reader_that_is_stuck_or_gone);
}
