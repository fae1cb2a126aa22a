/*
 * What users do to a cluster, drawn from the families in families/.
 *
 * A story is {"family", "rounds"}. A round has "acts", says if it "deletes", and may name under
 * "restores" the kinds of child that come back if they are deleted. An act has its time "at" in
 * milliseconds, and one of:
 *
 *     "put": OBJECT                   in place of any of that name
 *     "set": OBJECT, "path", "value"
 *     "delete": OBJECT
 *     "serve": OBJECT, "value"        its CRD comes or goes
 *
 * A family has "objects" that are there from the start, some that may come "later", and
 * "strangers". With "pods" its workloads get pods, and "finalizers" says that Coracle sets some.
 * With "conditions" the hybrid CRDs keep those, and otherwise they count as those of release 0.1.
 * Each of its "moves" names an object, which it puts if that is absent:
 *
 *     "set": NAME, "path", "to"       to one of these values
 *     "toggle": NAME                  deletes it
 *     "recreate": NAME                deletes it and puts it back
 *     "crd": NAME                     its CRD comes or goes; with "onceEmpty", after it has gone
 *
 * What a move between sites leaves behind rightly depends on how far the last one had come. So a
 * family with "races" starts with up to two rounds of one move each, and marks its other rounds
 * with "races". Each of those opens with one of the moves in the family's "races", and need not end
 * as in the undisturbed run, only as arrival.h says. In such a family "set" always changes the
 * value, so "to" must have at least two.
 */
#ifndef SIM_STORY_H
#define SIM_STORY_H

#include <coracle/json.h>

/* Exits with a message if a file is malformed. */
json_t *families_new(const char *folder);

json_t *story_new(const json_t *families, uint64_t seed);

#endif
