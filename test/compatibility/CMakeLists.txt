# Each folder of test/golden/releases has one release's public headers and its sample controller,
# exactly as released. Beside them is what that program printed on that release's library. To add a
# release, fill a new folder in the same way, and add its files to test/golden/SHA256SUMS.

# These files may never change, so a later compiler's warning must not stop them. A declaration that
# has gone or changed must.
add_compile_options(-Wno-error -Werror=implicit-function-declaration -Werror=int-conversion
                    -Werror=incompatible-pointer-types)
link_libraries(PkgConfig::jansson)

# Builds the sample against `headers` alone and links it to this tree's shared library. Linking by
# file name keeps the library's own include path out.
function(add_sample name sample headers)
    if(EXISTS ${sample}/main.c) # that of 0.1; later tests include site.c
        add_executable(sites_${name} ${sample}/main.c ${sample}/site.c)
        add_executable(site_test_${name} ${sample}/site_test.c ${sample}/site.c)
    else()
        add_executable(sites_${name} ${sample}/site.c)
        add_executable(site_test_${name} ${sample}/site_test.c)
    endif()
    foreach(target sites_${name} site_test_${name})
        target_include_directories(${target} PRIVATE ${headers})
        target_link_libraries(${target} PRIVATE $<TARGET_FILE:coracle_shared>)
        add_dependencies(${target} coracle_shared)
        set_target_properties(${target} PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:coracle_shared>)
    endforeach()
    add_test(NAME site_test_${name} COMMAND site_test_${name})
    add_test(NAME commands_${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-commands.sh $<TARGET_FILE:sites_${name}>
                     ${sample}/..)
endfunction()

file(GLOB releases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/test/golden/releases/[0-9]*)
foreach(folder ${releases})
    get_filename_component(release ${folder} NAME)
    add_sample(${release} ${folder}/sample-controller ${folder}/include)
    add_sample(${release}_on_new_headers ${folder}/sample-controller
               ${PROJECT_SOURCE_DIR}/lib/include)
    add_test(NAME symbols_${release}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-symbols.sh ${release}
                     $<TARGET_FILE:sites_${release}> $<TARGET_FILE:site_test_${release}>)
endforeach()
