#include "controller/suffix.h"

#include "object/key_text.h"

#include <string.h>

static char *name_slot_new(const struct cor_step *step)
{
    return cor_format("%s/%s/%s/%.*s", step->outcome.group, step->outcome.kind->name, step->ns,
                      (int)strlen(step->name) - COR_NAME_SUFFIX_LEN, step->name);
}

static void set_suffix(struct cor_step *step, const char *suffix)
{
    memcpy(step->suffix, suffix, COR_NAME_SUFFIX_LEN);
    memcpy(strchr(step->name, '\0') - COR_NAME_SUFFIX_LEN, suffix, COR_NAME_SUFFIX_LEN);
}

static bool is_name_cached(const struct cor_step *step)
{
    cor_auto_free char *key = cor_key_text_new(cor_step_key(step));
    return cor_shared_informer_get(step->source->informer, key) != NULL;
}

static bool take_unsettled_name(const json_t *unsettled, struct cor_step *step)
{
    cor_auto_free char *slot = name_slot_new(step);
    const char *suffix = cor_get_str(unsettled, slot);
    if (suffix)
        set_suffix(step, suffix);
    return suffix != NULL;
}

static void draw_name(json_t *unsettled, struct cor_step *step, struct cor_loop *loop)
{
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789"; /* the server's: no words */
    char suffix[COR_NAME_SUFFIX_LEN + 1] = {0};
    do {
        for (size_t i = 0; i < COR_NAME_SUFFIX_LEN; i++)
            suffix[i] = letters[cor_loop_random(loop, sizeof letters - 1)];
        set_suffix(step, suffix);
    } while (is_name_cached(step));

    cor_auto_free char *slot = name_slot_new(step);
    cor_set_str(unsettled, suffix, slot);
}

void cor_suffix_choose(json_t *unsettled, struct cor_step *step, struct cor_loop *loop)
{
    if (!take_unsettled_name(unsettled, step))
        draw_name(unsettled, step, loop);
}

void cor_suffix_settle(json_t *unsettled, const struct cor_step *step)
{
    cor_auto_free char *slot = name_slot_new(step);
    cor_unset(unsettled, slot);
}

void cor_suffix_settle_if_cached(json_t *unsettled, struct cor_step *step)
{
    if (take_unsettled_name(unsettled, step) && is_name_cached(step))
        cor_suffix_settle(unsettled, step);
}

bool cor_suffix_is_earlier_attempt(const struct cor_step *step, struct cor_span object)
{
    struct cor_span sent = cor_span_get(cor_span_of(step->body.data, step->body.len), "metadata");
    struct cor_span found = cor_span_get(object, "metadata");
    return cor_span_equal(cor_span_get(sent, "generateName"),
                          cor_span_get(found, "generateName")) &&
           cor_span_equal(cor_span_get(cor_controller_in(sent), "uid"),
                          cor_span_get(cor_controller_in(found), "uid"));
}
