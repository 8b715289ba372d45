pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options INCLUDE REGEX "^-[fmO]")
list(JOIN options " " options)
set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.c)
add_custom_target(build_info BYPRODUCTS ${build_info} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info}
            -DVERSION=${PROJECT_VERSION} -DTYPE=${CMAKE_BUILD_TYPE}
            "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
            "-DFLAGS=${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${options}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/build_info.cmake)

add_library(bench_results STATIC
    columns.c conditions.c config.c csv.c derived.c diff.c folder.c frame_times.c integrity.c
    json_file.c layout.c machine.c merge.c overall.c progress.c read.c results.c row_index.c
    run.c text.c verdict.c ${build_info})
add_dependencies(bench_results build_info)
target_include_directories(bench_results SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(bench_results PUBLIC scenes PkgConfig::JANSSON
                                    PRIVATE ${CSV_LIBRARY} PkgConfig::XXHASH)
