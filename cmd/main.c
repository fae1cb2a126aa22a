#include "abridge.h"
#include "commands.h"
#include "join/commands.h"
#include "pods.h"

#include <registry.h>

#ifdef CORACLE_STATIC
#include <nss.h>
#endif

static const struct cor_program coracle = {
    .name = "coracle",
    .version = CORACLE_VERSION,
    .summary = "Coracle is a small Kubernetes operator.",
    .controllers = builtin_controllers,
};

static const struct cor_command *const commands[] = {
    &cor_command_run,
    &command_agent,
    &command_join,
    &command_unjoin,
    &command_plan,
    &command_render,
    &command_get,
    &command_describe,
    &command_rollout,
    &cor_command_rbac,
    &cor_command_manifests,
    &cor_command_version,
    &cor_command_completion,
    &cor_command_manual,
    NULL,
};

int main(int argc, char **argv)
{
#ifdef CORACLE_STATIC
    /* The host's nsswitch.conf may name modules, which only the host's glibc can load. */
    __nss_configure_lookup("hosts", "files dns");
#endif
    return cor_cli_main(&(struct cor_cli){&coracle, commands, summarize_pods, abridge_rollout},
                        argc, argv);
}
