add_executable(object_tool object_tool.c)
target_include_directories(object_tool PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(object_tool PRIVATE coracle_api coracle_lib)

add_executable(public_only public_only.c ../golden/layout.c)
target_link_libraries(public_only PRIVATE coracle_controllers coracle_shared)
add_test(NAME public_only
         COMMAND public_only render -f ${PROJECT_SOURCE_DIR}/manifests/examples/yurtappset)

# The examples have projects of their own for users. Here they get our warnings and the sanitizers.
add_custom_target(examples)
function(example folder program program_sources test test_sources)
    list(TRANSFORM program_sources PREPEND ${PROJECT_SOURCE_DIR}/docs/${folder}/)
    list(TRANSFORM test_sources PREPEND ${PROJECT_SOURCE_DIR}/docs/${folder}/)
    add_executable(${program} ${program_sources})
    add_executable(${test} ${test_sources})
    target_link_libraries(${program} PRIVATE coracle_shared)
    target_link_libraries(${test} PRIVATE coracle_shared)
    add_test(NAME ${test} COMMAND ${test})
    add_dependencies(examples ${program})
endfunction()

example(sample-controller sites site.c site_test site_test.c)
example(replicator replicator "main.c;replicator.c" replicator_test "replicator_test.c;replicator.c")
example(device-operator lamps lamps.c lamps_test lamps_test.c)
example(account-operator accounts accounts.c accounts_test accounts_test.c)

# An operator that only the end-to-end tests run. They find it beside the examples.
add_executable(role_keeper role_keeper.c)
target_link_libraries(role_keeper PRIVATE coracle_shared)
add_dependencies(examples role_keeper)

# Here for the compiler's warnings and the linter. The tests that preload them build their own.
add_library(preloads OBJECT default_ca_path.c held_resolver.c)
target_link_libraries(preloads PRIVATE PkgConfig::curl)
