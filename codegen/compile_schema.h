/*
 * Compiles a CRD into the tables of meta/crd.h. A keyword that the tables cannot express fails with
 * COR_E_INVALID.
 */
#ifndef CODEGEN_COMPILE_SCHEMA_H
#define CODEGEN_COMPILE_SCHEMA_H

#include "source.h"

/* Defines its schemas, and adds to `elements` a struct crd for each version that it serves. */
bool compile_crd(struct source *source, const json_t *crd, struct cor_buf *elements,
                 struct cor_error *err);

#endif
