foreach(name budget host plan statistics interleave)
    add_cmocka_test(measure_${name} SOURCES ${name}.c LIBRARIES bench_measure scratch)
endforeach()

# The command with a planted slowdown, which ci/calibrate uses too.
add_executable(portalbench_slowed ${PROJECT_SOURCE_DIR}/bench/cli/main.c ../../pictures/slowdown.c)
target_link_libraries(portalbench_slowed PRIVATE bench_cli
                      -Wl,--whole-archive portaltile_static -Wl,--no-whole-archive)
target_link_options(portalbench_slowed PRIVATE -Wl,--wrap=pt_render)

add_cmocka_test(two_builds SOURCES two_builds.c LIBRARIES shell bench_measure)
target_compile_definitions(test_two_builds PRIVATE
                           FAULTY_PROGRAM="$<TARGET_FILE:portalbench_faulty>"
                           SLOWED_PROGRAM="$<TARGET_FILE:portalbench_slowed>")
add_dependencies(test_two_builds portalbench portalbench_faulty portalbench_slowed)
