/* The choice of a proxy. Nothing is dialled. */
#include "client/endpoint.h"
#include "support/test.h"

#include <stdlib.h>

/* Compares the proxy's URL, or "direct", or the error. */
static void assert_route(const char *server, const char *configured, const char *expected)
{
    struct cor_error err;
    cor_auto_address address = {0};
    ck_assert(cor_address_parse(&address, server, "https", &err));
    struct cor_proxy proxy = {0};
    bool ok = cor_proxy_choose(&proxy, configured, &address, &err);
    ck_assert_str_eq(ok ? proxy.url ?: "direct" : err.message, expected);
    ck_assert(!proxy.name || !strstr(proxy.name, "s3cret"));
    free(proxy.url);
    free(proxy.name);
}

static const struct {
    const char *server;
    const char *no_proxy;
    bool is_direct;
} exemptions[] = {
    {"a.test", "", false},
    {"a.test", ",,:443,.,/8,[", false},
    {"a.test", "*", true},
    {"a.test", "b.test, A.Test ", true},
    {"x.a.test", "a.test", true},
    {"xa.test", "a.test", false},
    {"a.test", ".a.test", false},
    {"x.a.test", ".a.test", true},
    {"x.a.test", "*.a.test", true},
    {"a.test", "a.test:443", true},
    {"a.test:6443", "a.test:443", false},
    {"cafe", "::/0", false},
    {"192.0.2.1", "192.0.2.1", true},
    {"192.0.2.1", "2.1", false},
    {"192.0.2.1:6443", "192.0.2.1:6443", true},
    {"192.0.2.127", "192.0.2.0/25", true},
    {"192.0.2.128", "192.0.2.0/25", false},
    {"192.0.2.1", "0.0.0.0/0", true},
    {"192.0.2.1", "192.0.2.1/33,192.0.2.1/,192.0.2.1/-1,192.0.2.1/8x", false},
    {"[2001:db8::1]", "2001:DB8:0::1", true},
    {"[2001:db8::1]", "[2001:db8::1]:443", true},
    {"[2001:db8::1]", "[2001:db8::1]:80", false},
    {"[2001:db8::1]", "2001:db8::/32", true},
    {"[2001:db8::1]", "0.0.0.0/0", false},
    {"localhost", "", true},
    {"127.1.2.3", "", true},
    {"[::1]", "", true},
};

START_TEST(no_proxy_and_loopback_exempt_a_server)
{
    setenv("HTTPS_PROXY", "http://p.test:3128", 1);
    setenv(_i % 2 ? "NO_PROXY" : "no_proxy", exemptions[_i].no_proxy, 1);
    assert_route(exemptions[_i].server, NULL,
                 exemptions[_i].is_direct ? "direct" : "http://p.test:3128");
}

START_TEST(the_variable_goes_by_the_scheme_and_upper_case_wins)
{
    setenv("ALL_PROXY", "all.test", 1);
    setenv("http_proxy", "plain.test", 1);
    assert_route("https://a.test", NULL, "direct");
    assert_route("http://a.test", NULL, "http://plain.test:80");

    setenv("https_proxy", "https://u:s3cret%40@lower.test/", 1);
    setenv("HTTPS_PROXY", "", 1);
    assert_route("https://a.test", NULL, "https://u:s3cret%40@lower.test:443");
    setenv("HTTPS_PROXY", "socks4://u:s3cret@upper.test", 1);
    assert_route("https://a.test", NULL, "'HTTPS_PROXY' must be an http, https or socks5 URL");
    assert_route("https://localhost", NULL, "direct");
}

START_TEST(a_configured_proxy_always_applies)
{
    setenv("HTTPS_PROXY", "other.test", 1);
    setenv("NO_PROXY", "*", 1);
    assert_route("localhost", "socks5://p.test", "socks5h://p.test:1080");
}

static void set_up(void)
{
    ck_assert(clearenv() == 0);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    add_table_test(tests, no_proxy_and_loopback_exempt_a_server, exemptions);
    tcase_add_test(tests, the_variable_goes_by_the_scheme_and_upper_case_wins);
    tcase_add_test(tests, a_configured_proxy_always_applies);
}
