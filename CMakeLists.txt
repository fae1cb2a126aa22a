cmake_minimum_required(VERSION 3.21)
include(cmake/Version.cmake)
project(coracle VERSION ${coracle_version} LANGUAGES C
        DESCRIPTION "A Kubernetes operator, and the controller runtime under it")

option(CORACLE_TESTS "Build the unit tests, which need Check" OFF)
option(CORACLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CORACLE_FUZZ "Build test/fuzz with libFuzzer, which needs Clang" OFF)
option(CORACLE_STATIC "Link the program statically, as hack/static does" OFF)
option(CORACLE_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Layer.cmake)
include(cmake/Codegen.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.87)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)
pkg_check_modules(openssl REQUIRED IMPORTED_TARGET openssl>=3.0)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
set(private_libraries PkgConfig::curl PkgConfig::microhttpd PkgConfig::openssl PkgConfig::uv
                      PkgConfig::yaml)

# Dependencies point one way: cmd, controllers, api, lib. A layer's include path holds only itself
# and what it links, so an include against the grain does not compile.
coracle_layer(coracle_lib lib)
set_target_properties(coracle_lib PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(coracle_lib PRIVATE -fno-semantic-interposition
    -include ${PROJECT_SOURCE_DIR}/lib/controller/unchecked_reads.h)
target_include_directories(coracle_lib PUBLIC lib/include)
target_link_libraries(coracle_lib PUBLIC PkgConfig::jansson PRIVATE ${private_libraries})

# A project that takes this one in with FetchContent gets the library alone, linked statically.
if(NOT PROJECT_IS_TOP_LEVEL)
    add_library(coracle::coracle ALIAS coracle_lib)
    return()
endif()

add_library(coracle_shared SHARED $<TARGET_OBJECTS:coracle_lib>)
set_target_properties(coracle_shared PROPERTIES
    OUTPUT_NAME coracle EXPORT_NAME coracle SOVERSION 1 VERSION 1.${PROJECT_VERSION_MINOR}.${PROJECT_VERSION_PATCH}
    LINK_DEPENDS ${PROJECT_SOURCE_DIR}/lib/coracle.map)
target_include_directories(coracle_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(coracle_shared PUBLIC PkgConfig::jansson PRIVATE ${private_libraries})
target_link_options(coracle_shared PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/lib/coracle.map LINKER:--no-undefined-version)

# The program that turns CRDs into tables. It runs during the build, and is not installed.
coracle_layer(coracle_codegen codegen)
target_include_directories(coracle_codegen PUBLIC api codegen lib)
target_link_libraries(coracle_codegen PUBLIC coracle_lib)
add_executable(crdgen codegen/main.c)
target_link_libraries(crdgen PRIVATE coracle_codegen)

# These two are not linked to the library here, so that a test can put them on the shared one.
coracle_layer(coracle_api api)
target_include_directories(coracle_api PUBLIC api lib/include)
target_link_libraries(coracle_api PUBLIC PkgConfig::jansson)
file(GLOB_RECURSE crds CONFIGURE_DEPENDS manifests/crds/*.yaml)
coracle_crd_tables(coracle_api shipped_crds ${crds})

coracle_layer(coracle_controllers controllers)
target_include_directories(coracle_controllers INTERFACE controllers)
target_link_libraries(coracle_controllers PUBLIC coracle_api)

# The commands that only Coracle's own program has. They may use the library's private headers.
coracle_layer(coracle_cmd cmd)
target_include_directories(coracle_cmd PUBLIC cmd lib)
target_link_libraries(coracle_cmd PUBLIC coracle_controllers coracle_api coracle_lib)

add_executable(coracle cmd/main.c)
target_link_libraries(coracle PRIVATE coracle_cmd)
if(CORACLE_STATIC)
    target_compile_definitions(coracle PRIVATE CORACLE_STATIC)
endif()

include(cmake/Install.cmake)
include(cmake/Packages.cmake)

if(CORACLE_TESTS)
    enable_testing()
    add_subdirectory(test/tools)
    add_subdirectory(test/unit)
    add_subdirectory(test/compatibility)
    add_subdirectory(test/sim)
    add_subdirectory(test/fuzz)
endif()
