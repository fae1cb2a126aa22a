#include "controller/dependencies.h"

#include "cache/fields.h"
#include "object/object.h"

#include <stdlib.h>

struct cor_dependencies {
    const struct cor_shared_informer *informer;
    const struct cor_index *index;
    struct cor_workqueue *queue;
    json_t *cycles;       /* by key; the members of a cycle share one mapping of their names */
    json_t *changed_keys; /* the keys whose dependencies have changed */
};

struct cor_dependencies *cor_dependencies_new(const struct cor_source *primary,
                                              struct cor_workqueue *queue)
{
    struct cor_dependencies *dependencies = cor_alloc(sizeof *dependencies);
    *dependencies = (struct cor_dependencies){
        .informer = primary->informer,
        .index = primary->watch->depends_on,
        .queue = queue,
        .cycles = cor_object_new(),
        .changed_keys = cor_object_new(),
    };
    return dependencies;
}

void cor_dependencies_free(struct cor_dependencies *dependencies)
{
    if (!dependencies)
        return;
    json_decref(dependencies->cycles);
    json_decref(dependencies->changed_keys);
    free(dependencies);
}

static void add_name(void *names, const char *name)
{
    cor_push(names, cor_str_new(name));
}

/* The names that `entry` depends on; NULL without an entry. */
static json_t *needs_new(const struct cor_dependencies *dependencies, const struct cor_entry *entry)
{
    if (!entry)
        return NULL;
    json_t *names = cor_array_new();
    cor_auto_buf room = {0};
    cor_field_visit(dependencies->index->field, cor_entry_text(entry, &room), add_name, names);
    return names;
}

static void find_dependants(const struct cor_dependencies *dependencies, const char *key,
                            struct cor_vec *found)
{
    cor_auto_free char *text = cor_str_copy(key);
    struct cor_key parts = cor_key_split(text);
    cor_shared_informer_find(dependencies->informer, dependencies->index, parts.ns, parts.name,
                             found);
}

void cor_dependencies_note(struct cor_dependencies *dependencies, const struct cor_entry *before,
                           const struct cor_entry *after)
{
    if (!dependencies->index)
        return;
    const char *key = cor_entry_key(after ?: before);
    cor_auto_vec dependants = {0};
    find_dependants(dependencies, key, &dependants);
    cor_vec_each (const struct cor_entry, dependant, &dependants)
        cor_workqueue_add(dependencies->queue, cor_entry_key(dependant));

    /* An object that nobody depends on is in no cycle. Search only if it was in one until now. */
    if (dependants.len == 0 && !cor_has(dependencies->cycles, key))
        return;
    json_auto_t *old_needs = needs_new(dependencies, before);
    json_auto_t *new_needs = needs_new(dependencies, after);
    if (!before || !after || !cor_equal(old_needs, new_needs))
        cor_set_bool(dependencies->changed_keys, true, key);
}

void cor_dependencies_reset(struct cor_dependencies *dependencies)
{
    json_object_clear(dependencies->cycles);
    cor_auto_vec entries = {0};
    if (dependencies->index)
        cor_shared_informer_list(dependencies->informer, &entries);
    cor_vec_each (const struct cor_entry, entry, &entries)
        cor_set_bool(dependencies->changed_keys, true, cor_entry_key(entry));
}

/* Tarjan's search for strongly connected components. Its path is a list, not the call stack. */
struct search {
    struct cor_dependencies *dependencies;
    struct cor_map nodes;
    struct cor_vec open; /* reached, and not yet in a component */
};

struct node {
    const struct cor_entry *entry;
    struct node *parent;
    json_t *needs;
    size_t followed; /* how many of `needs` */
    size_t place;    /* in `open` */
    size_t lowest;   /* the first place in `open` that it is known to reach */
    bool is_open;
};

static struct node *reach(struct search *search, const struct cor_entry *entry, struct node *parent)
{
    struct node *node = cor_alloc(sizeof *node);
    *node = (struct node){
        .entry = entry,
        .parent = parent,
        .needs = needs_new(search->dependencies, entry),
        .place = search->open.len,
        .lowest = search->open.len,
        .is_open = true,
    };
    cor_map_put(&search->nodes, cor_entry_key(entry), node);
    cor_vec_push(&search->open, node);
    return node;
}

static void record_cycle(struct cor_dependencies *dependencies, struct cor_vec *members)
{
    /*
     * forget_cycle() has dropped every cycle that may have lost a member. One that is still
     * recorded can only have grown, so if it has the same size, it is the same.
     */
    if (cor_len(cor_get(dependencies->cycles, cor_entry_key(members->items[0]))) == members->len)
        return;

    json_auto_t *cycle = cor_object_new();
    cor_vec_sort(members, cor_entry_compare);
    cor_vec_each (const struct cor_entry, member, members) {
        cor_auto_free char *text = cor_str_copy(cor_entry_key(member));
        cor_set_bool(cycle, true, cor_key_split(text).name);
        cor_put(dependencies->cycles, json_incref(cycle), cor_entry_key(member));
        cor_workqueue_add(dependencies->queue, cor_entry_key(member));
    }
}

static void close_component(struct search *search, const struct node *root)
{
    cor_auto_vec members = {0};
    while (search->open.len > root->place) {
        struct node *node = cor_vec_pop(&search->open);
        node->is_open = false;
        cor_vec_push(&members, node->entry);
    }
    if (members.len > 1)
        record_cycle(search->dependencies, &members);
}

static void lower(struct node *node, const struct node *reached)
{
    if (node && reached->is_open && reached->lowest < node->lowest)
        node->lowest = reached->lowest;
}

/* Follows one dependency, or goes back. Returns the node to go on from. */
static struct node *advance(struct search *search, struct node *node)
{
    const char *name = cor_as_str(cor_at(node->needs, node->followed++));
    if (!name) {
        if (node->lowest == node->place)
            close_component(search, node);
        lower(node->parent, node);
        return node->parent;
    }

    cor_auto_free char *key = cor_sibling_key_new(cor_entry_key(node->entry), name);
    const struct node *known = cor_map_get(&search->nodes, key);
    const struct cor_entry *entry = cor_shared_informer_get(search->dependencies->informer, key);
    if (known)
        lower(node, known);
    return entry && !known ? reach(search, entry, node) : node;
}

static void search_from(struct search *search, const char *key)
{
    const struct cor_entry *entry = cor_shared_informer_get(search->dependencies->informer, key);
    if (!entry || cor_map_get(&search->nodes, key))
        return;
    for (struct node *node = reach(search, entry, NULL); node;)
        node = advance(search, node);
}

/* Drops the cycle that `key` was in. Its members may be in smaller ones, so search from each. */
static void forget_cycle(struct cor_dependencies *dependencies, const char *key, json_t *roots)
{
    json_auto_t *cycle = cor_copy(cor_get(dependencies->cycles, key));
    cor_each_member (name, unused, cycle) {
        cor_auto_free char *member = cor_sibling_key_new(key, name);
        cor_unset(dependencies->cycles, member);
        cor_set_bool(roots, true, member);
        cor_workqueue_add(dependencies->queue, member);
    }
}

void cor_dependencies_update(struct cor_dependencies *dependencies)
{
    if (cor_len(dependencies->changed_keys) == 0)
        return;
    json_auto_t *changed = dependencies->changed_keys;
    json_auto_t *roots = cor_copy(changed);
    dependencies->changed_keys = cor_object_new();
    cor_each_member (key, unused, changed)
        forget_cycle(dependencies, key, roots);

    struct search search = {.dependencies = dependencies};
    cor_each_member (key, unused, roots)
        search_from(&search, key);

    cor_map_each (struct node, node, &search.nodes) {
        json_decref(node->needs);
        free(node);
    }
    cor_map_release(&search.nodes);
    cor_vec_release(&search.open);
}

const json_t *cor_dependencies_cycle(const struct cor_dependencies *dependencies,
                                     struct cor_key key)
{
    cor_auto_free char *text = cor_key_text_new(key);
    return cor_get(dependencies->cycles, text);
}
