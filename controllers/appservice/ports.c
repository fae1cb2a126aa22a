#include "appservice/ports.h"

#include "meta/values.h"

#include <inttypes.h>

bool asvc_port_is_inner(const json_t *port)
{
    return !cor_is(port, "Outer", "exposure");
}

bool asvc_port_is_outer(const json_t *port)
{
    return !cor_is(port, "Inner", "exposure");
}

bool asvc_port_is_tcp(const json_t *port)
{
    return cor_is(port, "TCP", "protocol");
}

const json_t *asvc_first_port(const json_t *spec, bool (*test)(const json_t *port))
{
    cor_each (port, cor_get(spec, "ports")) {
        if (test(port))
            return port;
    }
    return NULL;
}

json_t *asvc_ports_new(const json_t *spec, bool (*test)(const json_t *port))
{
    json_t *ports = cor_array_new();
    cor_each (port, cor_get(spec, "ports")) {
        if (test(port))
            cor_list_add(ports, port);
    }
    return ports;
}

json_t *asvc_target_ports_new(const json_t *spec)
{
    json_t *targets = cor_array_new();
    json_auto_t *seen = cor_object_new();
    cor_each (port, cor_get(spec, "ports")) {
        json_auto_t *target = cor_copy(port);
        cor_set(target, cor_get(port, "targetPort"), "port");
        cor_auto_free char *name = asvc_port_name_new(target);
        if (meta_add_key(seen, name))
            cor_push(targets, cor_take(&target));
    }
    return targets;
}

char *asvc_port_name_new(const json_t *port)
{
    const char *protocol = cor_is(port, "UDP", "protocol")    ? "udp"
                           : cor_is(port, "SCTP", "protocol") ? "sctp"
                                                              : "tcp";
    return cor_format("%s-%" PRId64, protocol, cor_get_int(port, 0, "port"));
}
