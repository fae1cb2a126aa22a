#include "cli/monitor.h"

#include "base/log.h"
#include "controller/scraper.h"
#include "metrics/standard.h"
#include "server/healthz.h"
#include "server/listener.h"

#include <stdlib.h>

const struct cor_flag cor_flag_probe_address = {
    .name = "--health-probe-bind-address",
    .value_name = "ADDRESS",
    .fallback = "0",
    .help = "Where to serve /healthz and /readyz, such as :8081; 0 for nowhere",
};

const struct cor_flag cor_flag_metrics_address = {
    .name = "--metrics-bind-address",
    .value_name = "ADDRESS",
    .fallback = "0",
    .help = "Where to serve /metrics, such as :8080; 0 for nowhere",
};

static const struct cor_metric build_info = {
    .name = "coracle_build_info",
    .help = "1, with the program's version.",
    .labels = COR_STRINGS("version"),
};

static const struct cor_metric leadership = {
    .name = "leader_election_master_status",
    .help = "1 while this process holds the Lease, else 0.",
    .labels = COR_STRINGS("name"),
};

static const struct cor_metric losses = {
    .name = "coracle_leadership_losses_total",
    .help = "Times that this process has lost the Lease.",
    .labels = COR_STRINGS("name"),
};

struct cor_monitor {
    struct cor_operator *parts;

    struct cor_http_server *probe_server;
    struct cor_probe liveness;
    struct cor_probe readiness;

    struct cor_http_server *metrics_server;
    int64_t started_unix_seconds;
    struct cor_client_metrics *traffic;
    struct cor_client_metrics *other_traffic; /* or NULL */
    struct cor_scraper *scraper;
    struct cor_vec scrapes; /* the requests that wait for the scraper */
};

static bool check_address(const struct cor_args *args, const struct cor_flag *flag,
                          struct cor_error *err)
{
    const char *address = cor_args_value(args, flag);
    return cor_listen_address_is_off(address) || cor_listen_address_check(address, err) ||
           cor_wrap(err, "%s", flag->name);
}

bool cor_monitor_check(const struct cor_args *args, struct cor_error *err)
{
    return check_address(args, &cor_flag_probe_address, err) &&
           check_address(args, &cor_flag_metrics_address, err);
}

/* The probe is served by the only loop, so if that were stuck there would be no reply. */
static bool is_alive(void *arg)
{
    (void)arg;
    return true;
}

static bool has_settled(void *arg)
{
    const struct cor_operator *parts = arg;
    return cor_manager_has_settled(parts->manager);
}

static bool is_not_stopping(void *arg)
{
    const struct cor_operator *parts = arg;
    return !cor_manager_is_stopping(parts->manager);
}

static bool has_certificate(void *arg)
{
    const struct cor_operator *parts = arg;
    return cor_webhook_server_is_ready(parts->webhook_server);
}

static void serve_probes(struct cor_monitor *monitor)
{
    static const struct cor_check live[] = {{"ping", is_alive}, {0}};
    static const struct cor_check all_ready[] = {{"webhook-certificate", has_certificate},
                                                 {"informer-sync", has_settled},
                                                 {"shutdown", is_not_stopping},
                                                 {0}};

    /* Without a webhook, the first check is left out. */
    const struct cor_check *ready = monitor->parts->webhook_server ? all_ready : all_ready + 1;
    monitor->liveness = (struct cor_probe){"/healthz", live, monitor->parts};
    monitor->readiness = (struct cor_probe){"/readyz", ready, monitor->parts};
    cor_probe_serve(&monitor->liveness, monitor->probe_server);
    cor_probe_serve(&monitor->readiness, monitor->probe_server);
    cor_log_info("serving probes", "address", cor_http_server_address(monitor->probe_server));
}

static void measure_election(const struct cor_elector *elector, struct cor_page *page)
{
    const char *const *labels = COR_STRINGS(cor_elector_name(elector));
    cor_page_gauge(page, &leadership, labels, cor_elector_leads(elector));
    cor_page_counter(page, &losses, labels, (double)cor_elector_losses(elector));
}

static void add_own_metrics(const struct cor_monitor *monitor, struct cor_buf *text)
{
    cor_auto(cor_page) page = cor_page_new();
    cor_page_gauge(page, &build_info, COR_STRINGS(monitor->parts->version), 1);
    if (monitor->parts->elector)
        measure_election(monitor->parts->elector, page);
    if (monitor->parts->webhook_server)
        cor_webhook_server_measure(monitor->parts->webhook_server, page);
    cor_client_metrics_measure(monitor->traffic, page);
    if (monitor->other_traffic)
        cor_client_metrics_measure(monitor->other_traffic, page);
    cor_process_measure(page, monitor->started_unix_seconds);
    cor_page_print(page, text);
}

static void on_scraped(void *arg, struct cor_buf *text)
{
    struct cor_monitor *monitor = arg;
    add_own_metrics(monitor, text);
    cor_auto(cor_http_reply) reply = cor_http_reply_new(200, COR_PAGE_CONTENT_TYPE, text);
    cor_vec_each (struct cor_http_request, request, &monitor->scrapes)
        cor_http_respond(request, reply);
    cor_vec_release(&monitor->scrapes);
}

static void on_scrape(void *arg, struct cor_http_request *request)
{
    struct cor_monitor *monitor = arg;
    cor_vec_push(&monitor->scrapes, request);
    cor_scraper_ask(monitor->scraper);
}

static void serve_metrics(struct cor_monitor *monitor)
{
    const struct cor_operator *parts = monitor->parts;
    monitor->started_unix_seconds = cor_loop_unix_seconds(parts->loop);
    monitor->traffic = cor_client_metrics_new(parts->client, parts->server);
    if (parts->other_client)
        monitor->other_traffic = cor_client_metrics_new(parts->other_client, parts->other_server);
    monitor->scraper = cor_scraper_new(parts->loop, parts->manager, on_scraped, monitor);

    struct cor_http_route route = {"GET", "/metrics", .handle = on_scrape, .arg = monitor};
    cor_http_server_route(monitor->metrics_server, &route);
    cor_log_info("serving metrics", "address", cor_http_server_address(monitor->metrics_server));
}

/* Leaves `*server` NULL if the flag asks for none. */
static bool open_port(struct cor_http_server **server, struct cor_loop *loop,
                      const struct cor_args *args, const struct cor_flag *flag,
                      struct cor_error *err)
{
    struct cor_http_options options = {.address = cor_args_value(args, flag)};
    if (cor_listen_address_is_off(options.address))
        return true;
    *server = cor_http_server_new(loop, &options, err);
    return *server || cor_wrap(err, "%s", flag->name);
}

struct cor_monitor *cor_monitor_new(const struct cor_args *args, struct cor_operator *parts,
                                    struct cor_error *err)
{
    cor_auto(cor_monitor) monitor = cor_alloc(sizeof *monitor);
    monitor->parts = parts;
    if (!open_port(&monitor->probe_server, parts->loop, args, &cor_flag_probe_address, err) ||
        !open_port(&monitor->metrics_server, parts->loop, args, &cor_flag_metrics_address, err))
        return NULL;

    if (monitor->probe_server)
        serve_probes(monitor);
    if (monitor->metrics_server)
        serve_metrics(monitor);
    return cor_take(&monitor);
}

void cor_monitor_free(struct cor_monitor *monitor)
{
    if (!monitor)
        return;
    cor_http_server_free(monitor->probe_server);
    cor_http_server_free(monitor->metrics_server);
    cor_scraper_free(monitor->scraper);
    cor_client_metrics_free(monitor->traffic);
    cor_client_metrics_free(monitor->other_traffic);
    cor_vec_release(&monitor->scrapes);
    free(monitor);
}
