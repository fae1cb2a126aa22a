#include "support/cases.h"

#include "deployable/deployable.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &deployable_controller);
}
