/* Glushkov's construction, done while parsing by recursive descent. */
#include "compile_regex.h"

#include "meta/regex.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

struct parser {
    const char *at;
    struct regex_state states[REGEX_MAX_STATES];
    size_t count;
    struct cor_error *err;
};

/* A part of a pattern: the states with which its matches can start and end, as sets of bits. */
struct part {
    uint64_t first;
    uint64_t last;
    bool may_be_empty;
};

static bool parse_alternatives(struct parser *parser, struct part *part);

static bool accept(struct parser *parser, char c)
{
    bool is_there = *parser->at == c;
    parser->at += is_there;
    return is_there;
}

static bool fail_here(const struct parser *parser)
{
    if (!*parser->at)
        return cor_fail(parser->err, COR_E_INVALID, "it ends too soon");
    return cor_fail(parser->err, COR_E_INVALID, "cannot compile what starts at '%s'", parser->at);
}

/* One state: a character, a class or an anchor. */

static void add_symbols(struct regex_state *state, unsigned low, unsigned high)
{
    for (unsigned symbol = low; symbol <= high; symbol++)
        state->symbols[symbol / 64] |= UINT64_C(1) << symbol % 64;
}

/* The result takes every other character, and neither end of the text. */
static void invert(struct regex_state *state)
{
    state->symbols[0] = ~state->symbols[0];
    state->symbols[1] = ~state->symbols[1];
    add_symbols(state, REGEX_NOT_ASCII, REGEX_NOT_ASCII);
}

/* Those in `special` need a backslash. */
static bool parse_character(struct parser *parser, const char *special, unsigned *symbol)
{
    bool is_escaped = *parser->at == '\\';
    unsigned char c = (unsigned char)parser->at[is_escaped];
    if (is_escaped ? !ispunct(c) : !isascii(c) || strchr(special, c))
        return fail_here(parser);
    parser->at += 1 + is_escaped;
    *symbol = c;
    return true;
}

static bool parse_class(struct parser *parser, struct regex_state *state)
{
    bool is_inverted = accept(parser, '^');
    do {
        unsigned low = 0;
        if (!parse_character(parser, "[]", &low))
            return false;
        unsigned high = low;
        bool is_range = parser->at[0] == '-' && parser->at[1] != ']' && accept(parser, '-');
        if (is_range && !parse_character(parser, "[]", &high))
            return false;
        add_symbols(state, low, high);
    } while (!accept(parser, ']'));
    if (is_inverted)
        invert(state);
    return true;
}

static bool parse_state(struct parser *parser, struct regex_state *state)
{
    if (accept(parser, '['))
        return parse_class(parser, state);
    if (accept(parser, '.')) {
        add_symbols(state, '\n', '\n');
        invert(state);
        return true;
    }
    unsigned symbol = accept(parser, '^') ? REGEX_START : accept(parser, '$') ? REGEX_END : 0;
    if (!symbol && !parse_character(parser, "?*+{", &symbol))
        return false;
    add_symbols(state, symbol, symbol);
    return true;
}

/* Putting states together. */

static void link_states(struct parser *parser, uint64_t from, uint64_t to)
{
    for (; from; from &= from - 1)
        parser->states[__builtin_ctzll(from)].next |= to;
}

static bool parse_atom(struct parser *parser, struct part *part)
{
    if (accept(parser, '('))
        return parse_alternatives(parser, part) && (accept(parser, ')') || fail_here(parser));
    if (parser->count == REGEX_MAX_STATES)
        return cor_fail(parser->err, COR_E_INVALID, "it has more than %d characters and classes",
                        REGEX_MAX_STATES);
    uint64_t state = UINT64_C(1) << parser->count;
    *part = (struct part){.first = state, .last = state};
    return parse_state(parser, &parser->states[parser->count++]);
}

static bool parse_repetition(struct parser *parser, struct part *part)
{
    if (!parse_atom(parser, part))
        return false;
    bool is_star = accept(parser, '*');
    if (is_star || accept(parser, '+'))
        link_states(parser, part->last, part->first);
    else
        part->may_be_empty |= accept(parser, '?');
    part->may_be_empty |= is_star;
    return true;
}

static bool parse_sequence(struct parser *parser, struct part *part)
{
    *part = (struct part){.may_be_empty = true};
    while (!strchr("|)", *parser->at)) {
        struct part next = {0};
        if (!parse_repetition(parser, &next))
            return false;
        link_states(parser, part->last, next.first);
        part->first |= part->may_be_empty ? next.first : 0;
        part->last = next.last | (next.may_be_empty ? part->last : 0);
        part->may_be_empty &= next.may_be_empty;
    }
    return true;
}

static bool parse_alternatives(struct parser *parser, struct part *part)
{
    *part = (struct part){0};
    do {
        struct part next;
        if (!parse_sequence(parser, &next))
            return false;
        part->first |= next.first;
        part->last |= next.last;
        part->may_be_empty |= next.may_be_empty;
    } while (accept(parser, '|'));
    return true;
}

/* The whole pattern. */

static uint64_t states_that_take(const struct parser *parser, unsigned symbol)
{
    uint64_t states = 0;
    for (size_t i = 0; i < parser->count; i++)
        states |= (uint64_t)regex_state_takes(&parser->states[i], symbol) << i;
    return states;
}

/* An automaton reads each end of the text once, so "^^" would never match. */
static bool check_anchors(const struct parser *parser)
{
    uint64_t starts = states_that_take(parser, REGEX_START);
    uint64_t ends = states_that_take(parser, REGEX_END);
    for (size_t i = 0; i < parser->count; i++) {
        uint64_t forbidden = ends >> i & 1 ? starts | ends : starts >> i & 1 ? starts : 0;
        if (parser->states[i].next & forbidden)
            return cor_fail(parser->err, COR_E_INVALID, "it repeats an anchor");
    }
    return true;
}

static bool parse(struct parser *parser, struct part *whole)
{
    if (!parse_alternatives(parser, whole) || !check_anchors(parser))
        return false;
    if (*parser->at)
        return fail_here(parser);
    return !whole->may_be_empty || cor_fail(parser->err, COR_E_INVALID, "it matches any text");
}

static const char *define(struct source *source, const struct parser *parser, struct part whole)
{
    cor_auto_buf states = {0};
    for (const struct regex_state *each = parser->states; each < parser->states + parser->count;
         each++)
        cor_buf_printf(&states, "{{%#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 "}, %#" PRIx64 "}, ",
                       each->symbols[0], each->symbols[1], each->symbols[2], each->next);
    cor_auto_free char *regex = cor_format(
        "{%s, %#" PRIx64 ", %#" PRIx64 "}",
        source_define(source, "struct regex_state", cor_buf_str(&states)), whole.first, whole.last);
    return source_define(source, "struct regex", regex);
}

static const char *compile(struct source *source, const char *pattern, bool must_be_run,
                           struct cor_error *err)
{
    struct parser parser = {.at = pattern, .err = err};
    struct part whole;
    bool ok = parse(&parser, &whole);
    if (ok && must_be_run && (parser.count != 1 || !parser.states[0].next))
        ok = cor_fail(err, COR_E_INVALID, "it must have the form [class]+");
    if (ok)
        return define(source, &parser, whole);
    cor_wrap(err, "pattern '%s'", pattern);
    return NULL;
}

const char *compile_regex(struct source *source, const char *pattern, struct cor_error *err)
{
    return compile(source, pattern, false, err);
}

const char *compile_run_regex(struct source *source, const char *pattern, struct cor_error *err)
{
    return compile(source, pattern, true, err);
}
