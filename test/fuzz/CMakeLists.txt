# Each NAME_fuzz.c is linked with libFuzzer, or else with a main() that replays its seeds.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(fuzz_support STATIC ${support})
target_link_libraries(fuzz_support PUBLIC test_support PkgConfig::openssl)
target_include_directories(fuzz_support PUBLIC .)

if(CORACLE_FUZZ)
    # What the mutator and the helpers do is no progress, and tracing it is slow.
    target_compile_options(fuzz_support PRIVATE -fno-sanitize-coverage=inline-8bit-counters,pc-table)
    add_library(fuzz_engine OBJECT engine/libfuzzer.c)
    target_link_options(fuzz_engine PUBLIC -fsanitize=fuzzer)
else()
    add_library(fuzz_engine OBJECT engine/replay.c)
endif()
target_link_libraries(fuzz_engine PUBLIC fuzz_support)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
foreach(source ${targets})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_engine)
    if(NOT CORACLE_FUZZ)
        add_test(NAME ${name} COMMAND ${name})
    endif()
endforeach()

# Its seeds come from running the controller cases, so the replay takes only a few of those.
if(NOT CORACLE_FUZZ)
    set_tests_properties(reconcile_fuzz PROPERTIES ENVIRONMENT "CASE= only ")
endif()

# The runtime absorbs a controller's fault as a failed pass. This lets the target see it.
target_link_options(reconcile_fuzz PRIVATE LINKER:--wrap=cor_plan_abandon)
