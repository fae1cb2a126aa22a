#include "support/folder.h"

#include <coracle/memory.h>

#include <check.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *enter_new_folder(void)
{
    char *path = cor_str_copy(P_tmpdir "/coracle-XXXXXX");
    ck_assert(mkdtemp(path) && chdir(path) == 0);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void remove_folder(char *path)
{
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(path);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}
