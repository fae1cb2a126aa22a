#include "fake/write_log.h"

#include "object/builtin.h"
#include "object/object.h"

#include <coracle/trial.h>

#include <stdlib.h>
#include <string.h>

struct refusal {
    char *write;
    int http_status;
    size_t times;
};

static char *subject_new(const char *kind, struct cor_key key)
{
    const char *ns = cor_str_equal(key.ns, "default") ? "" : key.ns;
    cor_auto_free char *text = cor_key_text_new((struct cor_key){ns, key.name});
    return cor_format("%s %s", kind, text);
}

static void note_event(struct cor_write_log *log, const json_t *event)
{
    const json_t *object = cor_get(event, "involvedObject");
    struct cor_key key = {cor_get_str_or(object, "", "namespace"),
                          cor_get_str_or(object, "", "name")};
    cor_auto_free char *subject = subject_new(cor_kind_name(object), key);
    cor_buf_separate(&log->events, "\n");
    cor_buf_printf(&log->events, "%s %s %s: %s", cor_get_str_or(event, "", "type"),
                   cor_get_str_or(event, "", "reason"), subject,
                   cor_get_str_or(event, "", "message"));
}

static bool starts_with_words(const char *text, const char *words)
{
    size_t len = strlen(words);
    return strncmp(text, words, len) == 0 && (text[len] == ' ' || text[len] == '\0');
}

/* The HTTP status to refuse this write with, or 0. */
static int take_refusal(struct cor_write_log *log, const char *write)
{
    cor_vec_each (struct refusal, refusal, &log->refusals) {
        if (refusal->times == 0 || !starts_with_words(write, refusal->write))
            continue;
        if (refusal->times != COR_TRIAL_ALWAYS)
            refusal->times--;
        return refusal->http_status;
    }
    return 0;
}

int cor_write_log_admit(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct cor_write_log *log = arg;
    if (cor_kind_equal(write->kind, &cor_kind_event)) {
        note_event(log, write->body);
        return 0;
    }

    cor_auto_free char *subject = subject_new(write->kind->name, write->key);
    cor_auto_free char *text = cor_format("%s %s", write->verb, subject);
    cor_buf_separate(&log->writes, ", ");
    cor_buf_add_str(&log->writes, text);
    *message = "the trial refuses this write";
    return take_refusal(log, text);
}

static struct refusal *refusal_make(struct cor_write_log *log, const char *write)
{
    cor_vec_each (struct refusal, refusal, &log->refusals) {
        if (cor_str_equal(refusal->write, write))
            return refusal;
    }
    struct refusal *refusal = cor_alloc(sizeof *refusal);
    refusal->write = cor_str_copy(write);
    cor_vec_push(&log->refusals, refusal);
    return refusal;
}

static bool has_verb(const char *write)
{
    for (const char *const *verb = COR_STRINGS("create", "update", "status", "delete", "dry-run");
         write && *verb; verb++) {
        if (starts_with_words(write, *verb))
            return true;
    }
    return false;
}

bool cor_write_log_refuse(struct cor_write_log *log, const char *write, int http_status,
                          size_t times, struct cor_error *err)
{
    if (!has_verb(write))
        return cor_fail(
            err, COR_E_BUG,
            "cannot fail '%s': the verbs are create, update, status, delete and dry-run",
            write ?: "");
    if (times > 0 && (http_status < 400 || http_status > 599))
        return cor_fail(err, COR_E_BUG, "cannot fail '%s': status %d is not from 400 to 599", write,
                        http_status);

    struct refusal *refusal = refusal_make(log, write);
    refusal->http_status = http_status;
    refusal->times = times;
    return true;
}

void cor_write_log_release(struct cor_write_log *log)
{
    cor_vec_each (struct refusal, refusal, &log->refusals) {
        free(refusal->write);
        free(refusal);
    }
    cor_vec_release(&log->refusals);
    cor_buf_release(&log->writes);
    cor_buf_release(&log->events);
}
