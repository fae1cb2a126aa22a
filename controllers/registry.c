#include "registry.h"

#include "application/application.h"
#include "appservice/appservice.h"
#include "assembler/assembler.h"
#include "deployable/deployable.h"
#include "volumes/volumes.h"
#include "yurtappset/yurtappset.h"

const struct cor_controller *const cor_controllers[] = {
    &cor_controller_yurtappset,
    &cor_controller_appservice,
    &cor_controller_application,
    &cor_controller_assembler,
    &cor_controller_deployable,
    &cor_controller_volumes,
    NULL,
};
