/*
 * Runs a controller through cases written in YAML. docs/development/writing-tests.md has their
 * format.
 */
#ifndef TEST_SUPPORT_CASES_H
#define TEST_SUPPORT_CASES_H

#include "support/test.h"

#include <coracle/controller.h>

/*
 * Adds one test for each case in test/unit/cases/<controller's name>, or for those whose name
 * contains $CASE. A test program may call it once.
 */
void add_cases(TCase *tests, const struct cor_controller *controller);

/*
 * For a program that is no Check test. Runs those cases, and adds what each step confronts the
 * controller with: its `controller`, `also`, `settings`, `serve`, `refuse` and stored `objects`.
 */
void add_scenes(json_t *list, const struct cor_controller *controller);

#endif
