#include "support/test.h"
#include "webhook/certs.h"

#define NOW INT64_C(1800000000)

/* Release 0.1 issued these with GnuTLS, at NOW and for s.n.svc. */
static const char old_authority[] =
    "-----BEGIN CERTIFICATE-----\n"
    "MIIBpDCCAUugAwIBAgIQXGAwmc2rMCXA4IewNLDQbzAKBggqhkjOPQQDAjAxMS8w\n"
    "LQYDVQQDEyZDb3JhY2xlIHdlYmhvb2sgYXV0aG9yaXR5IDZiOGY1ZDk4YjIyYTAe\n"
    "Fw0yNzAxMTUwNzAwMDBaFw0yODAxMTUwNzAwMDBaMDExLzAtBgNVBAMTJkNvcmFj\n"
    "bGUgd2ViaG9vayBhdXRob3JpdHkgNmI4ZjVkOThiMjJhMFkwEwYHKoZIzj0CAQYI\n"
    "KoZIzj0DAQcDQgAEg2TpLy+oRvC/+GXYLCSz9JmxAdEWh2foRy6w8QFPU4y9SMM5\n"
    "2yXQ6lq8OaxoCOWsjYUrFemGEqhZuQPwHpd7jqNFMEMwHQYDVR0OBBYEFPAOj+Qb\n"
    "65jaRYSnQvEAWVO6VYNFMBIGA1UdEwEB/wQIMAYBAf8CAQAwDgYDVR0PAQH/BAQD\n"
    "AgIEMAoGCCqGSM49BAMCA0cAMEQCIHn8rtr8JqMDHvlfUjaAsSr5EfXIATWyGB78\n"
    "yRW4RMcAAiApu0qi+ApipgF8DFSktO3hZiSid0bjrtgY+es2bpnLqg==\n"
    "-----END CERTIFICATE-----\n";
static const char old_certificate[] =
    "-----BEGIN CERTIFICATE-----\n"
    "MIICADCCAaWgAwIBAgIQSeZSsfEUoskV1Or5wjqq+zAKBggqhkjOPQQDAjAxMS8w\n"
    "LQYDVQQDEyZDb3JhY2xlIHdlYmhvb2sgYXV0aG9yaXR5IDZiOGY1ZDk4YjIyYTAe\n"
    "Fw0yNzAxMTUwNzAwMDBaFw0yODAxMTUwNzAwMDBaMC4xLDAqBgNVBAMTI0NvcmFj\n"
    "bGUgd2ViaG9vayBzZXJ2ZXIgMzYyZmU5NjEzOTU3MFkwEwYHKoZIzj0CAQYIKoZI\n"
    "zj0DAQcDQgAEIVsEZFzz6QS9nAZJZEXCBEXeEhEWfzR9naoO5Ktkucq1gPMzMeeH\n"
    "qloDtgYrTWg44jntcDfFlJSUQBKmFjc5UaOBoTCBnjAdBgNVHQ4EFgQU6Q/rJNyG\n"
    "5BUGfyPLVpoi0eiGWocwKQYDVR0RBCIwIIIHcy5uLnN2Y4IVcy5uLnN2Yy5jbHVz\n"
    "dGVyLmxvY2FsMAwGA1UdEwEB/wQCMAAwDgYDVR0PAQH/BAQDAgeAMBMGA1UdJQQM\n"
    "MAoGCCsGAQUFBwMBMB8GA1UdIwQYMBaAFPAOj+Qb65jaRYSnQvEAWVO6VYNFMAoG\n"
    "CCqGSM49BAMCA0kAMEYCIQDhuXTfkgM3PHQFTDOwPY04Iih31aW7fDps2tqyz224\n"
    "+wIhAOCuUipT6T4NbQ+m7+NfPAqG0dd5yRyGAt3qryPFRwtT\n"
    "-----END CERTIFICATE-----\n";

static void issue(struct cor_issued *issued, const char *hosts_text)
{
    json_auto_t *hosts = json_of(hosts_text);
    ck_assert(cor_issue(issued, hosts, NOW, &(struct cor_error){0}));
}

START_TEST(what_an_earlier_release_issued_is_read_whole)
{
    cor_auto(cor_certs) authority = cor_certs_new(old_authority);
    cor_auto(cor_certs) certificate = cor_certs_new(old_certificate);
    ck_assert(cor_certs_lead_to(certificate, authority));
    ck_assert(cor_certs_are_for(certificate, "s.n.svc"));
    ck_assert_int_eq(cor_certs_start(certificate), NOW - COR_CERTIFICATE_BACKDATING_S);
    ck_assert_int_eq(cor_certs_end(certificate) - cor_certs_start(certificate),
                     COR_CERTIFICATE_LIFE_S);

    cor_auto_buf bundle = {0};
    cor_certs_add_unexpired(&bundle, authority, NOW, 1);
    ck_assert_str_eq(cor_buf_str(&bundle), old_authority);
}
END_TEST

START_TEST(a_certificate_leads_only_to_its_own_authority)
{
    cor_auto_issued issued = {0};
    issue(&issued, "['s.n.svc']");
    cor_auto(cor_certs) certificate = cor_certs_new(issued.certificate.data);
    cor_auto(cor_certs) other = cor_certs_new(old_authority);
    cor_auto_free char *bundle = cor_format("%s%s", old_authority, issued.authority.data);
    cor_auto(cor_certs) both = cor_certs_new(bundle);

    ck_assert(!cor_certs_lead_to(certificate, other));
    ck_assert(cor_certs_lead_to(certificate, both));
    ck_assert(cor_certs_have_key(certificate, issued.key.data));
    ck_assert(!cor_certs_have_key(other, issued.key.data));
}
END_TEST

START_TEST(each_host_is_one_name_or_address)
{
    cor_auto_issued issued = {0};
    issue(&issued, "['127.0.0.1','::1','a.test,DNS:b.test']");
    cor_auto(cor_certs) certificate = cor_certs_new(issued.certificate.data);

    ck_assert(cor_certs_are_for(certificate, "127.0.0.1"));
    ck_assert(cor_certs_are_for(certificate, "0::1"));
    ck_assert(!cor_certs_are_for(certificate, "127.0.0.2"));
    ck_assert(!cor_certs_are_for(certificate, "b.test"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_an_earlier_release_issued_is_read_whole);
    tcase_add_test(tests, a_certificate_leads_only_to_its_own_authority);
    tcase_add_test(tests, each_host_is_one_name_or_address);
}
