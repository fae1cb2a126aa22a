#include "cache/restore_check.h"

void cor_restore_check_release(struct cor_restore_check *check)
{
    cor_entry_free(cor_take(&check->newest));
    cor_entry_free(cor_take(&check->missing));
}

static bool is_same_object(const struct cor_entry *a, const struct cor_entry *b)
{
    return a && b && cor_str_equal(cor_entry_key(a), cor_entry_key(b)) &&
           cor_str_equal(cor_entry_uid(a), cor_entry_uid(b));
}

void cor_restore_check_note(struct cor_restore_check *check, const struct cor_entry *entry,
                            bool is_deleted)
{
    if (is_deleted && is_same_object(entry, check->missing))
        cor_entry_free(cor_take(&check->missing));
    if (check->newest &&
        !cor_version_is_at_least(cor_entry_version(entry), cor_entry_version(check->newest)))
        return;
    cor_entry_free(check->newest);
    check->newest = cor_entry_ref(entry);
    check->is_deletion = is_deleted;
}

bool cor_restore_check_passes(struct cor_restore_check *check, const char *cursor,
                              const char *server_version, const struct cor_entry *found)
{
    if (!check->newest)
        return cor_version_is_at_least(server_version, cursor);

    /* The reply to one of our own writes can be ahead of the watch. */
    const char *version = cor_entry_version(check->newest);
    const char *known = cor_version_is_at_least(cursor, version) ? cursor : version;
    if (!cor_version_is_at_least(server_version, known))
        return false;

    if (!found) {
        if (!check->is_deletion && !check->missing)
            check->missing = cor_entry_ref(check->newest);
        return true;
    }

    /*
     * Up to `known` we saw every change to this object, so its state there must be the one we saw.
     */
    bool has_changed_since = !cor_version_is_at_least(known, cor_entry_version(found));
    return has_changed_since || (!check->is_deletion && is_same_object(found, check->newest) &&
                                 cor_str_equal(cor_entry_version(found), version));
}
