#include "support/cases.h"

#include "yurtappset/yurtappset.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &yurtappset_controller);
}
