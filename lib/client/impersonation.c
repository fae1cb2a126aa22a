#include "client/impersonation.h"

#include "base/text.h"

#include <string.h>

static bool add_header(json_t *headers, const char *name, const json_t *value, const char *field,
                       struct cor_error *err)
{
    /* libcurl leaves a blank header out, which would leave us with our own rights. */
    const char *text = cor_as_str(value);
    if (!text || !text[strspn(text, " ")])
        return cor_fail(err, COR_E_INVALID, "'%s' holds a blank value, or one that is no string",
                        field);
    if (cor_has_control(text, strlen(text)))
        return cor_fail(err, COR_E_INVALID, "'%s' holds a line break or another control character",
                        field);

    cor_auto_free char *line = cor_format("Impersonate-%s: %s", name, text);
    cor_push(headers, cor_str_new(line));
    return true;
}

static bool add_one(json_t *headers, const char *name, const struct cor_stanza *user,
                    const char *field, struct cor_error *err)
{
    return !cor_stanza_str(user, field) ||
           add_header(headers, name, cor_get(user->fields, field), field, err);
}

static bool add_each(json_t *headers, const char *name, const json_t *values, const char *field,
                     struct cor_error *err)
{
    if (cor_get(values) && !cor_as_array(values))
        return cor_fail(err, COR_E_INVALID, "'%s' must hold lists of strings", field);
    cor_each (value, values) {
        if (!add_header(headers, name, value, field, err))
            return false;
    }
    return true;
}

static bool add_extras(json_t *headers, const json_t *extras, struct cor_error *err)
{
    cor_each_member (key, values, extras) {
        cor_auto_buf name = {0};
        cor_buf_add_str(&name, "Extra-");
        cor_buf_add_percent_encoded(&name, key);
        if (!add_each(headers, name.data, values, "as-user-extra", err))
            return false;
    }
    return true;
}

bool cor_impersonation_add(json_t *headers, const struct cor_stanza *user, struct cor_error *err)
{
    const json_t *groups = cor_get(user->fields, "as-groups");
    const json_t *extras = cor_get(user->fields, "as-user-extra");
    bool has_details = cor_stanza_str(user, "as-uid") || cor_len(groups) + cor_len(extras) > 0;
    if (has_details && !cor_stanza_str(user, "as"))
        return cor_fail(err, COR_E_INVALID, "'as-uid', 'as-groups' and 'as-user-extra' need 'as'");

    return add_one(headers, "User", user, "as", err) &&
           add_one(headers, "Uid", user, "as-uid", err) &&
           add_each(headers, "Group", groups, "as-groups", err) && add_extras(headers, extras, err);
}
