/*
 * Bringing a live object to a rendering, and to a manifest as `kubectl apply` does. An input is a
 * mapping of `live`, `rendered` and `last`, the rendering before. Above all, doing it again must
 * change nothing, or a controller would write for ever.
 */
#include "support/fixtures.h"
#include "support/target.h"

#include "object/converge.h"

#include <coracle/object.h>

/* The server may leave out a zero value, or spell a quantity its own way. */
static bool may_be_stored_as(const char *parent, const char *key, const json_t *stored,
                             const json_t *value)
{
    if (stored)
        return cor_are_one_quantity(parent, key, stored, value);
    return json_is_false(value) || cor_as_int(value, 1) == 0 || cor_is(value, "") ||
           ((cor_as_object(value) || cor_as_array(value)) && cor_len(value) == 0);
}

/* Whether `result` has all that `rendered` sets, and nothing that it sets to null. */
static bool holds(const char *key, const json_t *result, const json_t *rendered)
{
    if (!cor_as_object(rendered) && !cor_as_array(rendered))
        return cor_equal(result, rendered);
    size_t next = 0;
    cor_each (element, rendered) {
        while (next < cor_len(result) && !holds("", cor_at(result, next), element))
            next++;
        if (next++ >= cor_len(result))
            return false;
    }
    cor_each_member (name, value, rendered) {
        const json_t *stored = cor_get(result, name);
        if (!may_be_stored_as(key, name, stored, value) && !holds(name, stored, value))
            return false;
    }
    return cor_type_of(result) == cor_type_of(rendered);
}

/* What neither rendering names is somebody else's and stays. What only the last one names goes. */
static void check_members(const json_t *result, const json_t *live, const json_t *rendered,
                          const json_t *last)
{
    cor_each_member (key, value, live) {
        const json_t *wanted = json_object_get(rendered, key);
        if (cor_as_object(wanted) && !cor_get_array(last, key))
            check_members(cor_get(result, key), value, wanted, cor_get(last, key));
        else if (!wanted && !cor_has(last, key))
            require_equal(cor_get(result, key), value, "somebody else's member has changed");
        else if (!wanted && !cor_is_among(key, COR_STRINGS("metadata", "labels", "annotations")))
            require(!cor_has(result, key), "'%s' is no longer rendered, but stays", key);
    }
}

static void check_converging(const json_t *live, const json_t *rendered, const json_t *last)
{
    json_auto_t *last_outline = cor_outline_new(last);
    json_auto_t *outline = cor_outline_new(rendered);
    json_auto_t *result = cor_converged_new(live, rendered, last_outline);
    if (!holds("", result, rendered))
        require_equal(result, rendered, "something that is rendered is missing");
    check_members(result, live, rendered, last);

    json_auto_t *again = cor_converged_new(result, rendered, outline);
    require_equal(again, result, "converging twice changes the object twice");
}

static void record_manifest(json_t *object, const json_t *manifest)
{
    cor_auto_buf text = {0};
    cor_json_write(&text, manifest);
    cor_set_annotation(object, COR_LAST_APPLIED_ANNOTATION, text.data);
}

/* The server drops the null members that a manifest may have inside lists. */
static void require_alike(const json_t *got, const json_t *want, const char *what)
{
    json_auto_t *bare_got = bare_new(got);
    json_auto_t *bare_want = bare_new(want);
    require_equal(bare_got, bare_want, what);
}

static void check_applying(const json_t *live, const json_t *manifest, const json_t *last)
{
    json_auto_t *stored = cor_copy(live);
    if (stored && last)
        record_manifest(stored, last);
    json_auto_t *result = cor_applied_new(stored, manifest);
    require_equal(cor_get(result, "metadata", "uid"), cor_get(stored, "metadata", "uid"),
                  "applying changes the UID");

    record_manifest(result, manifest);
    json_auto_t *again = cor_applied_new(result, manifest);
    record_manifest(again, manifest);
    require_alike(again, result, "applying twice changes the object twice");
}

static void check(struct cor_span input)
{
    json_auto_t *all = cor_json_parse(input.data, input.len, &(struct cor_error){0});
    json_auto_t *untouched = cor_copy(all);
    const json_t *live = cor_get_object(all, "live");
    const json_t *rendered = cor_get_object(all, "rendered");
    const json_t *last = cor_get_object(all, "last");
    if (rendered)
        check_converging(live, rendered, last);
    if (*cor_name(rendered))
        check_applying(live, rendered, last);
    require_equal(all, untouched, "an argument has changed");
}

static void add_seeds(json_t *seeds)
{
    json_auto_t *objects = fixture_objects_new("");
    cor_each (object, objects)
        cor_push(seeds, json_pack("{sOsOsO}", "live", object, "rendered", object, "last", object));

    json_auto_t *service =
        json_pack("{s[{sssi}{sssiss}]s{ss}}", "ports", "name", "web", "port", 80, "name", "dns",
                  "port", 53, "protocol", "UDP", "limits", "cpu", "0.5");
    cor_push(seeds, json_pack("{sOsOsO}", "live", service, "rendered", service, "last", service));
}

const struct target fuzz_target = {add_seeds, check, .tree_percent = 100};
