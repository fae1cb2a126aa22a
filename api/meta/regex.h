/*
 * Regular expressions as constant tables, which codegen/compile_regex.c makes.
 *
 * Each is a position automaton: it has one state for each character, class or anchor in the
 * pattern, and a set of states is the bits of one word. Matching allocates nothing, and its time
 * is linear in the text.
 */
#ifndef API_META_REGEX_H
#define API_META_REGEX_H

#include <coracle/memory.h>

/* What an automaton reads: the start of the text, each character, and the end. */
enum regex_symbol {
    REGEX_NOT_ASCII = 128, /* lower numbers are ASCII characters */
    REGEX_START,
    REGEX_END,
};

enum {
    REGEX_MAX_STATES = 64
};

struct regex_state {
    uint64_t symbols[3]; /* one bit for each symbol that leads to this state */
    uint64_t next;       /* the states that may follow it */
};

struct regex {
    const struct regex_state *states;
    uint64_t first; /* the states with which a match may start */
    uint64_t last;  /* and end */
};

static inline bool regex_state_takes(const struct regex_state *state, unsigned symbol)
{
    return state->symbols[symbol / 64] >> symbol % 64 & 1;
}

/* Whether any part of the UTF-8 `text` matches. */
bool regex_search(const struct regex *regex, const char *text, size_t len);

/* The length of the run at the start of `text` that a pattern of the form [class]+ matches. */
size_t regex_span(const struct regex *regex, const char *text, size_t len);

#endif
