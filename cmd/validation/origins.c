#include "validation/origins.h"

#include <stdlib.h>

struct origin_file {
    char *source;
    struct cor_buf text; /* until there are `lines` */
    struct cor_lines *lines;
};

void origins_release(struct origins *origins)
{
    cor_map_each (struct origin, origin, &origins->by_manifest)
        free(origin);
    cor_map_release(&origins->by_manifest);
    cor_vec_each (struct origin_file, file, &origins->files) {
        free(file->source);
        cor_buf_release(&file->text);
        cor_lines_free(file->lines);
        free(file);
    }
    cor_vec_release(&origins->files);
}

static char *address_new(const json_t *manifest)
{
    return cor_format("%p", (const void *)manifest);
}

void origins_add_file(struct origins *origins, const char *source, struct cor_buf *text,
                      const json_t *manifests)
{
    struct origin_file *file = cor_alloc(sizeof *file);
    *file = (struct origin_file){cor_str_copy(source), .text = *text};
    *text = (struct cor_buf){0};
    cor_vec_push(&origins->files, file);

    /*
     * A manifest of an earlier file may have been freed, and one of these may now have its address.
     * Its entry is then overwritten.
     */
    cor_each (manifest, manifests) {
        cor_auto_free char *address = address_new(manifest);
        struct origin *origin =
            cor_map_get(&origins->by_manifest, address)
                ?: cor_map_add(&origins->by_manifest, address, struct origin, address);
        origin->file = file;
        origin->index = cor_index_of(manifest);
    }
}

const struct origin *origin_of(const struct origins *origins, const json_t *manifest)
{
    cor_auto_free char *address = address_new(manifest);
    return cor_map_get(&origins->by_manifest, address);
}

const char *origin_source(const struct origin *origin)
{
    return origin->file->source;
}

const struct cor_lines *origin_lines(const struct origin *origin)
{
    struct origin_file *file = origin->file;
    if (!file->lines) {
        file->lines = cor_lines_new(cor_buf_str(&file->text), file->text.len);
        cor_buf_release(&file->text);
    }
    return file->lines;
}
