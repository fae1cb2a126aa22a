#include "controller/news.h"

void cor_news_release(struct cor_news *news)
{
    json_decref(news->changes);
    *news = (struct cor_news){0};
}

void cor_news_add(struct cor_news *news, const struct cor_entry *changed)
{
    const char *earlier = changed ? cor_get_str(news->changes, cor_entry_uid(changed)) : NULL;
    bool hides_another = earlier && !cor_str_equal(earlier, cor_entry_version(changed));
    news->is_certain |= !changed || hides_another;
    if (news->is_certain)
        return;
    news->changes = news->changes ?: cor_object_new();
    cor_set_str(news->changes, cor_entry_version(changed), cor_entry_uid(changed));
}

void cor_news_dismiss(struct cor_news *news, struct cor_span object)
{
    struct cor_span metadata = cor_span_get(object, "metadata");
    cor_auto_free char *uid = cor_span_str_new(cor_span_get(metadata, "uid"));
    cor_auto_free char *version = cor_span_str_new(cor_span_get(metadata, "resourceVersion"));
    if (cor_is(news->changes, version, uid))
        cor_unset(news->changes, uid);
}

bool cor_news_is_empty(const struct cor_news *news)
{
    return !news->is_certain && cor_len(news->changes) == 0;
}
