#include "registry.h"

const struct cor_controller *const cor_controllers[] = {
    NULL,
};
