/* Gathers a manager's metrics in short slices, so that the loop goes on however large the cache. */
#ifndef COR_CONTROLLER_SCRAPER_H
#define COR_CONTROLLER_SCRAPER_H

#include "controller/manager.h"

struct cor_scraper;

/* Called from the loop with the manager's metrics, which it may add to and take. */
typedef void cor_scraped_fn(void *arg, struct cor_buf *text);

/* Borrows `loop` and `manager`. */
struct cor_scraper *cor_scraper_new(struct cor_loop *loop, const struct cor_manager *manager,
                                    cor_scraped_fn *on_scraped, void *arg);

/* Drops a scrape that is under way. */
void cor_scraper_free(struct cor_scraper *scraper);
COR_DEFINE_CLEANUP(cor_scraper)

/* Starts a scrape, unless one is under way: however many ask, the work is done once. */
void cor_scraper_ask(struct cor_scraper *scraper);

#endif
