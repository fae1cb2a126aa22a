/*
 * For LD_PRELOAD: a getaddrinfo() that a test can hold up, and that never asks DNS. It adds each
 * name to the file $HELD_RESOLVER, waits while the test has that file locked, and answers
 * 127.0.0.1.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static void wait_for_test(const char *name)
{
    const char *path = getenv("HELD_RESOLVER");
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (file < 0)
        abort();
    dprintf(file, "%s\n", name);
    flock(file, LOCK_SH);
    close(file);
}

int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                struct addrinfo **pai)
{
    typeof(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    struct addrinfo numeric = req ? *req : (struct addrinfo){0};
    numeric.ai_flags |= AI_NUMERICHOST;
    int status = real(name, service, &numeric, pai);
    if (status != EAI_NONAME)
        return status;

    wait_for_test(name);
    return real("127.0.0.1", service, &numeric, pai);
}
