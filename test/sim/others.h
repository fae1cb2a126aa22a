/* Everyone in a cluster but Coracle: users, the garbage collector and the workload controllers. */
#ifndef SIM_OTHERS_H
#define SIM_OTHERS_H

#include "fake/apiserver.h"

#include <coracle/controller.h>

/* Marks an object that nobody, Coracle least of all, has any business changing. */
#define STRANGER "test.coracle.dev/stranger"

/* All controllers, with their settings applied. */
extern const struct cor_controller *const *controller_set;

/* A custom resource that no controller knows. */
extern const struct cor_kind kind_widget;

/* The kinds of a cluster that has the real agent. Ends in NULL. */
extern const struct cor_kind *const cluster_kinds[];

/* The kind of `object`. Some controller must declare it, or it must be among those. */
const struct cor_kind *kind_of(const json_t *object);

/* What is stored under the name of `object`, or NULL. */
const json_t *stored_as(struct cor_fake_server *server, const json_t *object);

/* Gives new Deployables and assemblers the status that their CRDs have as a default. */
void default_statuses(struct cor_fake_server *server);

/* Plays a rival, whose change alters the resource version and nothing that a controller sees. */
void touch(struct cor_storage *storage, const json_t *stored);

/* Deletes as a user does: finalizers are waited for. */
void delete_politely(struct cor_fake_server *server, const json_t *stored);

/* Carries out one act of story.h. False if it has to wait, for a name to come free. */
bool perform(struct cor_fake_server *server, const json_t *act);

/* Deletes each object whose owners are all gone. If only some are, it drops those references. */
void collect_garbage(struct cor_fake_server *server);

/*
 * Collects garbage and has every workload rolled out, `with_pods` one ready pod for each. Those of
 * Deployables are left to nodes.h.
 */
void do_chores(struct cor_fake_server *server, bool with_pods);

#endif
