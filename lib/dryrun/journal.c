#include "dryrun/journal.h"

#include "controller/reconcile.h"

#include <stdlib.h>
#include <string.h>

/*
 * A key that is reconciled more often than this is taken never to settle. The limit grows with the
 * number of keys, since one key may well be woken a few times by each of the others.
 */
enum {
    BASE_RECONCILES = 1000,
    RECONCILES_PER_KEY = 8,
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

static struct cor_key_result *result_make(struct cor_journal *journal,
                                          const struct cor_controller *controller, const char *key)
{
    cor_auto_free char *id = cor_format("%s/%s", controller->name, key);
    struct cor_key_result *result = cor_map_get(&journal->results, id);
    if (result)
        return result;

    result = cor_map_add(&journal->results, id, struct cor_key_result, id);
    result->key_text = cor_str_copy(key);
    result->controller = controller;
    result->key = cor_key_split(result->key_text);
    return result;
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

static json_t *request_new(const struct cor_external_request *external)
{
    const struct cor_buf *body = &external->body;
    json_t *request = cor_object_new();
    cor_set_str(request, external->method, "method");
    cor_set_str(request, external->endpoint.url, "url");
    cor_set_str(request, external->query, "query");
    if (external->has_json_body)
        cor_put(request, cor_json_parse(body->data, body->len, NULL), "body");
    else
        cor_set_str(request, body->data, "body");
    return request;
}

/* The status stays last: take it off, add the write, and put it back. */
static void add_write(struct cor_key_result *result, struct cor_planned_write *write)
{
    if (result->status)
        cor_vec_pop(&result->writes);
    if (write->verb == COR_VERB_STATUS)
        result->status = write;
    else
        cor_vec_push(&result->writes, write);
    if (result->status)
        cor_vec_push(&result->writes, result->status);
}

/*
 * A write to the outside is not sent, so each later reconcile of the key plans it again. Those
 * repeats are left out. But if one reconcile sends the same request twice, both are listed.
 */
static void add_external_write(struct cor_journal *journal, struct cor_key_result *result,
                               const struct cor_step *step)
{
    json_auto_t *request = request_new(step->external.request);
    cor_vec_each (struct cor_planned_write, earlier, &result->writes) {
        if (earlier->last_reconcile < result->reconciles && cor_equal(earlier->request, request)) {
            earlier->last_reconcile = result->reconciles;
            return;
        }
    }
    struct cor_planned_write *write = cor_alloc(sizeof *write);
    *write = (struct cor_planned_write){.verb = step->verb,
                                        .why = cor_str_copy(step->why),
                                        .request = cor_take(&request),
                                        .last_reconcile = result->reconciles};
    journal->writes++;
    add_write(result, write);
}

static void on_write(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step)
{
    struct cor_journal *journal = (struct cor_journal *)observer;
    if (step->verb == COR_VERB_DELETE && !journal->stored)
        return; /* it was gone already */

    struct cor_key_result *result = result_make(journal, controller, key);
    if (step->verb == COR_VERB_SEND) {
        add_external_write(journal, result, step);
        return;
    }
    bool is_status = step->verb == COR_VERB_STATUS;
    struct cor_planned_write *write =
        is_status && result->status ? result->status : planned_write_new(journal, step);
    const json_t *now = cor_storage_get(cor_fake_server_storage(journal->server),
                                        step->outcome.kind, cor_step_key(step));
    json_decref(write->after);
    write->after = json_incref(step->verb == COR_VERB_CREATE ? journal->body : (json_t *)now);
    journal->writes++;
    add_write(result, write);
}

static void on_reconcile(struct cor_observer *observer, const struct cor_controller *controller,
                         const char *key, const struct cor_reconcile_result *outcome)
{
    struct cor_journal *journal = (struct cor_journal *)observer;
    struct cor_key_result *result = result_make(journal, controller, key);
    json_decref(result->failures);
    json_decref(result->holds);
    result->failures = json_incref(outcome->failures);
    result->holds = json_incref((json_t *)outcome->holds);
    journal->inconclusive += outcome->is_inconclusive;
    journal->inconclusive -= result->is_inconclusive;
    result->is_inconclusive = outcome->is_inconclusive;

    if (++result->reconciles > BASE_RECONCILES + RECONCILES_PER_KEY * (size_t)journal->results.len)
        journal->unsettled = result;
}

void cor_journal_init(struct cor_journal *journal, struct cor_fake_server *server)
{
    *journal = (struct cor_journal){.observer = {on_write, on_reconcile}, .server = server};
    cor_fake_server_on_write(server, note_write, journal);
}

static void result_free(struct cor_key_result *result)
{
    cor_vec_each (struct cor_planned_write, write, &result->writes) {
        free(write->why);
        json_decref(write->before);
        json_decref(write->after);
        json_decref(write->request);
        free(write);
    }
    cor_vec_release(&result->writes);
    json_decref(result->failures);
    json_decref(result->holds);
    free(result->key_text);
    free(result);
}

void cor_journal_release(struct cor_journal *journal)
{
    cor_fake_server_on_write(journal->server, NULL, NULL);
    cor_map_each (struct cor_key_result, result, &journal->results)
        result_free(result);
    cor_map_release(&journal->results);
    json_decref(journal->stored);
    json_decref(journal->body);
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
    cor_map_each (const struct cor_key_result, result, &journal->results)
        cor_vec_push(found, result);
    cor_vec_sort(found, compare_results);
}
