#include "object/key_text.h"

#include <string.h>

char *cor_key_text_new(struct cor_key key)
{
    struct cor_buf text = {0};
    cor_buf_add_str(&text, key.ns);
    cor_buf_separate(&text, "/");
    cor_buf_add_str(&text, key.name);
    return cor_buf_take(&text);
}

static char *before_slash_new(const char *text)
{
    char *copy = cor_str_copy(text);
    *(strchr(copy, '/') ?: copy) = '\0';
    return copy;
}

char *cor_sibling_key_new(const char *text, const char *name)
{
    cor_auto_free char *ns = before_slash_new(text);
    return cor_key_text_new((struct cor_key){ns, name});
}

char *cor_api_group_new(const char *api_version)
{
    return before_slash_new(api_version);
}

const char *cor_api_version_in_group(const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? slash + 1 : api_version;
}
