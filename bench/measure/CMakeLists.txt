find_package(benchmark 1.7 REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_library(bench_measure STATIC
            benchmark_file.c budget.c build_pair.c build_process.c protocol.c
            check.c experiment.c findings.c gbench.cpp host.c plan.c context.c culling.c
            rows.c scaling.c statistics.c timing.c interleave.c view_batch.c workload.c)
target_link_libraries(bench_measure PUBLIC bench_results peers reference scenes
                      PRIVATE benchmark::benchmark PkgConfig::XXHASH)
set_target_properties(bench_measure PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
