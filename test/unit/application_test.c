#include "support/cases.h"

#include "application/application.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &application_controller);
}
