/* A whole operator: give it controllers, and it has Coracle's command line. */
#ifndef CORACLE_PROGRAM_H
#define CORACLE_PROGRAM_H

#include <coracle/children.h>
#include <coracle/controller.h>
#include <coracle/health.h>
#include <coracle/http.h>
#include <coracle/kinds.h>
#include <coracle/template.h>
#include <coracle/version.h>

struct cor_program {
    /*
     * A DNS label. It is the field manager and the user agent, and the default name of the Lease,
     * the roles and the ServiceAccount, so it must differ from that of any other operator.
     */
    const char *name;
    const char *version;
    const char *summary;                             /* one sentence, for the help */
    const struct cor_controller *const *controllers; /* see COR_CONTROLLERS() */

    COR_RESERVED(8);
};

#define COR_CONTROLLERS(...) ((const struct cor_controller *const[]){__VA_ARGS__, NULL})

/*
 * Carries out `run`, `plan`, `render`, `rbac`, `manifests`, `version`, `completion` or `manual`,
 * and returns the exit status. Call it once, from main(): it takes over SIGTERM, SIGINT and
 * SIGPIPE. It first checks the declarations, and returns 1 with the name of a member that is
 * missing or malformed. It also returns 1 if the library is older than these headers.
 */
int cor_main(const struct cor_program *program, int argc, char **argv);

/* The macro tells the library which headers the program was built against. */
#define cor_main(...) cor_main_for(COR_VERSION, __VA_ARGS__)
int cor_main_for(int headers_version, const struct cor_program *program, int argc, char **argv);

#endif
