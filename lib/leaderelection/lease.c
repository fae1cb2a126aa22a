#include "leaderelection/elector.h"

#include <coracle/timestamp.h>

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

char *cor_lease_identity_new(struct cor_loop *loop)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host);
    struct cor_buf identity = {0};
    cor_buf_printf(&identity, "%s_%08" PRIx64, host, cor_loop_random(loop, 1ULL << 32));
    cor_buf_printf(&identity, "-%04" PRIx64, cor_loop_random(loop, 1 << 16));
    cor_buf_printf(&identity, "-4%03" PRIx64, cor_loop_random(loop, 1 << 12));
    cor_buf_printf(&identity, "-%04" PRIx64, 0x8000 | cor_loop_random(loop, 1 << 14));
    cor_buf_printf(&identity, "-%012" PRIx64, cor_loop_random(loop, 1ULL << 48));
    return cor_buf_take(&identity);
}

const char *cor_lease_holder(const json_t *lease)
{
    return cor_get_str_or(lease, "", "spec", "holderIdentity");
}

uint64_t cor_lease_duration_ms(const json_t *lease)
{
    int64_t seconds = cor_get_int(lease, 0, "spec", "leaseDurationSeconds");
    return (uint64_t)MAX(seconds, 0) * 1000;
}

json_t *cor_lease_new(struct cor_key key)
{
    json_t *lease = cor_object_new();
    cor_set_str(lease, "coordination.k8s.io/v1", "apiVersion");
    cor_set_str(lease, "Lease", "kind");
    cor_set_str(lease, key.ns, "metadata", "namespace");
    cor_set_str(lease, key.name, "metadata", "name");
    return lease;
}

/* The server refuses any other number of fractional digits than six. */
static void set_time(json_t *lease, int64_t unix_ns, const char *field)
{
    struct cor_timestamp whole = cor_timestamp(unix_ns / COR_NS_PER_SECOND);
    cor_auto_free char *text = cor_format("%.*s.%06dZ", (int)strlen(whole.text) - 1, whole.text,
                                          (int)(unix_ns % COR_NS_PER_SECOND / 1000));
    cor_set_str(lease, text, "spec", field);
}

static void hand_over(json_t *lease, const char *holder, int64_t unix_ns)
{
    cor_set_str(lease, holder, "spec", "holderIdentity");
    set_time(lease, unix_ns, "acquireTime");
}

static void extend(json_t *lease, uint64_t duration_ms, int64_t unix_ns)
{
    cor_set_int(lease, (int64_t)howmany(duration_ms, 1000), "spec", "leaseDurationSeconds");
    set_time(lease, unix_ns, "renewTime");
}

void cor_lease_claim(json_t *lease, const char *identity, uint64_t duration_ms, int64_t unix_ns)
{
    if (!cor_str_equal(cor_lease_holder(lease), identity)) {
        int64_t transitions = cor_get_int(lease, 0, "spec", "leaseTransitions");
        bool counts = cor_has(lease, "spec") && transitions < INT32_MAX;
        cor_set_int(lease, transitions + counts, "spec", "leaseTransitions");
        hand_over(lease, identity, unix_ns);
    }
    extend(lease, duration_ms, unix_ns);
}

void cor_lease_vacate(json_t *lease, int64_t unix_ns)
{
    hand_over(lease, "", unix_ns);
    extend(lease, 1000, unix_ns);
}
