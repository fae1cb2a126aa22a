/* The verb `status`: it follows the object, and prints what progress_of() makes of each change. */
#include "rollout/internal.h"

#include "base/text.h"
#include "resources/rollouts.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /*
     * A rollout is held while its policy is missing or invalid. If the user creates or corrects the
     * policy and then runs this command, we may read the status before the controller has seen the
     * policy. So a hold must last this long before we report it as a failure.
     */
    HOLD_GRACE_MS = 2000,
    LONGEST_WAIT_MS = 60 * 1000,
};

/*
 * Printing. In a log, each new message is a line. On a terminal, the message and a table of the
 * stages are redrawn in place.
 */

struct screen {
    bool is_terminal;
    char *message; /* the latest, or NULL */
    char *drawn;   /* what is to be erased, or NULL */
};

static void screen_release(struct screen *screen)
{
    free(screen->message);
    free(screen->drawn);
}

/* How many rows `text` takes up, given that long lines wrap. */
static size_t rows_of(const char *text)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    size_t rows = 0;
    size_t column = 0;
    for (; *text; text++) {
        bool is_character = *text != '\n' && !cor_utf8_is_continuation(*text);
        if (*text == '\n' || (is_character && size.ws_col && column == size.ws_col)) {
            rows++;
            column = 0;
        }
        column += is_character;
    }
    return rows;
}

/* Replaces what was drawn last by `text`, which is whole lines. */
static void draw(struct screen *screen, const char *text)
{
    if (cor_str_equal(screen->drawn ?: "", text))
        return;
    if (screen->drawn && *screen->drawn)
        printf("\033[%zuA\033[J", rows_of(screen->drawn));
    fputs(text, stdout);
    free(screen->drawn);
    screen->drawn = cor_str_copy(text);
}

/* `subject->object` is NULL while the API server cannot be reached. */
static void add_stages(struct cor_buf *text, const struct subject *subject)
{
    json_auto_t *record = rollout_record_new(subject->object, subject->state);
    if (cor_len(cor_get(record, "stages")) > 0)
        table_write(text, (struct table){rollout_stage_columns, .is_indented = true},
                    cor_get(record, "stages"));
}

static void show_waiting(struct screen *screen, const struct subject *subject, const char *message)
{
    cor_auto_buf text = {0};
    cor_buf_printf(&text, "Waiting for %s \"%s\" rollout to finish: ", subject->noun,
                   subject->key.name);
    cor_buf_add_printable(&text, message);
    cor_buf_add_char(&text, '\n');

    if (screen->is_terminal) {
        add_stages(&text, subject);
        draw(screen, text.data);
    } else if (!cor_str_equal(screen->message, message)) {
        fputs(text.data, stdout);
    }
    fflush(stdout);
    free(screen->message);
    screen->message = cor_str_copy(message);
}

static enum cor_exit succeed(struct screen *screen, const struct subject *subject,
                             const char *unreachable)
{
    cor_auto_buf line = {0};
    cor_buf_printf(&line, "%s \"%s\" successfully rolled out", subject->noun, subject->key.name);
    if (unreachable) {
        cor_buf_add_str(&line, ", but for those that will catch up: ");
        cor_buf_add_printable(&line, unreachable);
    }
    draw(screen, "");
    puts(line.data);
    return COR_EXIT_OK;
}

/* On a terminal the stages stay, and show how far it came. */
static enum cor_exit fail(struct screen *screen, const struct subject *subject, const char *what,
                          const char *cause)
{
    cor_auto_buf stages = {0};
    if (screen->is_terminal)
        add_stages(&stages, subject);
    draw(screen, cor_buf_str(&stages));
    fflush(stdout);
    cor_remark("error: %s \"%s\" %s: %s", subject->noun, subject->key.name, what, cause);
    return COR_EXIT_FAILED;
}

/* Waiting. Times are readings of the loop's clock. */

static uint64_t earlier(uint64_t a_ms, uint64_t b_ms)
{
    return a_ms < b_ms ? a_ms : b_ms;
}

/*
 * Waits until the object changes or `until_ms` has come, and returns its progress then. If the API
 * server cannot be reached, we go on waiting.
 */
static struct progress next_progress(struct subject *subject, uint64_t until_ms,
                                     struct cor_error *err)
{
    uint64_t now_ms = cor_loop_now_ms(subject->api->loop);
    uint64_t wait_ms = until_ms > now_ms ? earlier(until_ms - now_ms, LONGEST_WAIT_MS) : 0;
    if (subject_renew(subject, wait_ms, err))
        return progress_of(subject->kind, subject->object, subject->state);
    return (struct progress){err->code == COR_E_UNAVAILABLE ? PROGRESS_WAITING : PROGRESS_FAILED,
                             err->message};
}

enum cor_exit verb_status(struct subject *subject, const struct verb_options *options)
{
    __attribute__((cleanup(screen_release))) struct screen screen = {.is_terminal =
                                                                         cor_is_terminal(stdout)};
    const struct cor_loop *loop = subject->api->loop;
    uint64_t deadline_ms =
        options->timeout_ms ? cor_loop_now_ms(loop) + options->timeout_ms : UINT64_MAX;
    uint64_t grace_ends_ms = UINT64_MAX;

    struct cor_error err;
    struct progress progress = progress_of(subject->kind, subject->object, subject->state);
    for (;; progress = next_progress(subject, earlier(deadline_ms, grace_ends_ms), &err)) {
        uint64_t now_ms = cor_loop_now_ms(loop);
        bool is_held = progress.state == PROGRESS_HELD;
        grace_ends_ms = is_held ? earlier(grace_ends_ms, now_ms + HOLD_GRACE_MS) : UINT64_MAX;

        if (progress.state == PROGRESS_DONE)
            return succeed(&screen, subject, progress.message);
        if (progress.state == PROGRESS_FAILED ||
            (is_held && (!options->watches || now_ms >= grace_ends_ms)))
            return fail(&screen, subject, "is not rolled out", progress.message);
        if (now_ms >= deadline_ms)
            return fail(&screen, subject, "did not roll out in time", progress.message);
        if (!is_held)
            show_waiting(&screen, subject, progress.message);
        if (!options->watches || ferror(stdout))
            return COR_EXIT_OK;
    }
}
