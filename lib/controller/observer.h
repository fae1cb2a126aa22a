/* Somebody who is told all that the controllers do. What it is shown is borrowed. */
#ifndef COR_CONTROLLER_OBSERVER_H
#define COR_CONTROLLER_OBSERVER_H

#include <coracle/controller.h>

struct cor_reconcile_result;
struct cor_step;

struct cor_observer {
    /* A write for `key` has succeeded. */
    void (*on_write)(struct cor_observer *observer, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step);

    void (*on_pass)(struct cor_observer *observer, const struct cor_controller *controller,
                    const char *key, const struct cor_reconcile_result *result);
};

#endif
