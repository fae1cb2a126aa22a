#include "registry.h"

#include "application/application.h"
#include "appservice/appservice.h"
#include "yurtappset/yurtappset.h"

const struct cor_controller *const cor_controllers[] = {
    &cor_controller_yurtappset,
    &cor_controller_appservice,
    &cor_controller_application,
    NULL,
};
