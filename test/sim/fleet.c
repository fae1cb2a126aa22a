#include "fleet.h"

#include "agent.h"
#include "conditions.h"
#include "nodes.h"

#include "base/log.h"

#include "hybrid/kinds.h"
#include "meta/values.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_CLUSTERS = 4,
    LONGEST_TURN_MS = 200,
    LONGEST_OUTAGE_MS = 3000,
};

struct cluster {
    struct site site;
    struct agent agent;
    uint64_t outage_end_ms;
};

struct fleet {
    struct cor_loop *loop;
    struct faults *faults;
    struct cor_timer turn;
    struct site hub;
    struct cluster clusters[MOST_CLUSTERS];
    size_t cluster_count;
};

/* What the hub makes of a cluster's heartbeats. Returns whether it has yet to notice a change. */
static bool keep_availability(struct fleet *fleet, const struct site *site, bool is_available)
{
    const json_t *stored = site_registration(site);
    const char *type =
        cor_is_kind(stored, &kind_managed_cluster) ? "ManagedClusterConditionAvailable" : "OK";
    const char *status = is_available ? "True" : "Unknown";
    if (!stored || meta_condition_is(stored, type, status))
        return false;
    if (fault_strikes(fleet->faults, FAULT_LATE_AGENT))
        return true;

    cor_log_info(is_available ? "is available" : "is unavailable", "site", site->name);
    json_t *marked = cor_copy(stored);
    condition_set(cor_edit_object(marked, "status"), type, status, "Heartbeat");
    cor_storage_put(site->hub, marked);
    return false;
}

static bool run_cluster(struct fleet *fleet, struct cluster *cluster, const json_t *wrappers)
{
    uint64_t now_ms = cor_loop_now_ms(fleet->loop);
    if (now_ms >= cluster->outage_end_ms && fault_strikes(fleet->faults, FAULT_OUTAGE))
        cluster->outage_end_ms = now_ms + dice_roll(&fleet->faults->dice, LONGEST_OUTAGE_MS);
    bool has_outage = now_ms < cluster->outage_end_ms;
    bool is_offline = has_outage || cluster->site.trouble == OFFLINE;

    bool is_busy = keep_availability(fleet, &cluster->site, !is_offline) || has_outage;
    is_busy |= nodes_take_turn(&cluster->site, fleet->faults);
    if (!is_offline && cluster->site.trouble != SILENT)
        is_busy |= agent_take_turn(&cluster->agent, wrappers);
    return is_busy;
}

static void take_turn(void *arg)
{
    struct fleet *fleet = arg;
    json_auto_t *wrappers = cor_storage_list_new(fleet->hub.ledger, &kind_manifest_work);
    json_auto_t *older = cor_storage_list_new(fleet->hub.ledger, &kind_ocm_deployable);
    meta_list_add_all(wrappers, older);

    bool is_busy = nodes_take_turn(&fleet->hub, fleet->faults);
    for (size_t i = 0; i < fleet->cluster_count; i++)
        is_busy |= run_cluster(fleet, &fleet->clusters[i], wrappers);
    if (is_busy)
        fleet_wake(fleet);
}

void fleet_wake(struct fleet *fleet)
{
    for (size_t i = 0; i < fleet->cluster_count; i++)
        site_read_trouble(&fleet->clusters[i].site);
    if (!fleet_is_busy(fleet))
        cor_timer_start(&fleet->turn, 1 + dice_roll(&fleet->faults->dice, LONGEST_TURN_MS));
}

bool fleet_is_busy(const struct fleet *fleet)
{
    return cor_timer_is_running(&fleet->turn);
}

uint64_t fleet_version(const struct fleet *fleet)
{
    uint64_t version = 0;
    for (size_t i = 0; i < fleet->cluster_count; i++)
        version += cor_storage_version(fleet->clusters[i].site.ledger);
    return version;
}

struct site *fleet_site_at(struct fleet *fleet, size_t index)
{
    if (index > fleet->cluster_count)
        return NULL;
    return index == 0 ? &fleet->hub : &fleet->clusters[index - 1].site;
}

struct site *fleet_site(struct fleet *fleet, const char *name)
{
    struct site *site;
    for (size_t i = 0; (site = fleet_site_at(fleet, i)); i++) {
        if (cor_str_equal(site->name, name))
            break;
    }
    return site;
}

void fleet_add_essence(struct fleet *fleet, json_t *essence)
{
    for (size_t i = 0; i < fleet->cluster_count; i++) {
        struct site *site = &fleet->clusters[i].site;
        cor_each (object, site_objects(site)) {
            if (!*cor_namespace(object))
                continue;
            cor_auto_free char *id =
                cor_format("%s %s/%s in %s", cor_kind_name(object), cor_namespace(object),
                           cor_name(object), site->name);
            cor_set(essence, cor_get(object, "spec"), id, "spec");
            cor_set(essence, cor_get(object, "data"), id, "data");
            cor_set_bool(essence, is_healthy(site, object), id, "isHealthy");
        }
    }
}

static void add_clusters(struct fleet *fleet, const json_t *objects)
{
    cor_each_member (name, object, objects) {
        if (!cor_is_kind(object, &kind_managed_cluster) &&
            !cor_is_kind(object, &kind_registry_cluster))
            continue;
        assert(fleet->cluster_count < MOST_CLUSTERS);
        struct cluster *cluster = &fleet->clusters[fleet->cluster_count++];
        site_init_cluster(&cluster->site, fleet->hub.ledger, fleet->loop, object);
        agent_init(&cluster->agent, &cluster->site, fleet->faults);
    }
}

struct fleet *fleet_new(const json_t *family, struct cor_loop *loop, struct cor_storage *hub,
                        struct faults *faults)
{
    struct fleet *fleet = cor_alloc(sizeof *fleet);
    *fleet = (struct fleet){.loop = loop, .faults = faults};
    cor_timer_init(&fleet->turn, loop, take_turn, fleet);
    site_init_hub(&fleet->hub, hub);
    add_clusters(fleet, cor_get(family, "objects"));
    add_clusters(fleet, cor_get(family, "later"));
    return fleet;
}

void fleet_free(struct fleet *fleet)
{
    cor_timer_stop(&fleet->turn);
    for (size_t i = 0; i < fleet->cluster_count; i++) {
        agent_release(&fleet->clusters[i].agent);
        site_release(&fleet->clusters[i].site);
    }
    site_release(&fleet->hub);
    free(fleet);
}
