/* Text as GnuTLS takes it. */
#ifndef COR_SERVER_DATUM_H
#define COR_SERVER_DATUM_H

#include <gnutls/gnutls.h>
#include <string.h>

/* Borrows `text`. GnuTLS does not write to its input. */
static inline gnutls_datum_t cor_datum_of(const char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

#endif
