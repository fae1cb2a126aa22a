#include "support/cases.h"

#include "yurtappset/yurtappset.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &cor_controller_yurtappset);
}
