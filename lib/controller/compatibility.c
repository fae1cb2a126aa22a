#include "controller/compatibility.h"

bool cor_version_check(int version, struct cor_error *err)
{
    int major = version / COR_VERSION_OF(1, 0, 0);
    int minor = version % COR_VERSION_OF(1, 0, 0) / COR_VERSION_OF(0, 1, 0);
    return COR_VERSION_OF(major, minor, 0) <= COR_VERSION ||
           cor_fail(err, COR_E_INVALID,
                    "this program needs libcoracle %d.%d or later, and has found " CORACLE_VERSION,
                    major, minor);
}

static bool check_words(const void *const *words, size_t count, const char *type,
                        struct cor_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (words[i])
            return cor_fail(err, COR_E_BUG,
                            "a struct %s sets a member that libcoracle " CORACLE_VERSION
                            " lacks: use a later library, or leave 'reserved' zero",
                            type);
    }
    return true;
}

#define CHECK(value, type, err)                                                                    \
    check_words((value)->reserved, COR_COUNT((value)->reserved), type, err)
#define CHECK_IF_SET(value, type, err) (!(value) || CHECK(value, type, err))

bool cor_program_check_reserved(const struct cor_program *program, struct cor_error *err)
{
    return CHECK(program, "cor_program", err);
}

static bool check_watch(const struct cor_watch *watch, struct cor_error *err)
{
    bool ok = CHECK(watch, "cor_watch", err) && CHECK(watch->kind, "cor_kind", err);
    for (const struct cor_index *const *index = watch->indexes; ok && index && *index; index++)
        ok = CHECK(*index, "cor_index", err);
    return ok || cor_wrap(err, "kind '%s'", watch->kind->name);
}

bool cor_controller_check_reserved(const struct cor_controller *controller, struct cor_error *err)
{
    bool ok = CHECK(controller, "cor_controller", err) &&
              CHECK_IF_SET(controller->finalizer, "cor_finalizer", err) &&
              CHECK_IF_SET(controller->meter, "cor_meter", err) &&
              CHECK_IF_SET(controller->webhook, "cor_webhook", err) &&
              CHECK_IF_SET(controller->poll, "cor_poll", err) &&
              check_watch(controller->primary, err);
    for (const struct cor_watch *const *watch = controller->watches; ok && watch && *watch; watch++)
        ok = check_watch(*watch, err);
    for (const struct cor_flag *const *flag = controller->flags; ok && flag && *flag; flag++)
        ok = CHECK(*flag, "cor_flag", err);
    return ok;
}
