pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

# Tests may reach into the library's private headers.
coracle_layer(test_support support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -Wno-conversion -Wno-missing-field-initializers)
target_link_libraries(test_support PUBLIC coracle_cmd PkgConfig::check)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

coracle_crd_tables(schema_test test_crds ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.yaml)
target_link_libraries(codegen_test PRIVATE coracle_codegen)
