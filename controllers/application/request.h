/* What an Application asks for. Each function accepts NULL, for one that is gone. */
#ifndef CONTROLLERS_APPLICATION_REQUEST_H
#define CONTROLLERS_APPLICATION_REQUEST_H

#include <coracle/view.h>

/* Whether the agents of managed clusters are to report its parts. */
bool appl_is_discovering(const json_t *app);

/* Whether it asks them to look in every namespace, and whether it also has the right to. */
bool appl_asks_for_all_namespaces(const json_t *app);
bool appl_spans_namespaces(const struct cor_view *view, const json_t *app);

/* Whether its components are for us to find. Other Applications belong to other tools. */
bool appl_is_ours(const json_t *app);

#endif
