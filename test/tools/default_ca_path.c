/*
 * For LD_PRELOAD: has any libcurl take $DEFAULT_CA_PATH for the folder of the system's authorities,
 * and return to it when CURLOPT_CAPATH is set to NULL, as libcurl does from 8.21.
 */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>

#undef curl_easy_setopt

/* Each option's value is a long, an offset or a pointer, which 64-bit machines pass alike. */
CURLcode curl_easy_setopt(CURL *curl, CURLoption option, ...)
{
    va_list args;
    va_start(args, option);
    void *value = va_arg(args, void *);
    va_end(args);

    if (option == CURLOPT_CAPATH && !value)
        value = getenv("DEFAULT_CA_PATH");
    typeof(curl_easy_setopt) *real = dlsym(RTLD_NEXT, "curl_easy_setopt");
    return real(curl, option, value);
}

CURL *curl_easy_init(void)
{
    typeof(curl_easy_init) *real = dlsym(RTLD_NEXT, "curl_easy_init");
    CURL *curl = real();
    curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    return curl;
}
