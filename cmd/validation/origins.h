/* Which file each manifest came from, and on which lines it stands. */
#ifndef CMD_VALIDATION_ORIGINS_H
#define CMD_VALIDATION_ORIGINS_H

#include "base/map.h"
#include "base/vec.h"
#include "json/lines.h"

struct origins {
    struct cor_vec files;       /* of struct origin_file */
    struct cor_map by_manifest; /* of struct origin, by the manifest's address */
};

struct origin {
    struct origin_file *file;
    size_t index; /* among the manifests of its file */
    char address[];
};

void origins_release(struct origins *origins);

/* Takes `text` over. */
void origins_add_file(struct origins *origins, const char *source, struct cor_buf *text,
                      const json_t *manifests);

/* `manifest` must be one of those added, and not a copy. */
const struct origin *origin_of(const struct origins *origins, const json_t *manifest);

const char *origin_source(const struct origin *origin);

/* The first call for a file reads its text again. */
const struct cor_lines *origin_lines(const struct origin *origin);

#endif
