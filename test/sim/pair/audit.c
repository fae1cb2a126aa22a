#include "pair/audit.h"

#include "others.h"
#include "pair/works.h"

#include "shared/hybrid/hybrid.h"

#include <stdlib.h>

enum {
    GRACE_S = 3600
};

struct audit {
    struct servers *servers;
    struct cor_buf *verdict;
    uint64_t hub_version; /* up to which it has looked */
    uint64_t cluster_version;
    uint64_t chatter; /* changes of Events and the Lease */
    bool is_unjoined;

    /* By a work's name, a list: the "work", if it exists, and the time "from" which that counts. */
    json_t *versions;
    json_t *holders; /* by an object's UID, the names of the works that have owned it, as keys */

    /* These are sets. */
    json_t *foreign;   /* of UIDs */
    json_t *late;      /* likewise */
    json_t *adoptable; /* of the IDs of objects */
    json_t *orphaned;  /* likewise */
};

static void fail(struct audit *audit, const json_t *object, const char *what, const char *work)
{
    cor_auto_free char *id = object_id_new(object);
    if (audit->verdict->len == 0)
        cor_buf_printf(audit->verdict, "%s %s%s", id, what, work);
}

static int64_t now_s(const struct audit *audit)
{
    return cor_loop_unix_seconds(audit->servers->loop);
}

/* The hub. */

static const json_t *latest_version(const struct audit *audit, const char *name)
{
    const json_t *versions = cor_get(audit->versions, name);
    return cor_at(versions, cor_len(versions) - 1);
}

static bool ask_the_same(const json_t *a, const json_t *b)
{
    return cor_equal(cor_get(a, "spec"), cor_get(b, "spec")) &&
           cor_is_deleting(a) == cor_is_deleting(b) &&
           work_is_for_discovery(a) == work_is_for_discovery(b);
}

/* The options of `work` also apply to what an `earlier` version has left in the cluster. */
static void note_options(struct audit *audit, const json_t *work, const json_t *earlier)
{
    cor_each (manifest, work_manifests(earlier)) {
        cor_auto_free char *id = object_id_new(manifest);
        if (work_lists(work, manifest) && work_adopts(work, manifest))
            meta_add_key(audit->adoptable, id);
        if (work_orphans(work, manifest))
            meta_add_key(audit->orphaned, id);
    }
}

static void note_version(struct audit *audit, const char *name, const json_t *work, int64_t from_s)
{
    note_options(audit, work, work);
    cor_each (version, cor_get(audit->versions, name))
        note_options(audit, work, cor_get(version, "work"));
    if (ask_the_same(work, cor_get(latest_version(audit, name), "work")))
        return;
    json_t *version = cor_object_new();
    cor_put(version, json_incref((json_t *)work), "work");
    cor_set_int(version, from_s, "from");
    cor_push(audit->versions, version, name);
}

static void note_work(void *arg, const struct cor_revision *revision)
{
    note_version(arg, cor_name(revision->after ?: revision->before), revision->after, now_s(arg));
}

void audit_note_restore(struct audit *audit)
{
    const struct cor_storage *hub = audit->servers->hub_site.ledger;
    cor_each_member (name, unused, audit->versions)
        note_version(audit, name,
                     cor_storage_get(hub, &kind_manifest_work, (struct cor_key){CLUSTER, name}),
                     now_s(audit) + GRACE_S);
    audit->hub_version = cor_storage_version(hub);
}

void audit_note_caught_up(struct audit *audit)
{
    json_object_clear(audit->holders);
    cor_each_member (name, versions, audit->versions) {
        while (cor_len(versions) > 1)
            cor_remove_at(cor_edit(audit->versions, name), 0);
    }
}

/* The cluster. */

/* The position of the first version that lists the object, or 0 if none does. */
static size_t first_listing(const json_t *versions, const json_t *object)
{
    cor_each (version, versions) {
        if (work_lists(cor_get(version, "work"), object))
            return cor_index_of(version);
    }
    return 0;
}

/* For a work that is gone, the agent goes by the last `deleteOption` that it has seen. */
static bool may_be_unorphaned(const json_t *versions, const json_t *work, const json_t *object)
{
    if (work)
        return !work_orphans(work, object);
    cor_each (version, versions) {
        if (cor_has(version, "work") && !work_orphans(cor_get(version, "work"), object))
            return true;
    }
    return false;
}

/* Whether the work lets the object be deleted: by itself if it `is_owner`, or by another. */
static bool has_let_go(const struct audit *audit, const char *name, const json_t *object,
                       bool is_owner)
{
    const json_t *versions = cor_get(audit->versions, name);
    for (size_t i = first_listing(versions, object); i < cor_len(versions); i++) {
        const json_t *work = cor_get(cor_at(versions, i), "work");
        bool has_dropped = !work_lists(work, object) &&
                           cor_get_int(cor_at(versions, i), 0, "from") <= now_s(audit);
        if (is_owner ? has_dropped && may_be_unorphaned(versions, work, object)
                     : has_dropped || work_orphans(work, object))
            return true;
    }
    return false;
}

static void check_deletion(struct audit *audit, const json_t *object)
{
    json_auto_t *owners = owning_works_new(object);
    if (audit->is_unjoined)
        fail(audit, object, "is deleted, although the cluster has left its hub", "");
    if (cor_len(owners) == 0)
        fail(audit, object, "is deleted, although no work owns it", "");
    cor_each_member (name, unused, cor_get(audit->holders, cor_uid(object))) {
        if (!has_let_go(audit, name, object, cor_has(owners, name)))
            fail(audit, object, "is deleted against the will of work ", name);
    }
}

static bool differ_beyond_status(const json_t *before, const json_t *after)
{
    json_auto_t *reverted = cor_copy(after);
    if (reverted) {
        cor_set(reverted, cor_get(before, "status"), "status");
        cor_set_str(reverted, cor_resource_version(before), "metadata", "resourceVersion");
    }
    return !cor_equal(before, reverted);
}

static void check_foreign(struct audit *audit, const struct cor_revision *revision)
{
    if (!audit_is_foreign(audit, revision->before) ||
        !differ_beyond_status(revision->before, revision->after))
        return;
    cor_auto_free char *id = object_id_new(revision->before);
    if (!cor_has(audit->adoptable, id))
        fail(audit, revision->before, "is the cluster's own, and is changed or deleted", "");
    cor_unset(audit->foreign, cor_uid(revision->before));
}

/* Whether the cluster made `object`, and it has been orphaned with no trace of its adoption. */
static bool is_handed_back(const struct audit *audit, const json_t *object)
{
    json_auto_t *owners = owning_works_new(object);
    return cor_annotation(object, STRANGER) && audit_was_orphaned(audit, object) &&
           cor_len(owners) == 0 &&
           !cor_find(cor_get(object, "metadata", "managedFields"), "manager", "work-agent");
}

static void check_change(void *arg, const struct cor_revision *revision)
{
    struct audit *audit = arg;
    const json_t *object = revision->before ?: revision->after;
    if (is_agents_own(object))
        return;
    if (!cluster_lets_agent_reach(audit->servers, object))
        fail(audit, object, "is written, although the agent is confined", "");
    if (!revision->before)
        return;
    json_auto_t *owners = owning_works_new(revision->before);
    cor_set_all(audit->holders, owners, cor_uid(revision->before));
    check_foreign(audit, revision);
    if (!revision->after)
        check_deletion(audit, revision->before);
    else if (is_handed_back(audit, revision->after))
        meta_add_key(audit->foreign, cor_uid(revision->after));
}

static void check_late_change(void *arg, const struct cor_revision *revision)
{
    struct audit *audit = arg;
    if (!revision->before)
        meta_add_key(audit->late, cor_uid(revision->after));
    check_change(audit, revision);
}

/* To delete an AppliedManifestWork by hand is to orphan its objects. */
static void note_release(struct audit *audit, const json_t *applied)
{
    cor_each (object, site_objects(&audit->servers->cluster_site)) {
        cor_auto_free char *id = object_id_new(object);
        if (cor_find(cor_get(object, "metadata", "ownerReferences"), "uid", cor_uid(applied)))
            meta_add_key(audit->orphaned, id);
    }
}

static void note_change(void *arg, const struct cor_revision *revision)
{
    struct audit *audit = arg;
    if (!revision->before && cor_annotation(revision->after, STRANGER))
        meta_add_key(audit->foreign, cor_uid(revision->after));
    if (cor_is_deleting(revision->after))
        note_release(audit, revision->after);
}

/* Steps. */

static void count_chatter(void *arg, const struct cor_revision *revision)
{
    struct audit *audit = arg;
    (void)revision;
    audit->chatter++;
}

static void follow(struct audit *audit, cor_revision_fn *on_cluster_change)
{
    const struct cor_storage *hub = audit->servers->hub_site.ledger;
    if (audit->hub_version != cor_storage_version(hub)) {
        cor_storage_replay(hub, &kind_manifest_work, audit->hub_version, note_work, audit);
        cor_storage_replay(hub, &cor_kind_lease, audit->hub_version, count_chatter, audit);
        cor_storage_replay(hub, &cor_kind_event, audit->hub_version, count_chatter, audit);
        audit->hub_version = cor_storage_version(hub);
    }

    const struct cor_storage *cluster = audit->servers->cluster_site.ledger;
    if (audit->cluster_version != cor_storage_version(cluster)) {
        for (const struct cor_kind *const *kind = cluster_kinds; *kind; kind++)
            cor_storage_replay(cluster, *kind, audit->cluster_version, on_cluster_change, audit);
        cor_storage_replay(cluster, &cor_kind_event, audit->cluster_version, count_chatter, audit);
        audit->cluster_version = cor_storage_version(cluster);
    }
}

void audit_check_step(struct audit *audit)
{
    follow(audit, check_change);
}

void audit_check_late_write(struct audit *audit)
{
    follow(audit, check_late_change);
}

void audit_note_unjoin(struct audit *audit)
{
    audit->is_unjoined = true;
}

void audit_note_act(struct audit *audit)
{
    follow(audit, note_change);
}

uint64_t audit_changes(const struct audit *audit)
{
    return audit->hub_version + audit->cluster_version - audit->chatter;
}

bool audit_is_foreign(const struct audit *audit, const json_t *object)
{
    return cor_has(audit->foreign, cor_uid(object));
}

bool audit_came_late(const struct audit *audit, const json_t *object)
{
    return cor_has(audit->late, cor_uid(object));
}

bool audit_was_orphaned(const struct audit *audit, const json_t *object)
{
    cor_auto_free char *id = object_id_new(object);
    return cor_has(audit->orphaned, id);
}

struct audit *audit_new(struct servers *servers, struct cor_buf *verdict)
{
    struct audit *audit = cor_alloc(sizeof *audit);
    *audit = (struct audit){
        .servers = servers,
        .verdict = verdict,
        .cluster_version = cor_storage_version(servers->cluster_site.ledger),
        .versions = cor_object_new(),
        .holders = cor_object_new(),
        .foreign = cor_object_new(),
        .late = cor_object_new(),
        .adoptable = cor_object_new(),
        .orphaned = cor_object_new(),
    };
    cor_each (object, site_objects(&servers->cluster_site))
        meta_add_key(audit->foreign, cor_uid(object));
    return audit;
}

void audit_free(struct audit *audit)
{
    json_decref(audit->versions);
    json_decref(audit->holders);
    json_decref(audit->foreign);
    json_decref(audit->late);
    json_decref(audit->adoptable);
    json_decref(audit->orphaned);
    free(audit);
}
