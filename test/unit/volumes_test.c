#include "support/cases.h"

#include "volumes/volumes.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &cor_controller_volumes);
}
