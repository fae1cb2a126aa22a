#include "replicator.h"

int main(int argc, char **argv)
{
    const struct cor_program program = {
        .name = "replicator",
        .version = "1.0.0",
        .summary = "Copies Secrets to other namespaces.",
        .controllers = COR_CONTROLLERS(&replicator_controller),
    };
    return cor_main(&program, argc, argv);
}
