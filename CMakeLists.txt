cmake_minimum_required(VERSION 3.18)
project(coracle VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A Kubernetes operator, and the controller runtime under it")

option(CORACLE_TESTS "Build the unit tests, which need Check" OFF)
option(CORACLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CORACLE_FUZZ "Build test/fuzz with libFuzzer, which needs Clang" OFF)
option(CORACLE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Layer.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.85)
pkg_check_modules(gnutls REQUIRED IMPORTED_TARGET gnutls>=3.6)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

# Dependencies point one way: cmd, controllers, api, lib. A layer's include path holds only itself
# and what it links, so an include against the grain does not compile.
coracle_layer(coracle_lib lib)
set_target_properties(coracle_lib PROPERTIES OUTPUT_NAME coracle)
target_include_directories(coracle_lib PUBLIC lib/include)
target_compile_definitions(coracle_lib PUBLIC CORACLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(coracle_lib
    PUBLIC PkgConfig::jansson
    PRIVATE PkgConfig::crypto PkgConfig::curl PkgConfig::gnutls PkgConfig::microhttpd PkgConfig::uv
            PkgConfig::yaml)

coracle_layer(coracle_api api)
target_include_directories(coracle_api INTERFACE api)
target_link_libraries(coracle_api PUBLIC coracle_lib)

coracle_layer(coracle_controllers controllers)
target_include_directories(coracle_controllers INTERFACE controllers)
target_link_libraries(coracle_controllers PUBLIC coracle_api)

# The commands get their controllers from main.c, and may use the library's private headers.
coracle_layer(coracle_cmd cmd)
target_include_directories(coracle_cmd PUBLIC cmd lib)
target_link_libraries(coracle_cmd PUBLIC coracle_api PRIVATE PkgConfig::uv)

add_executable(coracle cmd/main.c)
target_link_libraries(coracle PRIVATE coracle_cmd coracle_controllers)

if(CORACLE_TESTS)
    enable_testing()
    add_subdirectory(test/tools)
    add_subdirectory(test/unit)
    add_subdirectory(test/sim)
    add_subdirectory(test/fuzz)
endif()
