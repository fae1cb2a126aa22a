add_executable(object_tool object_tool.c)
target_include_directories(object_tool PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(object_tool PRIVATE coracle_lib)
