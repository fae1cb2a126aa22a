/* The built-in controllers on the shared library. It links only if they use nothing private. */
#include <coracle/program.h>
#include <registry.h>

int main(int argc, char **argv)
{
    const struct cor_program program = {"coracle", "0", "A test.",
                                        .controllers = builtin_controllers};
    return cor_main(&program, argc, argv);
}
