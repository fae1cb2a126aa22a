/* A command-line flag, declared once for parsing and for help. */
#ifndef CORACLE_FLAG_H
#define CORACLE_FLAG_H

#include <coracle/memory.h>

struct cor_flag {
    const char *name; /* with its dashes: "--image"; no built-in flag may have it or the letter */
    char letter;      /* or 0 */
    const char *help;

    /* A flag with neither of these is a switch. */
    const char *value_name;
    const char *const *choices; /* see COR_STRINGS() */

    const char *fallback; /* the value if it is not given, or NULL; "{program}" is its name */
    bool is_required;     /* a controller's is not required by `rbac`, or if it is not selected */

    /* The value if it is given without one, or NULL. With this, a value must follow a "=". */
    const char *implied;

    COR_RESERVED(3);
};

#define COR_FLAGS(...) ((const struct cor_flag *const[]){__VA_ARGS__, NULL})

#endif
