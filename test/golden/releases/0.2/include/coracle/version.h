/*
 * The release that these headers belong to.
 *
 *     #if COR_VERSION >= COR_VERSION_OF(1, 2, 0)
 *
 * A program needs a library of that release or a later one, whatever its patch number: cor_main()
 * and cor_trial_new() refuse an older one. Release 0.1 lacks this header, so a program that must
 * also build there asks `#ifdef COR_VERSION` after it has included coracle/program.h.
 */
#ifndef CORACLE_VERSION_H
#define CORACLE_VERSION_H

/* The build takes the project's version from these three lines. */
#define COR_VERSION_MAJOR 0
#define COR_VERSION_MINOR 2
#define COR_VERSION_PATCH 0

#define COR_VERSION_OF(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define COR_VERSION COR_VERSION_OF(COR_VERSION_MAJOR, COR_VERSION_MINOR, COR_VERSION_PATCH)

#endif
