#include "support/cases.h"

#include "appservice/appservice.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &appservice_controller);
}
