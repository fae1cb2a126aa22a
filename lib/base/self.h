/* The name and version by which servers know this process. They are Coracle's own until set. */
#ifndef COR_BASE_SELF_H
#define COR_BASE_SELF_H

/* Borrows both for the life of the process. */
void cor_self_set(const char *name, const char *version);

const char *cor_self_name(void);
const char *cor_self_version(void);

/* `text` with the name in place of each "{program}". Owned; NULL for NULL. */
char *cor_with_own_name_new(const char *text);

#endif
