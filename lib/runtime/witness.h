/* Somebody who is told all that the controllers do. What it is shown is borrowed. */
#ifndef COR_RUNTIME_WITNESS_H
#define COR_RUNTIME_WITNESS_H

#include <coracle/controller.h>

struct cor_pass_result;
struct cor_step;

struct cor_witness {
    /* A write for `key` has succeeded. */
    void (*on_write)(struct cor_witness *witness, const struct cor_controller *controller,
                     const char *key, const struct cor_step *step);

    void (*on_pass)(struct cor_witness *witness, const struct cor_controller *controller,
                    const char *key, const struct cor_pass_result *result);
};

#endif
