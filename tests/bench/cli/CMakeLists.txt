add_cmocka_test(cli_options SOURCES options.c LIBRARIES bench_cli scratch)

add_library(shell STATIC shell.c)
target_link_libraries(shell PUBLIC scratch bench_results)
target_compile_definitions(shell PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:portalbench>")

foreach(name comparing conditions drawing meshes protecting running)
    add_cmocka_test(cli_${name} SOURCES ${name}.c LIBRARIES shell)
    add_dependencies(test_cli_${name} portalbench)
endforeach()

# The command with the faulty variants of tests/pictures.
target_compile_definitions(test_cli_comparing
                           PRIVATE FAULTY_PROGRAM="$<TARGET_FILE:portalbench_faulty>")
add_dependencies(test_cli_comparing portalbench_faulty)
target_compile_definitions(test_cli_protecting
                           PRIVATE FAULTY_PROGRAM="$<TARGET_FILE:portalbench_faulty>")
add_dependencies(test_cli_protecting portalbench_faulty)
