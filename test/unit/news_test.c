#include "support/test.h"

#include "controller/news.h"

/* "+a1" is a change that leaves object a at version 1, "-a1" a reply that says so, "x" a removal.
 */
static const struct {
    const char *story;
    bool has_news;
} stories[] = {
    {"", false},
    {"+a1 ", true},
    {"+a1 -a1 ", false},
    {"+a1 +a1 -a1 ", false},
    {"+a2 -a1 ", true},
    {"+a1 +b1 -a1 ", true},
    {"+a1 +a2 -a2 ", true},
    {"+a1 -a1 +a2 ", true},
    {"x   +a1 -a1 ", true},
    {"-a1 ", false},
};

START_TEST(only_the_very_change_that_a_reply_shows_is_dismissed)
{
    cor_auto(cor_fields) fields = cor_fields_new(NULL);
    struct cor_news news = {0};
    for (const char *step = stories[_i].story; *step; step += 4) {
        cor_auto_free char *text =
            cor_format("{\"metadata\":{\"name\":\"n\",\"uid\":\"%c\",\"resourceVersion\":\"%c\"}}",
                       step[1], step[2]);
        struct cor_span object = {text, strlen(text)};
        cor_auto(cor_entry) entry = *step == '+' ? cor_entry_new(fields, object) : NULL;
        if (*step == '-')
            cor_news_dismiss(&news, object);
        else
            cor_news_add(&news, entry);
    }
    ck_assert_int_eq(!cor_news_is_empty(&news), stories[_i].has_news);
    cor_news_release(&news);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, only_the_very_change_that_a_reply_shows_is_dismissed, stories);
}
