/* What the functions of coracle/template.h share. */
#ifndef COR_JSON_TEMPLATE_H
#define COR_JSON_TEMPLATE_H

#include <coracle/json.h>

#include <stdarg.h>

/* As cor_template_new_at(), but the error does not have the place of the call. */
json_t *cor_template_fill_new(const char *text, va_list arguments, struct cor_error *err);

/* Puts that place before the message. Returns false. */
bool cor_template_wrap(struct cor_error *err, const char *file, int line);

#endif
