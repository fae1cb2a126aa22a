#include "agent/jsonpath.h"
#include "support/test.h"

static const char document[] = "{'a':{'b.c':1,'d/e':2,'f':null},'list':["
                               "{'name':'x','size':1,'on':true,'in':{'deep':'y'}},"
                               "{'name':'y]','size':5},{'name':'z','size':'big'}]}";

static const struct {
    const char *path;
    const char *values;
} finds[] = {
    {".a.b\\.c", "[1]"},
    {"$.a['b.c']", "[1]"},
    {".a.d/e", "[2]"},
    {".a.*", "[1,2]"},
    {".a.f", "[]"},
    {".missing.more[0]", "[]"},
    {".list.name", "[]"},
    {".list[0].name", "['x']"},
    {".list[-1].name", "['z']"},
    {".list[3]", "[]"},
    {".list[-9223372036854775808]", "[]"},
    {".list[1:].name", "['y]','z']"},
    {".list[:-2].name", "['x']"},
    {".list[*].size", "[1,5,'big']"},
    {".list[?(@.on)].name", "['x']"},
    {".list[?(@.on==true)].name", "['x']"},
    {".list[?(@.name==\"y]\")].size", "[5]"},
    {".list[?( @.in.deep == 'y' )].name", "['x']"},
    {".list[?(@.size!=1)].name", "['y]','z']"},
    {".list[?(@.size>1)].name", "['y]']"},
    {".list[?(@.size<=5)].name", "['x','y]']"},
    {".list[?(@.name<'y')].name", "['x']"},
};

START_TEST(a_path_finds_its_values)
{
    json_auto_t *root = json_of(document);
    struct cor_error err;
    json_auto_t *found = jsonpath_find_new(root, finds[_i].path, &err);
    ck_assert_msg(found, "%s", err.message);
    assert_json(found, finds[_i].values);
}

/* Most of them lead nowhere before their mistake, which must be found all the same. */
static const struct {
    const char *path;
    const char *message;
} mistakes[] = {
    {"a", "needs '.' or '[' at 'a'"},         {"{.a}", "needs '.' or '[' at '{.a}'"},
    {".no.", "ends where it needs a key"},    {".no..name", "does not implement '..'"},
    {".no[", "ends where it needs an index"}, {".no[0,1]", "needs ']' at ',1]'"},
    {".no['a", "ends where it needs '''"},    {".no[?(name)]", "needs '@' at 'name)]'"},
    {".no[?(@.a==b)]", "needs a string"},     {".no[?(@.a=='b']", "needs ')' at ']'"},
};

START_TEST(a_malformed_path_says_where)
{
    json_auto_t *root = json_of(document);
    struct cor_error err;
    ck_assert_ptr_null(jsonpath_find_new(root, mistakes[_i].path, &err));
    assert_contains(err.message, mistakes[_i].message);
}

START_TEST(a_path_has_a_limit)
{
    cor_auto_free char *path = cor_format(".%01024d", 0);
    struct cor_error err;
    ck_assert_ptr_null(jsonpath_find_new(NULL, path, &err));
    assert_contains(err.message, "longer than 1024 bytes");
}

START_TEST(the_last_key_is_cut_off)
{
    struct cor_error err;
    char path[] = ".list[?(@.name=='x')].a\\.b";
    cor_auto_free char *key = jsonpath_take_last_key(path, &err);
    ck_assert_str_eq(key, "a.b");
    ck_assert_str_eq(path, ".list[?(@.name=='x')]");
    ck_assert_ptr_null(jsonpath_take_last_key(path, &err));
    ck_assert_ptr_null(jsonpath_take_last_key((char[]){".a.*"}, &err));
    ck_assert_ptr_null(jsonpath_take_last_key((char[]){""}, &err));
}

START_TEST(a_pointer_finds_its_value)
{
    json_auto_t *root = json_of(document);
    assert_json(jsonpath_at_pointer(root, "/a/d~1e"), "2");
    assert_json(jsonpath_at_pointer(root, "/list/1/size"), "5");
    ck_assert_ptr_null(jsonpath_at_pointer(root, "/list/3"));
    ck_assert_ptr_null(jsonpath_at_pointer(root, "/list/name"));
    ck_assert_ptr_null(jsonpath_at_pointer(root, "a"));
}

void add_tests(TCase *tests)
{
    add_table_test(tests, a_path_finds_its_values, finds);
    add_table_test(tests, a_malformed_path_says_where, mistakes);
    tcase_add_test(tests, a_path_has_a_limit);
    tcase_add_test(tests, the_last_key_is_cut_off);
    tcase_add_test(tests, a_pointer_finds_its_value);
}
