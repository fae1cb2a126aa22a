#include "runtime/survey.h"

#include "runtime/view.h"

#include <stdlib.h>

struct cor_survey {
    struct cor_loop *loop;
    struct cor_cache *cache;
    struct cor_sources sources;
    struct cor_view *view;
    struct cor_error error;
};

/* `source` is neither synced nor starting. */
static bool can_do_without(const struct cor_source *source, struct cor_error *err)
{
    const struct cor_error *failure = cor_feed_failure(source->feed);
    bool is_unserved = cor_feed_state(source->feed) == COR_KIND_UNSERVED;
    if (source->watch->is_optional &&
        (is_unserved || (failure && failure->code == COR_E_FORBIDDEN)))
        return true;
    return cor_source_explain(source, err);
}

static bool has_ended(struct cor_survey *survey)
{
    const struct cor_discovery *discovery = cor_cache_discovery(survey->cache);
    const char *failure = cor_discovery_failure(discovery);
    if (failure)
        return !cor_fail(&survey->error, COR_E_UNAVAILABLE, "%s", failure);
    if (cor_discovery_owes_answer(discovery))
        return false;

    bool is_waiting = false;
    cor_each_source (source, &survey->sources) {
        if (cor_feed_is_starting(source->feed))
            is_waiting = true;
        else if (cor_feed_state(source->feed) != COR_KIND_SYNCED &&
                 !can_do_without(source, &survey->error))
            return true;
    }
    return !is_waiting;
}

static void review(void *arg)
{
    struct cor_survey *survey = arg;
    if (has_ended(survey))
        cor_loop_stop(survey->loop);
}

struct cor_survey *cor_survey_new(struct cor_loop *loop, struct cor_client *client,
                                  const struct cor_survey_options *options, struct cor_error *err)
{
    cor_auto(cor_survey) survey = cor_alloc(sizeof *survey);
    survey->loop = loop;
    survey->cache = cor_cache_new(loop, client, options->namespaces, review, survey);
    cor_sources_subscribe(&survey->sources, survey->cache, NULL, options->watches, NULL, NULL);
    cor_each_source (source, &survey->sources)
        cor_feed_want(source->feed, true);

    cor_loop_run(loop);
    if (survey->error.code != COR_OK) {
        *err = survey->error;
        return NULL;
    }
    survey->view = cor_view_new(&survey->sources, NULL, cor_loop_unix_seconds(loop));
    return cor_take(&survey);
}

void cor_survey_free(struct cor_survey *survey)
{
    if (!survey)
        return;
    cor_view_free(survey->view);
    cor_sources_release(&survey->sources);
    cor_cache_free(survey->cache);
    free(survey);
}

const struct cor_view *cor_survey_view(const struct cor_survey *survey)
{
    return survey->view;
}
