/*
 * Undoes unchecked_reads.h, for a file of the library that reads on a controller's behalf. Its
 * reads are then checked as the controller's own are.
 */
#ifndef COR_CONTROLLER_CHECKED_READS_H
#define COR_CONTROLLER_CHECKED_READS_H

#include <coracle/object.h>

#undef cor_json_get
#undef cor_find
#undef cor_annotations
#undef cor_annotation
#undef cor_generation
#undef cor_condition_of

__typeof__(cor_json_get_unchecked) cor_json_get;
__typeof__(cor_find_unchecked) cor_find;
__typeof__(cor_annotations_unchecked) cor_annotations;
__typeof__(cor_annotation_unchecked) cor_annotation;
__typeof__(cor_generation_unchecked) cor_generation;
__typeof__(cor_condition_of_unchecked) cor_condition_of;

#endif
