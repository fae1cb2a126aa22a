/* What goes into a wrapper: its payload and, in a ManifestWork, all that the agent is to do. */
#ifndef CONTROLLERS_DEPLOYABLE_WORK_H
#define CONTROLLERS_DEPLOYABLE_WORK_H

#include <coracle/view.h>

/*
 * Makes `wrapper`, which is new or a copy of a stored one, deliver `payload`. `is_adopted` says
 * that the user has asked for an object that the cluster already has to be taken over.
 */
void dpl_fill_wrapper(const struct cor_view *view, json_t *wrapper, const json_t *payload,
                      bool is_adopted);

/* Has the agent only look at the payload of `work`, and never write it. */
void dpl_make_read_only(const struct cor_view *view, json_t *work);

#endif
