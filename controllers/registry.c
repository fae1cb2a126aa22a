#include "registry.h"

#include "yurtappset/yurtappset.h"

const struct cor_controller *const cor_controllers[] = {
    &cor_controller_yurtappset,
    NULL,
};
