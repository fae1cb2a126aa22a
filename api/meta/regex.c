#include "meta/regex.h"

#include "meta/values.h"

static unsigned symbol_of(char byte)
{
    return (unsigned char)byte < REGEX_NOT_ASCII ? (unsigned char)byte : REGEX_NOT_ASCII;
}

/* The states after reading `symbol` in the `active` ones. A new match may start at any symbol. */
static uint64_t step(const struct regex *regex, uint64_t active, unsigned symbol)
{
    uint64_t candidates = regex->first;
    for (; active; active &= active - 1)
        candidates |= regex->states[__builtin_ctzll(active)].next;

    uint64_t reached = 0;
    for (; candidates; candidates &= candidates - 1) {
        int state = __builtin_ctzll(candidates);
        if (regex_state_takes(&regex->states[state], symbol))
            reached |= UINT64_C(1) << state;
    }
    return reached;
}

bool regex_search(const struct regex *regex, const char *text, size_t len)
{
    uint64_t active = step(regex, 0, REGEX_START);
    for (size_t i = 0; i < len && !(active & regex->last); i++) {
        if (!meta_continues_character(text[i]))
            active = step(regex, active, symbol_of(text[i]));
    }
    return (active | step(regex, active, REGEX_END)) & regex->last;
}

size_t regex_span(const struct regex *regex, const char *text, size_t len)
{
    size_t span = 0;
    while (span < len && regex_state_takes(regex->states, symbol_of(text[span])))
        span++;
    return span;
}
