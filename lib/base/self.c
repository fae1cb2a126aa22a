#include "base/self.h"

#include <coracle/buf.h>

#include <string.h>

#define MARK "{program}"

static const char *own_name = "coracle";
static const char *own_version = CORACLE_VERSION;

void cor_self_set(const char *name, const char *version)
{
    own_name = name;
    own_version = version;
}

const char *cor_self_name(void)
{
    return own_name;
}

const char *cor_self_version(void)
{
    return own_version;
}

char *cor_with_own_name_new(const char *text)
{
    if (!text)
        return NULL;
    struct cor_buf named = {0};
    for (const char *mark; (mark = strstr(text, MARK)); text = mark + strlen(MARK)) {
        cor_buf_add(&named, text, (size_t)(mark - text));
        cor_buf_add_str(&named, own_name);
    }
    cor_buf_add_str(&named, text);
    return cor_buf_take(&named);
}
