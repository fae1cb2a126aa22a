/* The flags that say where and how webhooks are served. */
#ifndef COR_CLI_WEBHOOK_H
#define COR_CLI_WEBHOOK_H

#include "cli/flags.h"

#include <coracle/controller.h>

extern const struct cor_flag cor_flag_webhook_address;
extern const struct cor_flag cor_flag_webhook_service;
extern const struct cor_flag cor_flag_webhook_url;
extern const struct cor_flag cor_flag_tls_cert_file;
extern const struct cor_flag cor_flag_tls_key_file;

/* Its pointers are borrowed from the arguments. */
struct cor_webhook_flags {
    const char *address; /* to listen at */

    /* How the API server reaches us: at `url`, or through the Service if that is NULL. */
    const char *url;     /* "host:port" */
    char service_ns[64]; /* "" for our own */
    const char *service_name;

    /* Both are NULL, for a self-managed certificate, or neither is. */
    const char *cert_file;
    const char *key_file;
};

/* Reads whichever of the flags the command has. It opens no file. */
bool cor_webhook_flags_read(struct cor_webhook_flags *flags, const struct cor_args *args,
                            struct cor_error *err);

#endif
