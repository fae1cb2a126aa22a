#include "dryrun/journal.h"

#include "base/map.h"
#include "controller/reconcile.h"

#include <stdlib.h>
#include <string.h>

enum {
    BASE_RECONCILES = 1000
};

struct page {
    struct cor_key_result result;
    char *key_text;                   /* what chapter.key borrows */
    struct cor_planned_write *status; /* among the deeds, or NULL */
    size_t reconciles;
    char id[];
};

struct cor_journal {
    struct cor_observer observer;
    struct cor_fake_server *server;
    struct cor_map pages; /* by id */
    size_t writes;
    size_t inconclusive;
    const struct page *unsettled;

    /* Of the latest write. The server answers in the turn in which it shows us one. */
    json_t *stored;
    json_t *body;
};

static int note_write(void *arg, const struct cor_fake_server_write *write, const char **message)
{
    struct cor_journal *journal = arg;
    (void)message;
    json_decref(journal->stored);
    json_decref(journal->body);
    journal->stored = json_incref((json_t *)write->stored);
    journal->body = json_incref((json_t *)write->body);
    return 0;
}

static struct page *page_make(struct cor_journal *journal, const struct cor_controller *controller,
                              const char *key)
{
    cor_auto_free char *id = cor_format("%s/%s", controller->name, key);
    struct page *page = cor_map_get(&journal->pages, id);
    if (page)
        return page;

    page = cor_map_add(&journal->pages, id, struct page, id);
    page->key_text = cor_str_copy(key);
    page->result.controller = controller;
    page->result.key = cor_key_split(page->key_text);
    return page;
}

static struct cor_planned_write *planned_write_new(const struct cor_journal *journal,
                                                   const struct cor_step *step)
{
    struct cor_planned_write *write = cor_alloc(sizeof *write);
    *write = (struct cor_planned_write){
        .verb = step->verb,
        .why = cor_str_copy(step->why),
        .has_generated_name = step->suffix != NULL,
        .before = json_incref(journal->stored),
    };
    return write;
}

static void on_write(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step)
{
    struct cor_journal *journal = (struct cor_journal *)observer;
    if (step->verb == COR_VERB_DELETE && !journal->stored)
        return; /* somebody else was faster */

    struct page *page = page_make(journal, controller, key);
    bool is_status = step->verb == COR_VERB_STATUS;
    struct cor_planned_write *write =
        is_status && page->status ? page->status : planned_write_new(journal, step);
    const json_t *now = cor_storage_get(cor_fake_server_storage(journal->server),
                                        step->outcome.kind, cor_step_key(step));
    json_decref(write->after);
    write->after = json_incref(step->verb == COR_VERB_CREATE ? journal->body : (json_t *)now);
    journal->writes++;

    if (page->status)
        cor_vec_pop(&page->result.writes);
    if (is_status)
        page->status = write;
    else
        cor_vec_push(&page->result.writes, write);
    if (page->status)
        cor_vec_push(&page->result.writes, page->status);
}

static void on_pass(struct cor_observer *observer, const struct cor_controller *controller,
                    const char *key, const struct cor_reconcile_result *outcome)
{
    struct cor_journal *journal = (struct cor_journal *)observer;
    struct page *page = page_make(journal, controller, key);
    struct cor_key_result *result = &page->result;
    json_decref(result->failures);
    json_decref(result->holds);
    result->failures = json_incref(outcome->failures);
    result->holds = json_incref((json_t *)outcome->holds);
    journal->inconclusive += outcome->is_inconclusive;
    journal->inconclusive -= result->is_inconclusive;
    result->is_inconclusive = outcome->is_inconclusive;

    /* One key may well be woken a few times by each of the others. */
    if (++page->reconciles > BASE_RECONCILES + 8 * (size_t)journal->pages.len)
        journal->unsettled = page;
}

struct cor_journal *cor_journal_new(struct cor_fake_server *server)
{
    struct cor_journal *journal = cor_alloc(sizeof *journal);
    journal->observer = (struct cor_observer){on_write, on_pass};
    journal->server = server;
    cor_fake_server_on_write(server, note_write, journal);
    return journal;
}

static void page_free(struct page *page)
{
    cor_vec_each (struct cor_planned_write, write, &page->result.writes) {
        free(write->why);
        json_decref(write->before);
        json_decref(write->after);
        free(write);
    }
    cor_vec_release(&page->result.writes);
    json_decref(page->result.failures);
    json_decref(page->result.holds);
    free(page->key_text);
    free(page);
}

void cor_journal_free(struct cor_journal *journal)
{
    if (!journal)
        return;
    cor_fake_server_on_write(journal->server, NULL, NULL);
    cor_map_each (struct page, page, &journal->pages)
        page_free(page);
    cor_map_release(&journal->pages);
    json_decref(journal->stored);
    json_decref(journal->body);
    free(journal);
}

struct cor_observer *cor_journal_observer(struct cor_journal *journal)
{
    return &journal->observer;
}

size_t cor_journal_writes(const struct cor_journal *journal)
{
    return journal->writes;
}

const struct cor_key_result *cor_journal_unsettled(const struct cor_journal *journal)
{
    return journal->unsettled ? &journal->unsettled->result : NULL;
}

bool cor_journal_is_inconclusive(const struct cor_journal *journal)
{
    return journal->inconclusive > 0;
}

static int compare_results(const void *left, const void *right)
{
    const struct cor_key_result *a = left;
    const struct cor_key_result *b = right;
    int order = strcmp(a->key.ns, b->key.ns);
    order = order ?: strcmp(a->controller->primary->kind->name, b->controller->primary->kind->name);
    order = order ?: strcmp(a->key.name, b->key.name);
    return order ?: strcmp(a->controller->name, b->controller->name);
}

void cor_journal_list(const struct cor_journal *journal, struct cor_vec *found)
{
    cor_map_each (const struct page, page, &journal->pages)
        cor_vec_push(found, &page->result);
    cor_vec_sort(found, compare_results);
}
