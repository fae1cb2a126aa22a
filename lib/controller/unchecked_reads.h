/*
 * The build includes this before every file of the library.
 *
 * A controller's reads are checked against its watches (see field_check.h), but not those that the
 * library makes on its own behalf. So inside the library these names mean the plain functions, and
 * checked_reads.c defines the ones that programs call. A file that includes checked_reads.h calls
 * those too.
 *
 * A public function belongs here if it fetches a field for its caller that a watch may lack.
 */
#ifndef COR_CONTROLLER_UNCHECKED_READS_H
#define COR_CONTROLLER_UNCHECKED_READS_H

#define cor_json_get cor_json_get_unchecked
#define cor_find cor_find_unchecked
#define cor_annotations cor_annotations_unchecked
#define cor_annotation cor_annotation_unchecked
#define cor_generation cor_generation_unchecked
#define cor_condition_of cor_condition_of_unchecked

#endif
