#include "client/subprocess.h"

#include "base/text.h"
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

struct cor_subprocess {
    struct cor_subprocess_options options;
    uv_process_t process;
    uv_poll_t poll;
    int handles_closing;
    int pipe;
    struct cor_timer deadline;
    struct cor_buf output;
    struct cor_error failure; /* the first */
};

static void on_closed(uv_handle_t *handle)
{
    struct cor_subprocess *subprocess = handle->data;
    if (--subprocess->handles_closing > 0)
        return;
    cor_buf_release(&subprocess->output);
    free(subprocess);
}

static void dispose(struct cor_subprocess *subprocess)
{
    cor_timer_stop(&subprocess->deadline);
    subprocess->handles_closing = 2;
    uv_close((uv_handle_t *)&subprocess->process, on_closed);
    uv_close((uv_handle_t *)&subprocess->poll, on_closed);
    close(subprocess->pipe);
}

/* The program has a process group of its own, so this also kills a wrapper script's children. */
static void kill_group(struct cor_subprocess *subprocess)
{
    cor_timer_stop(&subprocess->deadline);
    uv_poll_stop(&subprocess->poll);
    uv_kill(-uv_process_get_pid(&subprocess->process), SIGKILL);
}

static void on_deadline(void *arg)
{
    struct cor_subprocess *subprocess = arg;
    cor_fail(&subprocess->failure, COR_E_IO, "it did not finish within %g s",
             (double)subprocess->options.timeout_ms / 1000);
    kill_group(subprocess);
}

/* Reads what the pipe holds now. Returns false once that is too much. */
static bool drain(struct cor_subprocess *subprocess)
{
    size_t limit = subprocess->options.output_limit;
    char chunk[4096];
    ssize_t len;
    while ((len = read(subprocess->pipe, chunk, sizeof chunk)) > 0) {
        if (!cor_buf_add_within(&subprocess->output, chunk, (size_t)len, limit))
            return cor_fail(&subprocess->failure, COR_E_IO, "it printed more than %zu KiB",
                            limit >> 10);
    }
    if (len == 0)
        uv_poll_stop(&subprocess->poll);
    return true;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    if (!drain(poll->data))
        kill_group(poll->data);
}

/* We do not wait for the pipe to close: a daemon that the program left behind may hold it open. */
static void on_exited(uv_process_t *process, int64_t status, int signal)
{
    struct cor_subprocess *subprocess = process->data;
    struct cor_error *failure = &subprocess->failure;
    if (!failure->code && drain(subprocess)) {
        if (signal)
            cor_fail(failure, COR_E_IO, "it was ended by signal %d", signal);
        else if (status)
            cor_fail(failure, COR_E_IO, "it exited with status %d", (int)status);
    }
    dispose(subprocess);
    subprocess->options.on_done(subprocess->options.arg, &subprocess->output,
                                failure->code ? failure : NULL);
}

/* Owned lines of "NAME=value". They are not JSON, which would alter bytes that are not UTF-8. */
static void add_environment(struct cor_vec *lines, const json_t *variables)
{
    for (char **line = environ; *line; line++) {
        cor_auto_free char *name = cor_format("%.*s", (int)strcspn(*line, "="), *line);
        if (!cor_has(variables, name))
            cor_vec_push(lines, cor_str_copy(*line));
    }
    cor_each_member (name, value, variables)
        cor_vec_push(lines, cor_format("%s=%s", name, cor_as_str(value)));
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/*
 * The path to run, or NULL. libuv would search the child's PATH instead of ours, and the working
 * folder too if that has an empty or relative entry.
 */
static char *program_path_new(const char *name)
{
    if (strchr(name, '/'))
        return cor_str_copy(name);
    cor_auto_free char *folders = cor_str_copy(cor_env("PATH"));
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
        cor_auto_free char *path = cor_format("%s/%s", folder, name);
        if (*folder == '/' && is_program(path))
            return cor_take(&path);
    }
    return NULL;
}

static int spawn(struct cor_subprocess *subprocess, uv_loop_t *loop, const char *program,
                 int output)
{
    cor_auto_vec lines = {0};
    add_environment(&lines, subprocess->options.variables);
    cor_auto_free char **environment = cor_alloc((lines.len + 1) * sizeof *environment);
    cor_vec_each (char, line, &lines)
        environment[line_index] = line;

    cor_auto_free char **argv = cor_alloc((cor_len(subprocess->options.argv) + 1) * sizeof *argv);
    cor_each (word, subprocess->options.argv)
        argv[cor_index_of(word)] = (char *)cor_as_str(word);
    uv_stdio_container_t stdio[] = {
        {.flags = UV_IGNORE},
        {.flags = UV_INHERIT_FD, .data.fd = output},
        {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO},
    };
    uv_process_options_t options = {
        .exit_cb = on_exited,
        .file = program,
        .args = argv,
        .env = environment,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = COR_COUNT(stdio),
        .stdio = stdio,
    };
    int status = uv_spawn(loop, &subprocess->process, &options);
    cor_vec_each (char, line, &lines)
        free(line);
    return status;
}

static struct cor_subprocess *refuse(int status, struct cor_error *err)
{
    if (status == UV_ENOENT)
        cor_fail(err, COR_E_NOT_FOUND, "it was not found");
    else
        cor_fail(err, COR_E_IO, "cannot start it: %s", uv_strerror(status));
    return NULL;
}

struct cor_subprocess *cor_subprocess_start(struct cor_loop *loop,
                                            const struct cor_subprocess_options *options,
                                            struct cor_error *err)
{
    cor_auto_free char *program = program_path_new(cor_as_str(cor_at(options->argv, 0)));
    if (!program)
        return refuse(UV_ENOENT, err);

    /* libuv's own "pipe" to a child is a socket, which a script cannot open as /dev/stdout. */
    uv_file ends[2];
    int status = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
    if (status != 0)
        return refuse(status, err);

    struct cor_subprocess *subprocess = cor_alloc(sizeof *subprocess);
    subprocess->options = *options;
    subprocess->pipe = ends[0];
    subprocess->process.data = subprocess->poll.data = subprocess;
    status = uv_poll_init(cor_loop_uv(loop), &subprocess->poll, subprocess->pipe);
    if (status != 0) {
        close(ends[0]);
        close(ends[1]);
        free(subprocess);
        return refuse(status, err);
    }

    status = spawn(subprocess, cor_loop_uv(loop), program, ends[1]);
    close(ends[1]);
    if (status != 0) {
        dispose(subprocess);
        return refuse(status, err);
    }
    uv_poll_start(&subprocess->poll, UV_READABLE, on_readable);
    cor_timer_init(&subprocess->deadline, loop, on_deadline, subprocess);
    cor_timer_start(&subprocess->deadline, options->timeout_ms);
    return subprocess;
}

void cor_subprocess_cancel(struct cor_subprocess *subprocess)
{
    if (!subprocess)
        return;
    kill_group(subprocess);
    dispose(subprocess);
}
