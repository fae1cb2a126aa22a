#include "cli/webhook.h"

#include "server/listener.h"

#include <coracle/names.h>

#include <stdio.h>
#include <string.h>

const struct cor_flag cor_flag_webhook_address = {
    .name = "--webhook-bind-address",
    .value_name = "ADDRESS",
    .fallback = ":9443",
    .help = "Where to serve webhooks, if one is turned on",
};

const struct cor_flag cor_flag_webhook_service = {
    .name = "--webhook-service",
    .value_name = "[NAMESPACE/]NAME",
    .fallback = "{program}-webhook",
    .help = "The Service through which the API server calls them",
};

const struct cor_flag cor_flag_webhook_url = {
    .name = "--webhook-url",
    .value_name = "HOST:PORT",
    .help = "Where the API server calls them, if not through a Service",
};

const struct cor_flag cor_flag_tls_cert_file = {
    .name = "--tls-cert-file",
    .value_name = "PATH",
    .help = "Their certificate and its chain, in PEM (default: issue one and renew it)",
};

const struct cor_flag cor_flag_tls_key_file = {
    .name = "--tls-private-key-file",
    .value_name = "PATH",
    .help = "That certificate's key, in PEM",
};

static bool read_service(struct cor_webhook_flags *flags, const char *value, struct cor_error *err)
{
    cor_auto_free char *text = cor_str_copy(value);
    struct cor_key service = cor_key_split(text);
    bool has_ns = service.name != text;
    if (!cor_is_dns_label(service.name) || (has_ns && !cor_is_dns_label(service.ns)))
        return cor_fail_value(err, &cor_flag_webhook_service, value, "[NAMESPACE/]NAME");

    snprintf(flags->service_ns, sizeof flags->service_ns, "%s", service.ns);
    flags->service_name = value + (service.name - text);
    return true;
}

static bool check_url(const char *url, struct cor_error *err)
{
    if (*url == ':' || strchr(url, '/'))
        return cor_fail_value(err, &cor_flag_webhook_url, url, "HOST:PORT");
    return cor_listen_address_check(url, err) || cor_wrap(err, "%s", cor_flag_webhook_url.name);
}

static bool fail_together(const struct cor_flag *given, const char *verb,
                          const struct cor_flag *other, struct cor_error *err)
{
    return cor_fail(err, COR_E_INVALID, "%s %s %s", given->name, verb, other->name);
}

bool cor_webhook_flags_read(struct cor_webhook_flags *flags, const struct cor_args *args,
                            struct cor_error *err)
{
    *flags = (struct cor_webhook_flags){
        .address = cor_args_value(args, &cor_flag_webhook_address),
        .url = cor_args_value(args, &cor_flag_webhook_url),
        .cert_file = cor_args_value(args, &cor_flag_tls_cert_file),
        .key_file = cor_args_value(args, &cor_flag_tls_key_file),
    };
    if (flags->cert_file && !flags->key_file)
        return fail_together(&cor_flag_tls_cert_file, "needs", &cor_flag_tls_key_file, err);
    if (flags->key_file && !flags->cert_file)
        return fail_together(&cor_flag_tls_key_file, "needs", &cor_flag_tls_cert_file, err);
    if (flags->url && *cor_args_values(args, &cor_flag_webhook_service))
        return fail_together(&cor_flag_webhook_url, "excludes", &cor_flag_webhook_service, err);
    if (!cor_listen_address_check(flags->address, err))
        return cor_wrap(err, "%s", cor_flag_webhook_address.name);
    return (!flags->url || check_url(flags->url, err)) &&
           read_service(flags, cor_args_value(args, &cor_flag_webhook_service), err);
}
