#include "controller/manager.h"

#include "base/loop.h"
#include "controller/controller.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLICE_MS = 10,
    STOP_POLL_MS = 10,
    STOP_LIMIT_MS = 20000,
};

enum role {
    STANDBY,
    ELECTED, /* it has won, and waits for the reconciles of its earlier term to end */
    LEADER,
};

struct cor_manager {
    struct cor_loop *loop;
    struct cor_vec clusters;
    struct cor_client *client;          /* of the first cluster, which has the Lease */
    struct cor_client *external_client; /* or NULL */
    struct cor_vec clients;             /* those, and each later cluster's */
    struct cor_vec instances;           /* of the controllers of all clusters */
    struct cor_timer work;
    int slice_rounds;
    enum role role;

    struct cor_timer stop_poll;
    uint64_t stop_deadline_ms;
    void (*on_stopped)(void *arg); /* set while stopping */
    void *stop_arg;
};

static void update_controllers(void *arg)
{
    struct cor_manager *manager = arg;
    cor_vec_each (struct cor_controller_instance, instance, &manager->instances)
        cor_controller_update(instance, manager->role == LEADER);
}

/*
 * We lost the Lease and have won it again, and another replica may have led in between. A reconcile
 * from before would send the rest of its old plan if we allowed writes now, so wait for those to
 * end.
 */
static void begin_term_if_idle(struct cor_manager *manager)
{
    cor_vec_each (const struct cor_controller_instance, instance, &manager->instances) {
        if (cor_controller_is_busy(instance))
            return;
    }
    manager->role = LEADER;
    cor_vec_each (struct cor_client, client, &manager->clients)
        cor_client_resume_writes(client);
    if (manager->external_client)
        cor_client_resume_reads(manager->external_client);
    cor_vec_each (struct cor_cluster, cluster, &manager->clusters)
        cor_cluster_update_soon(cluster);
}

static bool step_each_controller(struct cor_manager *manager)
{
    bool has_worked = false;
    cor_vec_each (struct cor_controller_instance, instance, &manager->instances)
        has_worked |= cor_controller_process_next(instance);
    return has_worked;
}

/* Controllers take one key each in turn. However many keys wait, I/O is served between slices. */
static void work(void *arg)
{
    struct cor_manager *manager = arg;
    if (manager->role == ELECTED)
        begin_term_if_idle(manager);

    struct cor_slice slice = cor_slice_of(manager->loop, SLICE_MS, manager->slice_rounds);
    while (!manager->on_stopped && step_each_controller(manager)) {
        if (!cor_slice_goes_on(&slice)) {
            cor_timer_start(&manager->work, 0);
            return;
        }
    }
}

static void poll_stop(void *arg)
{
    struct cor_manager *manager = arg;
    size_t writes = 0;
    cor_vec_each (const struct cor_client, client, &manager->clients)
        writes += cor_client_writes_in_flight(client);
    if (writes > 0 && cor_loop_now_ms(manager->loop) < manager->stop_deadline_ms)
        cor_timer_start(&manager->stop_poll, STOP_POLL_MS);
    else
        manager->on_stopped(manager->stop_arg);
}

void cor_manager_add_cluster(struct cor_manager *manager, struct cor_client *client,
                             const struct cor_manager_options *options)
{
    struct cor_cluster *cluster =
        cor_cluster_new(manager->loop, client, options->namespaces, update_controllers, manager);
    cor_cluster_set_name(cluster, options->cluster_name);
    cor_recorder_listen(cluster->recorder, options->event_listener);
    if (options->discovers_on_demand)
        cor_discovery_on_demand(cluster->discovery);
    cor_vec_push(&manager->clusters, cluster);
    cor_vec_push(&manager->clients, client);

    for (const struct cor_controller *const *each = options->controllers; *each; each++) {
        struct cor_controller_context context = {
            .loop = manager->loop,
            .cluster = cluster,
            .controller = *each,
            .shard = options->shard,
            .observer = options->observer,
            .may_poll = options->may_poll,
            .external_client = manager->external_client,
            .sends_external_writes = manager->external_client && !options->is_dry_run,
            .sources = {.clusters = &manager->clusters,
                        .settings = options->settings,
                        .is_offline = options->is_offline,
                        .lists_every_kind = options->lists_every_kind},
        };
        cor_vec_push(&manager->instances, cor_controller_new(&context, &manager->work));
    }
}

struct cor_manager *cor_manager_new(struct cor_loop *loop, struct cor_client *client,
                                    const struct cor_manager_options *options)
{
    struct cor_manager *manager = cor_alloc(sizeof *manager);
    *manager = (struct cor_manager){
        .loop = loop,
        .client = client,
        .slice_rounds = options->yields_often ? 1 : COR_SLICE_STEPS,
        .role = options->is_standby ? STANDBY : LEADER,
    };
    cor_timer_init(&manager->work, loop, work, manager);
    cor_timer_init(&manager->stop_poll, loop, poll_stop, manager);
    if (options->external) {
        /* The Lease that guards our writes to the cluster guards those to the outside too. */
        manager->external_client = cor_external_client_new(loop, options->external);
        cor_client_share_guard(client, manager->external_client);
        cor_vec_push(&manager->clients, manager->external_client);
    }
    cor_manager_add_cluster(manager, client, options);
    return manager;
}

void cor_manager_free(struct cor_manager *manager)
{
    if (!manager)
        return;
    cor_vec_each (struct cor_controller_instance, instance, &manager->instances)
        cor_controller_free(instance);
    cor_vec_release(&manager->instances);
    cor_vec_each (struct cor_cluster, cluster, &manager->clusters)
        cor_cluster_free(cluster);
    cor_vec_release(&manager->clusters);
    cor_vec_release(&manager->clients);
    if (manager->external_client)
        cor_client_share_guard(manager->client, NULL);
    cor_client_free(manager->external_client);
    cor_timer_stop(&manager->work);
    cor_timer_stop(&manager->stop_poll);
    free(manager);
}

void cor_manager_start(struct cor_manager *manager)
{
    manager->role = LEADER;
    update_controllers(manager);
}

void cor_manager_lead(struct cor_manager *manager)
{
    /* The last leader's final writes may not have reached our watches yet. */
    cor_vec_each (struct cor_cluster, cluster, &manager->clusters)
        cor_cluster_catch_up(cluster);
    manager->role = ELECTED;
    begin_term_if_idle(manager);
}

void cor_manager_stand_by(struct cor_manager *manager)
{
    manager->role = STANDBY;
    cor_vec_each (struct cor_client, client, &manager->clients)
        cor_client_withdraw_writes(client);

    /* Our next term waits for this one's reconciles, and a device can take minutes to answer. */
    if (manager->external_client)
        cor_client_withdraw_reads(manager->external_client);
    cor_vec_each (struct cor_cluster, cluster, &manager->clusters)
        cor_recorder_drop_all(cluster->recorder);
    update_controllers(manager);
}

void cor_manager_stop(struct cor_manager *manager, void (*on_stopped)(void *arg), void *arg)
{
    manager->on_stopped = on_stopped;
    manager->stop_arg = arg;
    manager->stop_deadline_ms = cor_loop_now_ms(manager->loop) + STOP_LIMIT_MS;
    cor_vec_each (struct cor_client, client, &manager->clients)
        cor_client_hold_writes(client);
    cor_timer_start(&manager->stop_poll, 0);
}

bool cor_manager_is_stopping(const struct cor_manager *manager)
{
    return manager->on_stopped;
}

bool cor_manager_has_settled(const struct cor_manager *manager)
{
    cor_vec_each (const struct cor_controller_instance, instance, &manager->instances) {
        if (!cor_controller_has_settled(instance))
            return false;
    }
    return true;
}

static const struct cor_controller_instance *instance_of(const struct cor_manager *manager,
                                                         const struct cor_controller *controller)
{
    cor_vec_each (const struct cor_controller_instance, instance, &manager->instances) {
        if (cor_controller_context(instance)->controller == controller)
            return instance;
    }
    return NULL;
}

struct cor_view *cor_manager_view_new(const struct cor_manager *manager,
                                      const struct cor_controller *controller)
{
    const struct cor_controller_instance *instance = instance_of(manager, controller);
    return instance ? cor_controller_view_new(instance) : NULL;
}

const struct cor_sources *cor_manager_sources(const struct cor_manager *manager,
                                              const struct cor_controller *controller)
{
    return &cor_controller_context(instance_of(manager, controller))->sources;
}

struct cor_channel *cor_manager_channel(const struct cor_manager *manager,
                                        const struct cor_controller *controller)
{
    return cor_controller_channel(instance_of(manager, controller));
}

void cor_manager_measure(const struct cor_manager *manager, struct cor_page *page)
{
    cor_vec_each (const struct cor_controller_instance, instance, &manager->instances)
        cor_controller_measure(instance, page);
    cor_caches_measure(&manager->clusters, page);
}

const struct cor_vec *cor_manager_controllers(const struct cor_manager *manager)
{
    return &manager->instances;
}

static int compare_strings(const json_t *a, const json_t *b)
{
    return strcmp(cor_as_str(a), cor_as_str(b));
}

static json_t *lines_new(const struct cor_manager *manager,
                         void (*add_lines)(const struct cor_controller_instance *, json_t *))
{
    json_t *lines = cor_array_new();
    cor_vec_each (const struct cor_controller_instance, instance, &manager->instances)
        add_lines(instance, lines);
    cor_list_sort(lines, compare_strings);
    return lines;
}

json_t *cor_manager_failures_new(const struct cor_manager *manager)
{
    return lines_new(manager, cor_controller_add_failures);
}

json_t *cor_manager_warnings_new(const struct cor_manager *manager)
{
    return lines_new(manager, cor_controller_add_warnings);
}
