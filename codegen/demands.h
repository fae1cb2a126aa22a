/* Words for the patterns of our CRDs, since few users can read a regular expression. */
#ifndef CODEGEN_DEMANDS_H
#define CODEGEN_DEMANDS_H

/* What completes "it must", for a string that has to match `pattern`. Owned. */
char *demand_new(const char *pattern);

#endif
