#include <coracle/memory.h>

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (!memory) {
        fputs("coracle: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static void *alloc_for_jansson(size_t size)
{
    return or_abort(malloc(size));
}

__attribute__((constructor)) static void share_allocator_with_jansson(void)
{
    json_set_alloc_funcs(alloc_for_jansson, free);
}

void *cor_alloc(size_t size)
{
    return or_abort(calloc(1, size ? size : 1));
}

void *cor_resize(void *memory, size_t count, size_t size)
{
    return or_abort(reallocarray(memory, count ? count : 1, size));
}

char *cor_str_copy(const char *text)
{
    return text ? or_abort(strdup(text)) : NULL;
}

char *cor_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&text, format, args);
    va_end(args);
    return or_abort(len < 0 ? NULL : text);
}

bool cor_str_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void cor_free_at(void *variable)
{
    void *memory;
    memcpy(&memory, variable, sizeof memory);
    free(memory);
}

bool cor_is_among(const char *text, const char *const *list)
{
    while (*list && !cor_str_equal(text, *list))
        list++;
    return *list != NULL;
}
