#include <coracle/names.h>

#include <string.h>

#define LOWER_ALNUM "abcdefghijklmnopqrstuvwxyz0123456789"
#define ALNUM "ABCDEFGHIJKLMNOPQRSTUVWXYZ" LOWER_ALNUM

enum {
    MAX_LABEL_LEN = 63,
    MAX_SUBDOMAIN_LEN = 253,
};

/* Whether the first `len` bytes are all from `inside`, and the outer two from `ends`. */
static bool is_word(const char *text, size_t len, const char *ends, const char *inside)
{
    return len > 0 && strspn(text, inside) >= len && strchr(ends, text[0]) &&
           strchr(ends, text[len - 1]);
}

static bool is_dns_part(const char *text, size_t len)
{
    return is_word(text, len, LOWER_ALNUM, LOWER_ALNUM "-");
}

static bool is_subdomain(const char *text, size_t len)
{
    if (len > MAX_SUBDOMAIN_LEN)
        return false;
    const char *end = text + len;
    for (const char *dot; (dot = memchr(text, '.', (size_t)(end - text))); text = dot + 1) {
        if (!is_dns_part(text, (size_t)(dot - text)))
            return false;
    }
    return is_dns_part(text, (size_t)(end - text));
}

bool cor_is_dns_label(const char *text)
{
    return text && strlen(text) <= MAX_LABEL_LEN && is_dns_part(text, strlen(text));
}

bool cor_is_dns_subdomain(const char *text)
{
    return text && is_subdomain(text, strlen(text));
}

bool cor_is_label_key(const char *text)
{
    const char *slash = text ? strchr(text, '/') : NULL;
    if (slash && !is_subdomain(text, (size_t)(slash - text)))
        return false;
    const char *name = slash ? slash + 1 : text;
    return cor_is_label_value(name) && *name;
}

bool cor_is_label_value(const char *text)
{
    if (!text)
        return false;
    size_t len = strlen(text);
    return len == 0 || (len <= MAX_LABEL_LEN && is_word(text, len, ALNUM, ALNUM "_.-"));
}
