#include "cache/mutation_cache.h"
#include "support/test.h"

#include <stdio.h>

static const struct cor_index by_colour = {.field = "spec.colours"};

static const struct cor_index orphans = {.is_for_orphans = true};

static void count_colours(const json_t *object, json_t *values)
{
    cor_push(values, cor_str_new(cor_len(cor_get(object, "spec", "colours")) > 1 ? "many" : "few"));
}

static const struct cor_index by_variety = {.compute = count_colours};

static struct cor_fields *fields;
static struct cor_mutation_cache cache;
static struct cor_buf changes;

/* An entry is written as its name, its UID and the digit of its version: "aX3". */
static void add_entry(struct cor_buf *out, const struct cor_entry *entry)
{
    cor_buf_printf(out, "%s%s%s", strchr(cor_entry_key(entry), '/') + 1, cor_entry_uid(entry),
                   cor_entry_version(entry));
}

static void on_change(void *arg, const struct cor_entry *before, const struct cor_entry *after)
{
    (void)arg;
    if (before && after && cor_entry_is_alike(before, after))
        return;
    cor_buf_separate(&changes, " ");
    cor_buf_add_char(&changes, !before ? '+' : after ? '~' : '-');
    add_entry(&changes, after ?: before);
}

static void set_up(void)
{
    cor_auto_vec indexes = {0};
    cor_vec_push(&indexes, &by_colour);
    cor_vec_push(&indexes, &orphans);
    cor_vec_push(&indexes, &by_variety);
    cor_vec_push(&indexes, &cor_index_controller);
    fields = cor_fields_new(COR_STRINGS("spec"));
    cache = (struct cor_mutation_cache){.store = cor_store_new("Pod", &indexes, on_change, NULL)};
}

static void tear_down(void)
{
    cor_mutation_cache_release(&cache);
    cor_store_free(cache.store);
    cor_fields_free(fields);
    cor_buf_release(&changes);
}

static struct cor_entry *entry_new(const char *word, const char *metadata, const char *spec)
{
    cor_auto_free char *text = cor_format(
        "{'metadata':{'namespace':'n','name':'%c','uid':'%c','resourceVersion':'%c'%s},'spec':%s}",
        word[0], word[1], word[2], metadata, spec);
    cor_auto_free char *quoted = quoted_new(text);
    return cor_entry_new(fields, (struct cor_span){quoted, strlen(quoted)});
}

static void play(const char *verb, const char *word)
{
    if (cor_str_equal(verb, "list")) {
        cor_mutation_cache_begin_list(&cache);
        return;
    }
    if (cor_str_equal(verb, "commit")) {
        cor_mutation_cache_commit_list(&cache, word);
        return;
    }

    cor_auto(cor_entry) entry = entry_new(word, "", cor_str_equal(verb, "touch") ? "1" : word + 2);
    if (cor_str_equal(verb, "item"))
        cor_mutation_cache_stage(&cache, entry);
    else if (cor_str_equal(verb, "wrote"))
        cor_mutation_cache_learn(&cache, entry, 0);
    else if (cor_str_equal(verb, "removed"))
        cor_mutation_cache_learn_gone(&cache, cor_entry_key(entry), cor_entry_uid(entry), word + 2,
                                      0);
    else
        cor_mutation_cache_apply(&cache, entry, cor_str_equal(verb, "deleted"));
}

/* Each starts from a list of "aX1" at version 1. */
static const struct {
    const char *script;
    const char *changes;
    bool ends_ahead;
} stories[] = {
    {"event:aX2 event:bY3 deleted:aX4 deleted:cZ5", "~aX2 +bY3 -aX2"},
    {"touch:aX2", ""},
    {"event:aY2", "-aX1 +aY2"},

    /* Lists. */
    {"list:- item:aX1 commit:5", ""},
    {"list:- item:bY2 commit:5", "-aX1 +bY2"},
    {"list:- item:aY2 commit:5", "-aX1 +aY2"},
    {"list:- item:bY2 list:- item:aX3 commit:5", "~aX3"},

    /* Our writes, against the watch. */
    {"wrote:aX4 event:aX2 event:aX3", "~aX4", true},
    {"wrote:aX4 event:aX2 event:aX4 event:aX5", "~aX4 ~aX5"},
    {"event:aX5 wrote:aX4", "~aX5"},
    {"event:bY2 deleted:bY3 wrote:bY2", "+bY2 -bY2"},
    {"wrote:aX4 wrote:aX3", "~aX4", true},
    {"wrote:aX2 removed:aX2 event:aX2", "~aX2 -aX2", true},
    {"removed:aX1 deleted:aX2 event:aY3", "-aX1 +aY3"},
    {"wrote:aX2 removed:aX2 wrote:aX2", "~aX2 -aX2", true},
    {"removed:aX1 wrote:aY3 deleted:aX2 event:aY3", "-aX1 +aY3"},
    {"event:aY3 removed:aX1 removed:bZ1", "-aX1 +aY3"},

    /* Our writes, against a list. */
    {"list:- item:aX1 wrote:bY3 commit:2", "+bY3", true},
    {"list:- wrote:aX3 item:aX4 commit:4", "~aX3 ~aX4"},
    {"wrote:bY9 list:- item:aX1 commit:2", "+bY9 -bY9"},
    {"list:- item:aX1 removed:aX1 commit:2", "-aX1", true},
    {"list:- removed:aX1 commit:2", "-aX1"},
};

START_TEST(the_store_never_goes_back_in_time)
{
    play("item", "aX1");
    play("commit", "1");
    cor_buf_truncate(&changes, 0);

    char verb[16];
    char word[4];
    int len;
    for (const char *at = stories[_i].script; sscanf(at, " %15[a-z]:%3s%n", verb, word, &len) == 2;
         at += len)
        play(verb, word);

    uint64_t since_ms;
    ck_assert_str_eq(cor_buf_str(&changes), stories[_i].changes);
    ck_assert_int_eq(cor_mutation_cache_is_ahead(&cache, &since_ms), stories[_i].ends_ahead);
}
END_TEST

static void assert_found(const struct cor_index *index, const char *ns, const char *value,
                         const char *expected)
{
    cor_auto_vec found = {0};
    cor_store_find(cache.store, index, ns, value, &found);
    cor_vec_sort(&found, cor_entry_compare);
    cor_auto_buf text = {0};
    cor_vec_each (const struct cor_entry, entry, &found)
        add_entry(&text, entry);
    ck_assert_str_eq(cor_buf_str(&text), expected);
}

START_TEST(indexes_follow_their_objects)
{
    const char *owned = ",'ownerReferences':[{'uid':'other'},{'uid':'boss','controller':true}]";
    cor_store_put(cache.store, entry_new("aX1", owned, "{'colours':['red','red','blue',7]}"));
    cor_store_put(cache.store, entry_new("bY2", "", "{'colours':'red'}"));
    assert_found(&by_colour, "n", "red", "aX1bY2");
    assert_found(&by_colour, "elsewhere", "red", "");
    assert_found(&cor_index_controller, "", "boss", "aX1");
    assert_found(&orphans, "n", "", "bY2");
    assert_found(&by_variety, "n", "many", "aX1");

    cor_store_put(cache.store, entry_new("bY3", "", "{'colours':'red'}"));
    cor_store_put(cache.store, entry_new("aX4", "", "{'colours':['blue']}"));
    assert_found(&by_colour, "n", "red", "bY3");
    assert_found(&by_colour, "n", "blue", "aX4");
    assert_found(&cor_index_controller, "", "boss", "");
    assert_found(&by_variety, "n", "many", "");
    assert_found(&by_variety, "n", "few", "aX4bY3");

    cor_store_remove(cache.store, "n/b");
    assert_found(&orphans, "n", "", "aX4");
}
END_TEST

/* Objects of one `owner` share a long value, which no other owner's resembles. */
static struct cor_entry *member_new(const char *word, unsigned owner)
{
    cor_auto_buf spec = {0};
    cor_buf_add_str(&spec, "{'restartPolicy':'Always','nodeName':'north','image':'");
    for (unsigned i = 1; i <= 40; i++)
        cor_buf_printf(&spec, "%08x", owner * i * 2654435761U);
    cor_buf_printf(&spec, "','state':'%s'}", word);
    cor_auto_free char *metadata =
        cor_format(",'ownerReferences':[{'uid':'%u','controller':true}]", owner);
    return entry_new(word, metadata, spec.data);
}

static const struct cor_entry *assert_stored(const char *word, unsigned owner)
{
    cor_auto(cor_entry) want = member_new(word, owner);
    const struct cor_entry *stored = cor_store_get(cache.store, cor_entry_key(want));
    ck_assert(cor_entry_is_alike(stored, want));
    return stored;
}

START_TEST(the_objects_of_one_owner_are_packed_against_its_first)
{
    const char *const words[] = {"aX1", "bX1", "cX1", "dX1", "eX1", "fX1"};
    const unsigned owners[] = {1, 101, 101, 101, 10007, 10007};
    cor_mutation_cache_begin_list(&cache);
    for (size_t i = 0; i < COR_COUNT(words); i++) {
        cor_auto(cor_entry) entry = member_new(words[i], owners[i]);
        cor_mutation_cache_stage(&cache, entry);
    }
    cor_mutation_cache_commit_list(&cache, "1");

    const struct cor_entry *first = assert_stored("bX1", 101);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("cX1", 101)), first);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("dX1", 101)), first);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("fX1", 10007)), assert_stored("eX1", 10007));

    /* It stays their base when it has gone and they have changed. */
    cor_store_remove(cache.store, "n/b");
    cor_auto(cor_entry) changed = member_new("cX2", 101);
    cor_mutation_cache_apply(&cache, changed, false);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("cX2", 101)), first);
    ck_assert_uint_lt(cor_entry_size(assert_stored("dX1", 101)), 16);
}
END_TEST

START_TEST(an_object_that_comes_after_the_list_is_packed_against_a_sibling)
{
    const char *const words[] = {"aX1", "bX2", "cX3", "dX4"};
    const unsigned owners[] = {1, 101, 10007, 101};
    for (size_t i = 0; i < COR_COUNT(words); i++) {
        cor_auto(cor_entry) entry = member_new(words[i], owners[i]);
        cor_mutation_cache_apply(&cache, entry, false);
    }
    cor_auto(cor_entry) written = member_new("eX5", 101);
    cor_mutation_cache_learn(&cache, written, 0);

    const struct cor_entry *first = assert_stored("bX2", 101);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("dX4", 101)), first);
    ck_assert_ptr_eq(cor_entry_sibling(assert_stored("eX5", 101)), first);

    /*
     * An object with no sibling is not packed against its old version, which would stay in memory.
     */
    cor_auto(cor_entry) changed = member_new("cX6", 10007);
    cor_mutation_cache_apply(&cache, changed, false);
    ck_assert_ptr_null(cor_entry_sibling(assert_stored("cX6", 10007)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, the_store_never_goes_back_in_time, stories);
    tcase_add_test(tests, indexes_follow_their_objects);
    tcase_add_test(tests, the_objects_of_one_owner_are_packed_against_its_first);
    tcase_add_test(tests, an_object_that_comes_after_the_list_is_packed_against_a_sibling);
}
