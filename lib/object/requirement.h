/* The parts of a parsed selector. Only selector.c, label_index.c and tests look inside. */
#ifndef COR_OBJECT_REQUIREMENT_H
#define COR_OBJECT_REQUIREMENT_H

#include "base/vec.h"

#include <coracle/selector.h>

enum relation {
    EQUALS,
    DIFFERS,
    IN,
    NOT_IN,
    GREATER,
    LESS,
    EXISTS,
    ABSENT,
};

struct requirement {
    char *key;
    enum relation relation;
    json_t *values; /* an array of strings */
};

struct cor_selector {
    bool matches_nothing;
    struct cor_vec requirements;
};

#endif
