/*
 * What a program may give `render` and `plan`, so that they refuse the objects that an API server
 * would. The library knows no custom kind, so it leaves the checks and the messages to this.
 */
#ifndef COR_OBJECT_VALIDATOR_H
#define COR_OBJECT_VALIDATOR_H

#include <coracle/json.h>

struct cor_validator {
    /* Called for each file before any of its `manifests` is checked. It may take `text` over. */
    void (*note_file)(struct cor_validator *validator, const char *source, struct cor_buf *text,
                      const json_t *manifests);

    /* Reports a manifest that the reader of the files has refused. */
    void (*refuse)(struct cor_validator *validator, const json_t *manifest,
                   const struct cor_error *why);

    /*
     * Reports what is wrong with `manifest`, and returns whether the server would store it.
     * `applied` is what it would be asked to store, and loses its unknown fields. It may be
     * `manifest` itself. `stored` is the object as the server has it so far, or NULL.
     */
    bool (*admit)(struct cor_validator *validator, const json_t *manifest, json_t *applied,
                  const json_t *stored);

    size_t refusals; /* the two functions above count them */
};

/* Without a validator, everything is admitted. */
static inline bool cor_admit(struct cor_validator *validator, const json_t *manifest,
                             json_t *applied, const json_t *stored)
{
    return !validator || validator->admit(validator, manifest, applied, stored);
}

static inline bool cor_has_refused(const struct cor_validator *validator)
{
    return validator && validator->refusals > 0;
}

#endif
