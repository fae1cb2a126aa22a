# Adds to `target` the array `name` of struct crd, made from the CRDs in the files that follow.
# A cross build runs crdgen through CMAKE_CROSSCOMPILING_EMULATOR.
function(coracle_crd_tables target name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    add_custom_command(
        OUTPUT ${output}
        COMMAND crdgen ${name} ${output} ${ARGN}
        DEPENDS crdgen ${ARGN}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
