/* Strings that last as long as the view. */
#include "controller/checked_reads.h"
#include "controller/view.h"

#include "base/text.h"

#include <string.h>

const char *cor_view_format(const struct cor_view *view, const char *format, ...)
{
    cor_auto_buf text = {0};
    va_list args;
    va_start(args, format);
    cor_buf_vprintf(&text, format, args);
    va_end(args);
    return cor_as_str(cor_view_lend(view, cor_str_new(cor_buf_str(&text))));
}

const char *cor_view_secret_text(const struct cor_view *view, const json_t *secret, const char *key)
{
    const char *base64 = cor_get_str(secret, "data", key);
    cor_auto_buf bytes = {0};
    if (!base64 || !cor_buf_add_from_base64(&bytes, base64, strlen(base64)))
        return NULL;

    /*
     * Making a JSON string replaces bytes that are not UTF-8. A password that was changed so would
     * be refused with no hint why, so give NULL instead.
     */
    const char *text =
        cor_as_str(cor_view_lend(view, cor_strn_new(cor_buf_str(&bytes), bytes.len)));
    return cor_str_equal(text, cor_buf_str(&bytes)) ? text : NULL;
}
