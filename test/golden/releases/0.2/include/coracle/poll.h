/*
 * Numbers that no watch reports, such as a kubelet's statistics. Once a minute the leader names a
 * target for each primary object that it looks after, and fetches each target once. What it finds
 * enters the view as samples, and a sample that comes, changes or goes wakes its key.
 */
#ifndef CORACLE_POLL_H
#define CORACLE_POLL_H

#include <coracle/flag.h>
#include <coracle/view.h>

/* What one reply says. */
struct cor_samples;

/* The largest value for a key counts, and only if this is the target that was named for it. */
void cor_sample(struct cor_samples *samples, struct cor_key key, int64_t value);

/* The sample for this very object, by its UID. False if there is none, as always offline. */
bool cor_view_sample(const struct cor_view *view, const json_t *primary, int64_t *value);

struct cor_poll {
    const struct cor_flag *flag; /* the switch that turns it on: one of the controller's flags */

    /* Its permission has a role of its own, named after the controller and this. */
    const char *name;
    const char *caution; /* what else that permission allows */

    /* It GETs <kind>/<target>/<subresource>/<path>. The kind is cluster-scoped, and not watched. */
    const struct cor_kind *kind;
    const char *subresource;
    const char *path;

    /* Pure. The name of the object to ask about `primary`, owned; NULL for none. */
    char *(*target_new)(const struct cor_view *view, const json_t *primary);

    /*
     * A reply is never held whole. `read` is pure, and gets each element of `list`, its one
     * member that is a list, with only `fields`, which are written as in struct cor_watch.
     */
    const char *list;
    const char *const *fields;
    void (*read)(const json_t *element, struct cor_samples *samples);

    COR_RESERVED(4);
};

#endif
