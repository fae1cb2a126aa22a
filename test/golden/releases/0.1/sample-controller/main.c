#include "site.h"

int main(int argc, char **argv)
{
    const struct cor_program program = {
        .name = "sites",
        .version = "1.0.0",
        .summary = "Serves the page that each Site holds.",
        .controllers = COR_CONTROLLERS(&site_controller),
    };
    return cor_main(&program, argc, argv);
}
