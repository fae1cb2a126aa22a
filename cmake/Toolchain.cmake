# Compiler and linker settings shared by every target.

if(PROJECT_IS_TOP_LEVEL
   AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CORACLE_SANITIZE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE CORACLE_VERSION="${PROJECT_VERSION}")
add_compile_options(
    -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
    -Wformat-security -Wwrite-strings
    -fstack-protector-strong -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:-z,relro LINKER:-z,now)

# Link-time optimisation, but not with the tests: each of them would be optimised anew.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT CORACLE_TESTS
   AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

# Still position-independent, so that its addresses are random.
if(CORACLE_STATIC)
    add_link_options(-static-pie)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        add_link_options(LINKER:-z,pack-relative-relocs)
    endif()
endif()

if(CORACLE_WERROR)
    add_compile_options(-Werror)
endif()

if(CORACLE_SANITIZE)
    add_compile_options(-g -O1 -fno-omit-frame-pointer
                        -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

# Tracing comparisons, most of them UBSan's own, would take a third of the time. libFuzzer still
# sees those of strings.
if(CORACLE_FUZZ)
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()
