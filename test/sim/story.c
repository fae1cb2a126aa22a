#include "story.h"

#include "dice.h"
#include "others.h"
#include "support/paths.h"

#include "base/text.h"
#include "json/yaml.h"

#include <coracle/object.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_FILE_BYTES = 1 << 20,
    ROUNDS = 4, /* after the one that creates the objects */
    MOST_MOVES = 4,
    LONGEST_PAUSE_MS = 400,
    LONGEST_RACING_PAUSE_MS = 1500, /* about as long as a move between clusters takes */
    RACING_ROUNDS = 3,              /* in place of ROUNDS, since each has many more writes */
};

struct teller {
    struct dice dice;
    const json_t *family;
    json_t *objects;  /* by name, as last put or edited */
    json_t *present;  /* true by name */
    json_t *unserved; /* true by kind */
    json_t *round;
    int64_t now_ms;
    bool is_wary;
};

json_t *families_new(const char *folder)
{
    glob_t found = {0};
    cor_auto_free char *pattern = cor_format("%s/*.yaml", folder);
    struct cor_error err = {.message = "there are no families"};
    bool ok = glob(pattern, 0, NULL, &found) == 0;

    json_t *families = cor_array_new();
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        cor_auto_buf text = {0};
        json_auto_t *documents = cor_buf_add_file(&text, path, MOST_FILE_BYTES, &err)
                                     ? cor_documents_new(text.data, text.len, path, &err)
                                     : NULL;
        ok = documents != NULL;
        cor_append_all(families, documents);
    }
    globfree(&found);
    if (!ok) {
        fprintf(stderr, "%s\n", err.message);
        exit(2);
    }
    return families;
}

static json_t *add_act(struct teller *teller, const char *verb, const char *name)
{
    json_t *act = cor_object_new();
    cor_set_int(act, teller->now_ms, "at");
    cor_set(act, cor_get(teller->objects, name), verb);
    cor_push(teller->round, act, "acts");
    return act;
}

static void put(struct teller *teller, const char *name)
{
    json_t *act = add_act(teller, "put", name);
    if (cor_has(teller->family, "strangers", name))
        cor_set_annotation(cor_edit(act, "put"), STRANGER, "");
    cor_set_bool(teller->present, true, name);
}

static void erase(struct teller *teller, const char *name)
{
    add_act(teller, "delete", name);
    cor_set_bool(teller->round, true, "deletes");
    cor_unset(teller->present, name);
}

static void set(struct teller *teller, const char *name, const json_t *move)
{
    const char *path = cor_get_str(move, "path");
    const json_t *value = dice_pick(&teller->dice, cor_get(move, "to"));
    const json_t *present = path_get(cor_get(teller->objects, name), path) ?: json_null();
    while (cor_has(teller->family, "races") && cor_equal(value, present))
        value = dice_pick(&teller->dice, cor_get(move, "to"));
    path_set(cor_edit(teller->objects, name), path, value);
    json_t *act = add_act(teller, "set", name);
    cor_set_str(act, path, "path");
    cor_set(act, value, "value");
}

/* A CRD takes its objects with it, and their users put them back when it returns. */
static void toggle_crd(struct teller *teller, const char *name)
{
    const char *kind = cor_kind_name(cor_get(teller->objects, name));
    bool returns = cor_has(teller->unserved, kind);
    cor_set_bool(teller->round, true, "deletes");
    cor_put(teller->unserved, returns ? NULL : cor_bool_new(true), kind);
    cor_set_bool(add_act(teller, "serve", name), returns, "value");
    cor_each_member (other, object, teller->objects) {
        if (returns && cor_has(teller->present, other) && cor_is(object, kind, "kind"))
            put(teller, other);
    }
}

static void make_move(struct teller *teller, const json_t *move)
{
    const char *name = cor_get_str(move, "set") ?: cor_get_str(move, "toggle")
                       ?: cor_get_str(move, "recreate") ?: cor_get_str(move, "crd");
    if (!cor_has(teller->objects, name)) {
        fprintf(stderr, "a move of '%s' names no object\n", cor_get_str(teller->family, "family"));
        exit(2);
    }

    if (cor_has(move, "onceEmpty") && cor_has(teller->present, name)) {
        erase(teller, name);
    } else if (cor_has(move, "crd") ||
               cor_has(teller->unserved, cor_kind_name(cor_get(teller->objects, name)))) {
        toggle_crd(teller, name);
    } else if (!cor_has(teller->present, name)) {
        put(teller, name);
    } else if (cor_has(move, "set")) {
        set(teller, name, move);
    } else {
        erase(teller, name);
        if (cor_has(move, "recreate") && (!teller->is_wary || cor_has(move, "alone")))
            put(teller, name);
    }
}

static bool has_stranger(const struct teller *teller)
{
    cor_each_member (name, object, cor_get(teller->family, "strangers")) {
        if (cor_has(teller->present, name))
            return true;
    }
    return false;
}

/*
 * Some outcomes rightly depend on what a controller saw first: an invalid spec leaves things as
 * they were, for one. A family marks such moves `alone`. From the first of them on every move is,
 * and re-creating takes two rounds.
 */
static void tell_round(struct teller *teller)
{
    const json_t *moves = cor_get(teller->family, "moves");
    const json_t *move = dice_pick(&teller->dice, moves);
    bool had_stranger = has_stranger(teller);
    teller->is_wary |= cor_has(move, "alone");
    make_move(teller, move);
    for (uint64_t more = teller->is_wary ? 0 : dice_roll(&teller->dice, MOST_MOVES); more; more--) {
        teller->now_ms += (int64_t)dice_roll(&teller->dice, LONGEST_PAUSE_MS);
        move = dice_pick(&teller->dice, moves);
        if (!cor_has(move, "alone"))
            make_move(teller, move);
    }
    if (!teller->is_wary && !had_stranger && !has_stranger(teller))
        cor_set(teller->round, cor_get(teller->family, "restores"), "restores");
}

/* Each move comes while Coracle and the agents may be anywhere in the work of the last. */
static void tell_race(struct teller *teller)
{
    teller->is_wary = false;
    make_move(teller, dice_pick(&teller->dice, cor_get(teller->family, "races")));
    for (uint64_t more = 1 + dice_roll(&teller->dice, MOST_MOVES - 1); more; more--) {
        teller->now_ms += (int64_t)dice_roll(&teller->dice, LONGEST_RACING_PAUSE_MS);
        make_move(teller, dice_pick(&teller->dice, cor_get(teller->family, "moves")));
    }
    cor_set_bool(teller->round, true, "races");
    cor_set(teller->round, cor_get(teller->family, "restores"), "restores");
}

static void begin_round(struct teller *teller, json_t *story)
{
    teller->round = cor_object_new();
    teller->now_ms = 0;
    cor_push(story, teller->round, "rounds");
}

json_t *story_new(const json_t *families, uint64_t seed)
{
    const json_t *family = cor_at(families, seed % cor_len(families));
    json_auto_t *objects = cor_copy(cor_get(family, "objects"));
    json_auto_t *present = cor_object_new();
    json_auto_t *unserved = cor_object_new();
    struct teller teller = {{seed}, family, objects, present, unserved};
    cor_set_all(objects, cor_get(family, "later"));
    cor_set_all(objects, cor_get(family, "strangers"));

    json_t *story = cor_object_new();
    cor_set(story, family, "family");
    begin_round(&teller, story);
    cor_each_member (name, object, cor_get(family, "objects"))
        put(&teller, name);
    cor_each_member (name, object, cor_get(family, "strangers")) {
        if (dice_one_in(&teller.dice, 3))
            put(&teller, name);
    }

    bool races = cor_has(family, "races");
    uint64_t rounds = races ? RACING_ROUNDS : ROUNDS;
    uint64_t orderly_rounds = races ? dice_roll(&teller.dice, rounds) : rounds;
    teller.is_wary = races;
    for (uint64_t i = 0; i < rounds; i++) {
        begin_round(&teller, story);
        if (i < orderly_rounds)
            tell_round(&teller);
        else
            tell_race(&teller);
    }
    return story;
}
