#include "registry.h"

#include "application/application.h"
#include "appservice/appservice.h"
#include "assembler/assembler.h"
#include "deployable/deployable.h"
#include "managedcluster/managedcluster.h"
#include "volumes/volumes.h"
#include "yurtappset/yurtappset.h"

const struct cor_controller *const builtin_controllers[] = {
    &yurtappset_controller,  &appservice_controller,
    &application_controller, &assembler_controller,
    &deployable_controller,  &managedcluster_controller,
    &volumes_controller,     NULL,
};
