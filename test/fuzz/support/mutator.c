#include "support/mutator.h"

#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

enum {
    TEXT_ROOM = 300
};

/*
 * A value's topic is the key that it stands under. That of a list's element is the list's, and
 * "[]".
 */
struct mutator {
    json_t *values; /* by topic: a list of the distinct values seen */
    json_t *keys;   /* by topic: a list of the distinct keys seen inside those */
    json_t *oddities;
    mutate_bytes_fn *mutate_bytes;
};

static const char oddities[] =
    "[null, true, false, {}, [], [null], [{}], [[]], {\"\": null}, 0.5, 1e300,"
    " 0, 1, -1, 2, 3, 100, 65535, 65536, 2147483647, 2147483648, -2147483648,"
    " 9223372036854775807, -9223372036854775808,"
    " \"\", \" \", \"0\", \"-1\", \"true\", \"100%\", \"1e3\", \"A\", \"*\", \"a/b\", \"a.b\", "
    "\"a,b\","
    " \"..\", \"a\\nb\", \"a\\u0000b\", \"\\u00e9\", \"%s\", \"{}\", \"9999-12-31T23:59:59Z\","
    " \"1970-01-01T00:00:00Z\", \"9223372036854775807\","
    " \"a23456789012345678901234567890123456789012345678901234567890123\"]";

/* Whether `text` is new to `topic`. */
static bool note(json_t *seen, const char *topic, const char *text)
{
    bool is_new = !cor_has(seen, topic, text);
    cor_set_bool(seen, true, topic, text);
    return is_new;
}

static void learn(struct mutator *mutator, json_t *seen, const char *topic, const json_t *json)
{
    if (!note(seen, topic, cor_json_sha256(json).hex))
        return;
    cor_list_add(cor_edit_array(mutator->values, topic), json);

    cor_auto_free char *element_topic = cor_format("%s[]", topic);
    cor_each (item, json)
        learn(mutator, seen, element_topic, item);
    cor_each_member (key, value, json) {
        if (note(seen, topic, key))
            cor_push(mutator->keys, cor_str_new(key), topic);
        learn(mutator, seen, key, value);
    }
}

struct mutator *mutator_new(const json_t *examples, mutate_bytes_fn *mutate_bytes)
{
    struct mutator *mutator = cor_alloc(sizeof *mutator);
    *mutator = (struct mutator){cor_object_new(), cor_object_new(),
                                json_loads(oddities, JSON_ALLOW_NUL, NULL), mutate_bytes};
    json_auto_t *seen = cor_object_new();
    cor_each (example, examples)
        learn(mutator, seen, "", example);
    return mutator;
}

void mutator_free(struct mutator *mutator)
{
    if (!mutator)
        return;
    json_decref(mutator->values);
    json_decref(mutator->keys);
    json_decref(mutator->oddities);
    free(mutator);
}

/* A value in the tree, and where it hangs. */
struct place {
    json_t *parent; /* NULL for the root */
    const char *key;
    size_t index;
    json_t *value;
    char topic[64];
};

static void snapshot(struct cor_vec *places, struct place here)
{
    struct place *place = cor_alloc(sizeof *place);
    *place = here;
    cor_vec_push(places, place);

    cor_each_edit (item, here.value) {
        struct place inner = {here.value, NULL, cor_index_of(item), item};
        snprintf(inner.topic, sizeof inner.topic, "%.60s[]", here.topic);
        snapshot(places, inner);
    }
    cor_each_member (key, value, here.value) {
        struct place inner = {here.value, key, 0, (json_t *)value};
        snprintf(inner.topic, sizeof inner.topic, "%s", key);
        snapshot(places, inner);
    }
}

struct edit {
    const struct mutator *mutator;
    const struct cor_vec *places;
    const struct place *place;
    struct dice *dice;
};

/* Each of these returns false if it does not apply to the place. */

/* Consumes `owned`, which may be NULL. */
static bool replace(const struct place *place, json_t *owned)
{
    json_auto_t *value = owned;
    if (!value || !place->parent)
        return false;
    if (place->key)
        json_object_set(place->parent, place->key, value);
    else
        json_array_set(place->parent, place->index, value);
    return true;
}

static bool drop(const struct edit *edit)
{
    const struct place *place = edit->place;
    if (place->key)
        cor_unset(place->parent, place->key);
    else
        cor_remove_at(place->parent, place->index);
    return place->parent;
}

static json_t *example_new(const struct edit *edit, const char *topic)
{
    return cor_copy(draw(edit->dice, cor_get(edit->mutator->values, topic)));
}

static bool take_example(const struct edit *edit)
{
    return replace(edit->place, example_new(edit, edit->place->topic));
}

static bool take_oddity(const struct edit *edit)
{
    return replace(edit->place, cor_copy(draw(edit->dice, edit->mutator->oddities)));
}

static bool take_oddity_of_same_type(const struct edit *edit)
{
    const json_t *oddity = draw(edit->dice, edit->mutator->oddities);
    for (int i = 0; i < 20 && cor_type_of(oddity) != cor_type_of(edit->place->value); i++)
        oddity = draw(edit->dice, edit->mutator->oddities);
    return replace(edit->place, cor_copy(oddity));
}

/* This is how objects come to name each other, or to collide. */
static bool take_from_elsewhere(const struct edit *edit)
{
    const struct place *place = edit->place;
    bool needs_topic = roll(edit->dice, 4) > 0;
    size_t start = roll(edit->dice, edit->places->len);
    for (size_t i = 0; i < edit->places->len; i++) {
        const struct place *other = edit->places->items[(start + i) % edit->places->len];
        if (other != place && cor_type_of(other->value) == cor_type_of(place->value) &&
            (!needs_topic || strcmp(other->topic, place->topic) == 0))
            return replace(place, cor_copy(other->value));
    }
    return false;
}

static bool add_member(const struct edit *edit)
{
    const struct place *place = edit->place;
    const char *key = cor_as_str(draw(edit->dice, cor_get(edit->mutator->keys, place->topic)));
    if (!cor_as_object(place->value) || !key)
        return false;
    cor_put(place->value, example_new(edit, key), key);
    return true;
}

static bool add_element(const struct edit *edit)
{
    json_t *list = edit->place->value;
    cor_auto_free char *topic = cor_format("%s[]", edit->place->topic);
    json_auto_t *element =
        roll(edit->dice, 2) ? example_new(edit, topic) : cor_copy(draw(edit->dice, list));
    return json_array_insert(list, roll(edit->dice, cor_len(list) + 1), element) == 0;
}

static json_t *garbled_new(const struct edit *edit, const char *text)
{
    uint8_t bytes[TEXT_ROOM];
    size_t len = strnlen(text, sizeof bytes);
    memcpy(bytes, text, len);
    len = edit->mutator->mutate_bytes(bytes, len, sizeof bytes);
    return cor_strn_new((const char *)bytes, len);
}

static bool garble_value(const struct edit *edit)
{
    const json_t *value = edit->place->value;
    if (cor_as_str(value))
        return replace(edit->place, garbled_new(edit, cor_as_str(value)));
    uint64_t neighbour = (uint64_t)cor_as_int(value, 0) + roll(edit->dice, 5) - 2;
    return json_is_integer(value) && replace(edit->place, cor_int_new((int64_t)neighbour));
}

static bool copy_under_garbled_key(const struct edit *edit)
{
    const struct place *place = edit->place;
    json_auto_t *key = place->key ? garbled_new(edit, place->key) : NULL;
    if (cor_as_str(key))
        cor_set(place->parent, place->value, cor_as_str(key));
    return cor_as_str(key);
}

void mutate_tree(const struct mutator *mutator, json_t *tree, struct dice *dice)
{
    /* What is listed twice is tried twice as often. */
    static bool (*const edits[])(const struct edit *) = {
        drop,        drop,         take_example,        take_example,
        take_oddity, garble_value, take_from_elsewhere, take_oddity_of_same_type,
        add_member,  add_member,   add_member,          copy_under_garbled_key,
        add_element, add_element,  add_element,
    };
    cor_auto_vec places = {0};
    snapshot(&places, (struct place){.value = tree});
    for (int tries = 0; tries < 100; tries++) {
        struct edit edit = {mutator, &places, places.items[roll(dice, places.len)], dice};
        if (edits[roll(dice, COR_COUNT(edits))](&edit))
            break;
    }
    cor_vec_each (struct place, place, &places)
        free(place);
}
