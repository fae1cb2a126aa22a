/* Words for the patterns of our CRDs, since few users can read a regular expression. */
#ifndef CODEGEN_PATTERN_DESCRIPTIONS_H
#define CODEGEN_PATTERN_DESCRIPTIONS_H

/* What completes "it must", for a string that has to match `pattern`. Owned. */
char *pattern_description_new(const char *pattern);

#endif
