#include "command.h"
#include "subject.h"

#include <registry.h>

static const struct cor_command *const commands[] = {
    &cor_command_run,      &cor_command_plan, &cor_command_render,  &cor_command_get,
    &cor_command_describe, &cor_command_rbac, &cor_command_version, NULL,
};

static const struct cor_subject *const subjects[] = {
    &cor_subject_app_services,
    &cor_subject_tenants,
    &cor_subject_volumes,
    NULL,
};

static const struct cor_program coracle = {
    .name = "coracle",
    .version = CORACLE_VERSION,
    .summary = "Coracle is a small Kubernetes operator.",
    .commands = commands,
    .controllers = cor_controllers,
    .subjects = subjects,
};

int main(int argc, char **argv)
{
    return cor_program_main(&coracle, argc, argv);
}
