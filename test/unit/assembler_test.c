#include "support/cases.h"

#include "assembler/assembler.h"

void add_tests(TCase *tests)
{
    add_cases(tests, &assembler_controller);
}
