/* Throwaway certificates. */
#ifndef TEST_SUPPORT_PKI_H
#define TEST_SUPPORT_PKI_H

/* Writes a new self-signed certificate and its key, as PEM. */
void write_key_pair(const char *certificate_path, const char *key_path);

#endif
