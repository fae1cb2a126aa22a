# A static library of every C file under `folder` but main.c: a new file needs no entry anywhere.
function(coracle_layer target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
