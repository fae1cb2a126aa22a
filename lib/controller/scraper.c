#include "controller/scraper.h"

#include "base/slice.h"
#include "controller/collector.h"

#include <stdlib.h>

enum {
    SLICE_MS = 5
};

struct cor_scraper {
    struct cor_loop *loop;
    const struct cor_manager *manager;
    cor_scraped_fn *on_scraped;
    void *arg;

    struct cor_timer slice; /* running while a scrape is under way */
    struct cor_vec collectors;
};

static bool step(struct cor_scraper *scraper)
{
    cor_vec_each (struct cor_collector, collector, &scraper->collectors) {
        if (cor_collector_step(collector))
            return true;
    }
    return false;
}

static void drop_collectors(struct cor_scraper *scraper)
{
    cor_vec_each (struct cor_collector, collector, &scraper->collectors)
        cor_collector_free(collector);
    cor_vec_release(&scraper->collectors);
}

/* Counters are read last, so they are fresh also for those who joined late. */
static void finish(struct cor_scraper *scraper)
{
    cor_auto_buf text = {0};
    cor_vec_each (struct cor_collector, collector, &scraper->collectors)
        cor_collector_print(collector, &text);
    drop_collectors(scraper);

    cor_auto(cor_page) page = cor_page_new();
    cor_manager_measure(scraper->manager, page);
    cor_page_print(page, &text);
    scraper->on_scraped(scraper->arg, &text);
}

static void work(void *arg)
{
    struct cor_scraper *scraper = arg;
    struct cor_slice slice = cor_slice_of(scraper->loop, SLICE_MS, COR_SLICE_STEPS);

    while (step(scraper)) {
        if (!cor_slice_goes_on(&slice)) {
            cor_timer_start(&scraper->slice, 0);
            return;
        }
    }
    finish(scraper);
}

struct cor_scraper *cor_scraper_new(struct cor_loop *loop, const struct cor_manager *manager,
                                    cor_scraped_fn *on_scraped, void *arg)
{
    struct cor_scraper *scraper = cor_alloc(sizeof *scraper);
    *scraper = (struct cor_scraper){
        .loop = loop,
        .manager = manager,
        .on_scraped = on_scraped,
        .arg = arg,
    };
    cor_timer_init(&scraper->slice, loop, work, scraper);
    return scraper;
}

void cor_scraper_free(struct cor_scraper *scraper)
{
    if (!scraper)
        return;
    cor_timer_stop(&scraper->slice);
    drop_collectors(scraper);
    free(scraper);
}

void cor_scraper_ask(struct cor_scraper *scraper)
{
    if (cor_timer_is_running(&scraper->slice))
        return;
    cor_manager_start_collectors(scraper->manager, &scraper->collectors);
    cor_timer_start(&scraper->slice, 0);
}
