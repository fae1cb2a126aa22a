/* Defaults, messages and extensions. An end-to-end test compares the verdicts with the CRD's. */
#include "support/paths.h"
#include "support/test.h"

#include "coracle/appservice.h"

#define TEN "abcdefghij"
#define FORTY TEN TEN TEN TEN

/* A valid service with `value` at `path`. */
static json_t *service_new(const char *path, const char *value)
{
    json_t *service = json_of("{'metadata':{'name':'web','namespace':'shop'},'spec':{"
                              "'image':'web:1','ports':[{'port':80},{'port':53,'protocol':'UDP'}],"
                              "'dependencies':[{'name':'main-db'}]}}");
    json_auto_t *json = json_of(value);
    path_set(service, path, json);
    return service;
}

static const struct {
    const char *path, *value, *message;
} invalid[] = {
    {"metadata.name", "'1st'", "'metadata.name' must be lower-case letters"},
    {"metadata.name", "'" FORTY TEN "abc'", "'metadata.name' must have at most 52 characters"},
    {"spec", "null", "'spec' is required"},
    {"spec", "[]", "'spec' must be a mapping, not a list"},
    {"spec", "{'imgae':'a'}", "'spec.imgae' is not a known field"},
    {"spec.image", "null", "'spec.image': every type but ThirdParty needs an image"},
    {"spec.image", "''", "'spec.image' must have at least 1 character"},
    {"spec.image", "'a\\u0000b'", "'spec.image' must not hold a NUL"},
    {"spec.type", "'Job'", "'spec.type' must be Deployment, StatefulSet or ThirdParty"},
    {"spec.type", "'ThirdParty'", "'spec.image': type ThirdParty has no pods"},
    {"spec.replicas", "-1", "'spec.replicas' must be at least 0"},
    {"spec.ports", "[null]", "'spec.ports[0]' must be a mapping"},
    {"spec.ports[1].port", "65536", "'spec.ports[1].port' must be at most 65535"},
    {"spec.ports", "[{'port':1},{'port':1,'protocol':'TCP'}]",
     "'spec.ports[1]' repeats the port and protocol of 'spec.ports[0]'"},
    {"spec.routes", "[{'name':'a','host':'a','port':53}]",
     "routes[0]': the port of each route must be a TCP port"},
    {"spec.nodeSelector.a", "1", "'spec.nodeSelector[a]' must be a string, not an integer"},
    {"spec.resources.limits.cpu", "0.5", "limits.cpu' must be a string or an integer"},
    {"spec.resources.limits.cpu", "'1e999'", "limits.cpu' must be a quantity"},
    {"spec.dependencies[0].name", "'web'", "dependencies[0]': must not name the service itself"},
    {"spec.extensions.colour", "'red'", "'spec.extensions[colour]': the known extensions are"},
    {"spec.extensions.cpulimit", "'500m'", "'spec.extensions[cpulimit]' must be a positive"},
    {"spec.extensions.cpulimit", "'0'", "'spec.extensions[cpulimit]' must be a positive"},
    {"spec.extensions.cpurequest", "'99999999999999999999'", "[cpurequest]' must be a positive"},
    {"spec.extensions.hostnetwork", "'yes'", "[hostnetwork]' must be true or false"},
    {"spec.extensions.hostname", "'a.b'", "[hostname]' must be 1 to 63"},
    {"spec.extensions.selectnode", "''", "[selectnode]' must be a lower-case DNS name"},
};

START_TEST(an_invalid_service_names_its_field_defaulted_or_not)
{
    json_auto_t *service = service_new(invalid[_i].path, invalid[_i].value);
    json_auto_t *defaulted = app_service_defaulted_new(service);
    const json_t *forms[] = {service, defaulted};
    for (size_t i = 0; i < COR_COUNT(forms); i++) {
        struct cor_error err;
        ck_assert(!app_service_validate(forms[i], &err));
        ck_assert_int_eq(err.code, COR_E_INVALID);
        assert_contains(err.message, invalid[_i].message);
    }
}
END_TEST

START_TEST(every_default_is_filled_in_and_nulls_are_dropped)
{
    json_auto_t *service = json_of(
        "{'metadata':{'name':'web','namespace':'shop'},'spec':{'image':'web:1','state':null,"
        "'nodeSelector':{'a':null},'ports':[{'port':80}],'routes':[{}],'endpoints':[{}],"
        "'dependencies':[{'name':'main-db'}]}}");
    json_auto_t *defaulted = app_service_defaulted_new(service);
    assert_json(cor_get(defaulted, "spec"),
                "{'type':'Deployment','state':'Running','replicas':1,'alias':'web',"
                "'tenantName':'shop','version':'1','upgradeMethod':'Rolling','os':'Linux',"
                "'outerServiceType':'ClusterIP','dependencyMode':'Direct','image':'web:1',"
                "'ports':[{'port':80,'targetPort':80,'protocol':'TCP','exposure':'Inner'}],"
                "'nodeSelector':{},'routes':[{'path':'/'}],'endpoints':[{'ready':true}],"
                "'dependencies':[{'name':'main-db','envPrefix':'MAIN_DB'}]}");
}
END_TEST

static const struct {
    const char *path, *value, *field, *expected;
} derived[] = {
    {"spec.image", "'host:5000/web:v2.1'", "version", "'v2.1'"},
    {"spec.image", "'web:3@sha256:00'", "version", "'3'"},
    {"spec.image", "'host:5000/web'", "version", "'4430393e821a'"},
    {"spec.image", "'web@sha256:00'", "version", "'7cd4ffabcc2e'"},
    {"spec.image", "'web:_x'", "version", "'e86707746e89'"},
    {"spec.version", "'mine'", "version", "'mine'"},
    {"spec.replicas", "0", "replicas", "0"},
    {"metadata.name", "'" FORTY "abcdefg-wxyz'", "alias", "'" FORTY "abcdefg'"},
};

START_TEST(a_defaulted_service_is_valid)
{
    json_auto_t *service = service_new(derived[_i].path, derived[_i].value);
    json_auto_t *defaulted = app_service_defaulted_new(service);
    struct cor_error err;
    assert_json(cor_get(defaulted, "spec", derived[_i].field), derived[_i].expected);
    ck_assert_msg(app_service_validate(defaulted, &err), "%s", err.message);
}
END_TEST

START_TEST(extensions_are_read_by_type)
{
    json_auto_t *service =
        service_new("spec.extensions",
                    "{'hostname':'h','selectnode':'n','shcedulername':'old','cpulimit':'500',"
                    "'hostnetwork':'False','startup_sequence':'TRUE'}");
    struct app_service_extensions extensions = app_service_extensions(service);
    ck_assert_str_eq(extensions.hostname, "h");
    ck_assert_str_eq(extensions.node_name, "n");
    ck_assert_str_eq(extensions.scheduler_name, "old");
    ck_assert_int_eq(extensions.cpu_request_millis, 0);
    ck_assert_int_eq(extensions.cpu_limit_millis, 500);
    ck_assert(!extensions.host_network && extensions.startup_sequence);

    cor_set_str(service, "new", "spec", "extensions", "schedulername");
    ck_assert_str_eq(app_service_extensions(service).scheduler_name, "new");
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, an_invalid_service_names_its_field_defaulted_or_not, invalid);
    tcase_add_test(tests, every_default_is_filled_in_and_nulls_are_dropped);
    add_table_test(tests, a_defaulted_service_is_valid, derived);
    tcase_add_test(tests, extensions_are_read_by_type);
}
