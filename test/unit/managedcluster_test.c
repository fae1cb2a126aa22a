#include "support/cases.h"

#include "managedcluster/managedcluster.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &managedcluster_controller);
}
