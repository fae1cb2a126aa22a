add_executable(object_tool object_tool.c)
target_include_directories(object_tool PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(object_tool PRIVATE coracle_api coracle_lib)

add_executable(public_only public_only.c ../golden/layout.c)
target_link_libraries(public_only PRIVATE coracle_controllers coracle_shared)
add_test(NAME public_only
         COMMAND public_only render -f ${PROJECT_SOURCE_DIR}/manifests/examples/yurtappset)

# Here for the compiler's warnings and the sanitizers. It has a project of its own for users.
set(sample ${PROJECT_SOURCE_DIR}/docs/sample-controller)
add_executable(sites ${sample}/site.c)
add_executable(site_test ${sample}/site_test.c)
target_link_libraries(sites PRIVATE coracle_shared)
target_link_libraries(site_test PRIVATE coracle_shared)
add_test(NAME site_test COMMAND site_test)

set(replicator ${PROJECT_SOURCE_DIR}/docs/replicator)
add_executable(replicator ${replicator}/main.c ${replicator}/replicator.c)
add_executable(replicator_test ${replicator}/replicator_test.c ${replicator}/replicator.c)
target_link_libraries(replicator PRIVATE coracle_shared)
target_link_libraries(replicator_test PRIVATE coracle_shared)
add_test(NAME replicator_test COMMAND replicator_test)

# Here for the compiler's warnings and the linter. The tests that preload them build their own.
add_library(preloads OBJECT default_ca_path.c held_resolver.c)
target_link_libraries(preloads PRIVATE PkgConfig::curl)
