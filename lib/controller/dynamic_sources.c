#include "controller/dynamic_sources.h"

#include "base/log.h"

#include <stdlib.h>

enum {
    SWEEP_DELAY_MS = 30000 /* so that a kind which goes and comes again is not listed twice */
};

enum readiness {
    WAITING, /* for its first list, or to catch up */
    READY,
    FAILED,
};

struct dynamic_source {
    struct cor_source source; /* first, so that a list of these is a list of sources */
    struct cor_watch watch;
    bool is_awaited;       /* a key has been told to wait for it */
    enum cor_code outcome; /* of the last wait */
};

struct cor_dynamic_sources {
    struct cor_wakeups *wakeups;
    struct cor_cluster *cluster;
    cor_change_fn *on_change;
    void *owner;
    struct cor_vec all;
    unsigned discovery_rounds; /* when we last looked */
    struct cor_timer sweep;
};

static void set_wanted(struct dynamic_source *each, bool is_wanted)
{
    if (!cor_source_want(&each->source, is_wanted))
        return;
    cor_cluster_update_soon(each->source.cluster);
    cor_log_debug(is_wanted ? "kind in use" : "kind no longer in use", "kind",
                  each->watch.kind->name, "group", each->watch.kind->group);
}

static void find_readers(const struct cor_dynamic_sources *dynamic, const struct cor_source *source,
                         struct cor_vec *keys)
{
    cor_read_set_find(dynamic->wakeups->context->read_set, cor_kind_lookup(source), keys);
}

static void sweep(void *arg)
{
    struct cor_dynamic_sources *dynamic = arg;
    cor_vec_each (struct dynamic_source, each, &dynamic->all) {
        cor_auto_vec readers = {0};
        find_readers(dynamic, &each->source, &readers);
        if (readers.len == 0)
            set_wanted(each, false);
    }
}

struct cor_dynamic_sources *cor_dynamic_sources_new(struct cor_wakeups *wakeups,
                                                    cor_change_fn *on_change, void *owner)
{
    struct cor_dynamic_sources *dynamic = cor_alloc(sizeof *dynamic);
    *dynamic = (struct cor_dynamic_sources){
        .wakeups = wakeups,
        .cluster = wakeups->context->sources.cluster,
        .on_change = on_change,
        .owner = owner,
    };
    cor_timer_init(&dynamic->sweep, wakeups->context->loop, sweep, dynamic);
    return dynamic;
}

void cor_dynamic_sources_free(struct cor_dynamic_sources *dynamic)
{
    if (!dynamic)
        return;
    cor_vec_each (struct dynamic_source, each, &dynamic->all) {
        cor_source_release(&each->source);
        free(each);
    }
    cor_vec_release(&dynamic->all);
    cor_timer_stop(&dynamic->sweep);
    free(dynamic);
}

const struct cor_vec *cor_dynamic_sources_all(const struct cor_dynamic_sources *dynamic)
{
    static const struct cor_vec none;
    return dynamic ? &dynamic->all : &none;
}

static enum readiness readiness_of(const struct cor_source *source)
{
    const struct cor_shared_informer *informer = source->informer;
    if (cor_shared_informer_state(informer) == COR_KIND_SYNCED)
        return cor_shared_informer_is_stale(informer) ? WAITING : READY;
    bool has_failed =
        cor_shared_informer_state(informer) == COR_KIND_UNSERVED ||
        (cor_shared_informer_failure(informer) && !cor_shared_informer_is_starting(informer));
    return has_failed ? FAILED : WAITING;
}

void cor_dynamic_sources_update(struct cor_dynamic_sources *dynamic)
{
    if (!dynamic)
        return;
    cor_auto_vec keys = {0};
    if (dynamic->discovery_rounds != dynamic->cluster->discovery_rounds)
        find_readers(dynamic, NULL, &keys);
    dynamic->discovery_rounds = dynamic->cluster->discovery_rounds;

    cor_vec_each (struct dynamic_source, each, &dynamic->all) {
        enum readiness readiness = readiness_of(&each->source);
        if (readiness == WAITING)
            continue;
        struct cor_error failure = {.code = COR_OK};
        if (readiness == FAILED)
            cor_source_explain(&each->source, &failure);
        if (each->is_awaited || failure.code != each->outcome)
            find_readers(dynamic, &each->source, &keys);
        each->is_awaited = false;
        each->outcome = failure.code;
    }
    cor_wake_keys(dynamic->wakeups, &keys);
}

void cor_dynamic_sources_sweep_soon(struct cor_dynamic_sources *dynamic)
{
    if (dynamic)
        cor_timer_hasten(&dynamic->sweep, SWEEP_DELAY_MS);
}

static const struct cor_source *source_make(struct cor_dynamic_sources *dynamic,
                                            const struct cor_dynamic_kind *kind)
{
    cor_vec_each (const struct dynamic_source, each, &dynamic->all) {
        if (each->watch.kind == &kind->kind)
            return &each->source;
    }

    const struct cor_controller_context *context = dynamic->wakeups->context;
    struct dynamic_source *added = cor_alloc(sizeof *added);
    added->watch = (struct cor_watch){
        .kind = &kind->kind,
        .access = context->controller->dynamic_access,
        .wakes_on_any_write = true,
        .is_optional = true,
        .reads_managed_fields = true,
    };
    added->source = (struct cor_source){
        .watch = &added->watch,
        .cluster = dynamic->cluster,
        .informer = kind->informer,
        .position = context->sources.len + dynamic->all.len,
        .needed_fields = cor_fields_new(NULL),
        .field_manager = context->sources.field_manager,
        .is_dynamic = true,
        .owner = dynamic->owner,
    };
    added->outcome = COR_E_PENDING;
    cor_vec_push(&added->source.indexes, &cor_index_namespace);
    cor_shared_informer_listen(kind->informer, dynamic->on_change, &added->source);
    cor_vec_push(&dynamic->all, added);
    return &added->source;
}

static void fail_unserved(struct cor_kind_query query, enum cor_served served,
                          struct cor_error *err)
{
    cor_auto_free char *api = cor_api_version_new(query.group, query.version ?: "*");
    if (served == COR_SERVED_NO)
        cor_fail(err, COR_E_NOT_FOUND, "the cluster has no kind '%s' in '%s'",
                 query.kind ?: query.plural, api);
    else
        cor_fail(err, COR_E_UNAVAILABLE, "the cluster cannot say what '%s' has", api);
}

const struct cor_source *cor_dynamic_sources_find(struct cor_dynamic_sources *dynamic,
                                                  struct cor_kind_query query,
                                                  struct cor_error *err)
{
    struct cor_discovery *discovery = dynamic->cluster->discovery;
    struct cor_resource resource;
    const char *name;
    enum cor_served served = cor_discovery_query(discovery, query, &resource, &name);
    if (served == COR_SERVED_YES)
        return source_make(dynamic, cor_cluster_dynamic_kind(dynamic->cluster, name, &resource));

    /* The kind may have been installed since discovery last asked. */
    if (!cor_discovery_is_recent(discovery))
        cor_discovery_refresh(discovery);
    if (cor_discovery_is_recent(discovery) && !cor_discovery_owes_answer(discovery))
        fail_unserved(query, served, err);
    else
        cor_fail(err, COR_E_PENDING, "discovery has not answered yet");
    return NULL;
}

bool cor_dynamic_source_watch(const struct cor_source *source, struct cor_error *err)
{
    struct dynamic_source *asked = (struct dynamic_source *)source;
    bool is_new = !source->is_wanted;
    set_wanted(asked, true);

    /*
     * While nobody wanted the informer, it did not follow discovery. So if we are the first to want
     * it, a failure may be out of date, and we wait for the cluster's next update.
     */
    enum readiness readiness = readiness_of(source);
    if (readiness == READY)
        return true;
    if (readiness == FAILED && !is_new)
        return cor_source_explain(source, err);
    asked->is_awaited = true;
    return cor_fail(err, COR_E_PENDING, "%s are not listed yet", source->watch->kind->plural);
}
