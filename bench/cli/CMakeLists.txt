pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)

# All but main(), so that tests can link the command with another build of the engine.
add_library(bench_cli STATIC
            benchmark_flags.c benchmarks.c cli.c commands.c conclusion.c console.c destination.c
            floor_plan.c info.c inputs.c list.c options.c render.c serve.c single_scene.c slowest.c stored.c
            suite.c tables.c values.c)
target_link_libraries(bench_cli PUBLIC bench_measure bench_report viewer PRIVATE PkgConfig::POPT)

add_executable(portalbench main.c)
# Whole, because CMake lists the dependencies of bench_cli, which call the engine, after it.
target_link_libraries(portalbench PRIVATE bench_cli
                      -Wl,--whole-archive portaltile_static -Wl,--no-whole-archive)
set_target_properties(portalbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
