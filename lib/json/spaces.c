#include "json/spaces.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-"

/* Unicode's spaces beyond ASCII, and the marks without width that editors leave between words. */
static const struct odd_space {
    unsigned first;
    unsigned last;
    const char *name;
} odd_spaces[] = {
    {0x00a0, 0x00a0, "a no-break space"},       {0x1680, 0x1680, "a Unicode space"},
    {0x2000, 0x200a, "a Unicode space"},        {0x200b, 0x200b, "a zero-width space"},
    {0x200c, 0x200f, "an invisible character"}, {0x202a, 0x202e, "an invisible character"},
    {0x202f, 0x202f, "a no-break space"},       {0x205f, 0x205f, "a Unicode space"},
    {0x2060, 0x2060, "an invisible character"}, {0x3000, 0x3000, "a full-width space"},
    {0xfeff, 0xfeff, "a byte order mark"},
};

/* The character at `text` if it has two or three bytes, as all of the above do; else 0. */
static unsigned character_at(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if ((bytes[0] & 0xe0) == 0xc0 && cor_utf8_is_continuation(text[1]))
        return (bytes[0] & 0x1fU) << 6 | (bytes[1] & 0x3fU);
    if ((bytes[0] & 0xf0) == 0xe0 && cor_utf8_is_continuation(text[1]) &&
        cor_utf8_is_continuation(text[2]))
        return (bytes[0] & 0x0fU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
    return 0;
}

static const struct odd_space *odd_space_at(const char *text)
{
    unsigned character = character_at(text);
    for (size_t i = 0; character && i < COR_COUNT(odd_spaces); i++) {
        if (character >= odd_spaces[i].first && character <= odd_spaces[i].last)
            return &odd_spaces[i];
    }
    return NULL;
}

bool cor_is_odd_space(const char *text)
{
    return odd_space_at(text) != NULL;
}

/* `text` is not at its end. */
static const char *next_character(const char *text)
{
    do
        text++;
    while (cor_utf8_is_continuation(*text));
    return text;
}

/* As indentation, or after the dash of a list item or of "---". */
static const char *at_start(const char *text)
{
    text += strspn(text, "-");
    return odd_space_at(text) ? text : NULL;
}

/* Chinese text is indented with full-width spaces, and Hebrew may start with a direction mark. */
static bool leads_non_ascii_text(const char *text)
{
    while (odd_space_at(text))
        text = next_character(text);
    return !isascii(*text);
}

/* After the colon of what looks like a key, or on both sides of it. */
static const char *after_first_word(const char *text)
{
    const char *end = text + strspn(text, WORD_CHARACTERS);
    const char *colon = odd_space_at(end) ? next_character(end) : end;
    if (end == text || *colon != ':' || !odd_space_at(colon + 1))
        return NULL;
    return colon == end ? colon + 1 : end;
}

/* At the end of a key, or after a colon inside it. */
static const char *in_key(const char *key)
{
    for (const char *at = key; *at; at++) {
        if (odd_space_at(at) && ((at > key && at[-1] == ':') || !*next_character(at)))
            return at;
    }
    return NULL;
}

const char *cor_stray_space_in_scalar(const char *text, enum cor_scalar_position position)
{
    switch (position) {
    case COR_AS_KEY:
        return at_start(text) ?: in_key(text);
    case COR_BELOW_KEY:
    case COR_IN_BRACKETS:
        return leads_non_ascii_text(text) ? NULL : at_start(text) ?: after_first_word(text);
    case COR_AFTER_DASH:
        /* A field starts in lower case, and a sentence such as "Note: ..." does not. */
        return islower((unsigned char)*text) ? after_first_word(text) : NULL;
    default:
        return NULL;
    }
}

/* One that starts the line, follows punctuation or comes before a colon, outside quotes. */
const char *cor_stray_space_in_line(const char *line)
{
    bool is_between_tokens = true;
    for (const char *at = line; *at && *at != '#'; at++) {
        if (odd_space_at(at) && (is_between_tokens || *next_character(at) == ':'))
            return at;
        if (is_between_tokens && (*at == '"' || *at == '\''))
            at = strchr(at + 1, *at) ?: strchr(at, '\0') - 1;
        else if (!isblank((unsigned char)*at))
            is_between_tokens = strchr(":-,[]{}|>", *at);
    }
    return NULL;
}

bool cor_fail_for_stray_space(struct cor_error *err, const char *space)
{
    return cor_fail(err, COR_E_INVALID,
                    "found %s (U+%04X); use a plain space or none, or quote it if it is text",
                    odd_space_at(space)->name, character_at(space));
}
