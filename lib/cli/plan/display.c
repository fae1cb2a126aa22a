/* `plan`'s records as a diff for people. */
#include "cli/plan/output.h"

#include "base/text.h"
#include "json/yaml.h"

#include <coracle/children.h>

#include <inttypes.h>
#include <string.h>

enum {
    CONTEXT_LINES = 2
};

/* The codes of SGR escape sequences. */
enum style {
    PLAIN = 0,
    BOLD = 1,
    RED = 31,
    GREEN = 32,
    YELLOW = 33,
};

static COR_PRINTF(3, 4) void add_line(struct cor_display display, enum style style,
                                      const char *format, ...)
{
    bool is_styled = display.has_colour && style != PLAIN;
    if (is_styled)
        cor_buf_printf(display.out, "\033[%dm", (int)style);
    va_list args;
    va_start(args, format);
    cor_buf_vprintf_printable(display.out, format, args);
    va_end(args);
    cor_buf_add_str(display.out, is_styled ? "\033[0m\n" : "\n");
}

/* "Deployment shop/web" */
static char *title_new(const json_t *record)
{
    const char *ns = cor_get_str_or(record, "", "namespace");
    const char *cluster = cor_get_str(record, "cluster");
    return cor_format("%s %s%s%s%s%s", cor_get_str(record, "kind"), ns, *ns ? "/" : "",
                      cor_get_str(record, "name"), cluster ? " in cluster " : "", cluster ?: "");
}

/* Values. */

/* The lines of a value in YAML. */
struct block {
    struct cor_buf text;
    struct cor_vec lines;
};

static void block_release(struct block *block)
{
    cor_buf_release(&block->text);
    cor_vec_release(&block->lines);
}

#define auto_block __attribute__((cleanup(block_release))) struct block

static struct block block_of(const json_t *value)
{
    struct block block = {0};
    if (!value)
        return block;
    cor_yaml_write(&block.text, value);
    for (char *rest = block.text.data, *line; (line = strsep(&rest, "\n")) && rest;)
        cor_vec_push(&block.lines, line);
    return block;
}

static void add_lines(struct cor_display display, char sign, const struct block *block, size_t from,
                      size_t to)
{
    enum style style = sign == '+' ? GREEN : sign == '-' ? RED : PLAIN;
    for (size_t i = from; i < to; i++)
        add_line(display, style, "%c     %s", sign, (const char *)block->lines.items[i]);
}

static bool are_alike(const struct block *a, size_t in_a, const struct block *b, size_t in_b)
{
    return cor_str_equal(a->lines.items[in_a], b->lines.items[in_b]);
}

/* Of a long text or list, only the stretch that differs is shown. */
static void add_blocks(struct cor_display display, const struct block *old, const struct block *new)
{
    size_t start = 0;
    size_t old_end = old->lines.len;
    size_t new_end = new->lines.len;
    while (start < old_end && start < new_end && are_alike(old, start, new, start))
        start++;
    for (; start < old_end && start < new_end && are_alike(old, old_end - 1, new, new_end - 1);
         new_end--)
        old_end--;

    if (start > CONTEXT_LINES)
        add_line(display, PLAIN, "      ...");
    add_lines(display, ' ', old, start > CONTEXT_LINES ? start - CONTEXT_LINES : 0, start);
    add_lines(display, '-', old, start, old_end);
    add_lines(display, '+', new, start, new_end);
    bool is_cut = old->lines.len - old_end > CONTEXT_LINES;
    add_lines(display, ' ', old, old_end, is_cut ? old_end + CONTEXT_LINES : old->lines.len);
    if (is_cut)
        add_line(display, PLAIN, "      ...");
}

static bool fits_a_line(const json_t *value, const struct block *block)
{
    return cor_len(value) == 0 && block->lines.len <= 1;
}

static void add_change(struct cor_display display, const json_t *change)
{
    const char *path = cor_get_str(change, "path");
    if (cor_ends_with(path, "[\"" COR_OUTLINE_ANNOTATION "\"]")) {
        add_line(display, PLAIN, "    %s: (follows the fields below)", path);
        return;
    }

    auto_block old = block_of(cor_get(change, "before"));
    auto_block new = block_of(cor_get(change, "after"));
    if (!fits_a_line(cor_get(change, "before"), &old) ||
        !fits_a_line(cor_get(change, "after"), &new)) {
        add_line(display, PLAIN, "    %s:", path);
        add_blocks(display, &old, &new);
        return;
    }
    cor_vec_each (const char, line, &old.lines)
        add_line(display, RED, "-   %s: %s", path, line);
    cor_vec_each (const char, line, &new.lines)
        add_line(display, GREEN, "+   %s: %s", path, line);
}

void cor_display_changes(struct cor_display display, const json_t *changes)
{
    cor_each (change, changes)
        add_change(display, change);
}

void cor_display_write(struct cor_display display, const json_t *write)
{
    bool is_external = cor_is(write, "send", "verb");
    cor_auto_free char *title = is_external ? NULL : title_new(write);
    cor_auto_free char *primary = title_new(cor_get(write, "for"));
    if (is_external) {
        add_line(display, BOLD, "send %s %s", cor_get_str(write, "method"),
                 cor_get_str(write, "url"));
    } else if (cor_is(write, "status", "verb")) {
        add_line(display, BOLD, "update the status of %s", title);
    } else {
        add_line(display, BOLD, "%s %s%s", cor_get_str(write, "verb"), title,
                 cor_get_bool(write, false, "generatedName") ? " (generated name)" : "");
    }
    add_line(display, PLAIN, "  for %s: %s", primary, cor_get_str(write, "reason"));

    auto_block object = block_of(cor_get(write, is_external ? "body" : "object"));
    cor_vec_each (const char, line, &object.lines)
        add_line(display, GREEN, "+   %s", line);
    cor_display_changes(display, cor_get(write, "changes"));
    cor_buf_add_char(display.out, '\n');
}

/* The summary. */

static void add_messages(struct cor_display display, enum style style, const char *heading,
                         const json_t *records)
{
    if (cor_len(records) > 0)
        add_line(display, style, "%s", heading);
    cor_each (record, records) {
        cor_auto_free char *title = title_new(cor_get(record, "for"));
        add_line(display, PLAIN, "  %s: %s", title, cor_get_str(record, "message"));
    }
}

static void add_idle(struct cor_display display, const json_t *records)
{
    cor_auto_buf names = {0};
    cor_each (record, records) {
        cor_buf_separate(&names, ", ");
        cor_buf_printf(&names, "%s (%s)", cor_get_str(record, "controller"),
                       cor_get_str(record, "kind"));
    }
    if (names.len > 0)
        add_line(display, PLAIN, "These controllers are idle, since a kind is not installed: %s.",
                 names.data);
}

static void add_counts(struct cor_display display, const json_t *counts)
{
    int64_t creates = cor_get_int(counts, 0, "create");
    int64_t updates = cor_get_int(counts, 0, "update");
    int64_t deletes = cor_get_int(counts, 0, "delete");
    int64_t statuses = cor_get_int(counts, 0, "status");
    int64_t sends = cor_get_int(counts, 0, "send");
    if (sends > 0)
        add_line(display, BOLD, "%" PRId64 " to send outside the cluster.", sends);
    if (creates + updates + deletes + statuses + sends == 0)
        add_line(display, BOLD, "Nothing to write.");
    else
        add_line(display, BOLD,
                 "%" PRId64 " to create, %" PRId64 " to update, %" PRId64 " to delete, %" PRId64
                 " with a new status.",
                 creates, updates, deletes, statuses);
}

static void add_workloads(struct cor_display display, const char *verb, const json_t *workloads)
{
    size_t count = cor_len(workloads);
    if (count > 0)
        add_line(display, YELLOW, "%zu workload%s would %s %s pods:", count, count == 1 ? "" : "s",
                 verb, count == 1 ? "its" : "their");
    cor_each (workload, workloads) {
        cor_auto_free char *title = title_new(workload);
        add_line(display, PLAIN, "  %s", title);
    }
}

void cor_display_summary(struct cor_display display, const json_t *summary)
{
    add_idle(display, cor_get(summary, "idle"));
    add_messages(display, RED, "Problems:", cor_get(summary, "problems"));
    add_messages(display, YELLOW, "Held back, and not shown:", cor_get(summary, "held"));
    add_counts(display, cor_get(summary, "counts"));
    add_workloads(display, "stop", cor_get(summary, "stops"));
    add_workloads(display, "restart", cor_get(summary, "restarts"));
    if (cor_has(summary, "restarts") && cor_len(cor_get(summary, "restarts")) == 0)
        add_line(display, PLAIN, "No workload would restart its pods.");
}
