# What `cmake --install` puts where. Each component is one Debian package.

install(TARGETS coracle RUNTIME COMPONENT program)
install(DIRECTORY manifests DESTINATION ${CMAKE_INSTALL_DATADIR}/coracle COMPONENT program)
install(FILES README.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program
        PATTERN build EXCLUDE)

set(program_package coracle)
set(library_package libcoracle1)
set(development_package libcoracle-dev)
foreach(component program library development)
    install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${${component}_package}
            RENAME copyright COMPONENT ${component})
endforeach()

# Installs what the program prints when it is given the remaining arguments.
function(coracle_install_output folder name)
    set(file ${PROJECT_BINARY_DIR}/generated/${name})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    add_custom_command(OUTPUT ${file} COMMAND coracle ${ARGN} > ${file} DEPENDS coracle VERBATIM)
    add_custom_target(generated_${name} ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${folder} COMPONENT program)
endfunction()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "No man page or completions: set CMAKE_CROSSCOMPILING_EMULATOR to get them")
else()
    set(data ${CMAKE_INSTALL_DATADIR})
    coracle_install_output(${CMAKE_INSTALL_MANDIR}/man1 coracle.1 manual)
    coracle_install_output(${data}/bash-completion/completions coracle completion bash)
    coracle_install_output(${data}/zsh/vendor-completions _coracle completion zsh)
    coracle_install_output(${data}/fish/vendor_completions.d coracle.fish completion fish)
endif()

install(TARGETS coracle_shared EXPORT coracle-targets
        LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(DIRECTORY lib/include/coracle TYPE INCLUDE COMPONENT development)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(coracle-config-version.cmake COMPATIBILITY AnyNewerVersion)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/coracle)
install(EXPORT coracle-targets NAMESPACE coracle:: DESTINATION ${package_folder}
        COMPONENT development)
install(FILES cmake/coracle-config.cmake ${PROJECT_BINARY_DIR}/coracle-config-version.cmake
        DESTINATION ${package_folder} COMPONENT development)

# Relative to the file itself, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH headers_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/coracle.pc.in coracle.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/coracle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT development)
