find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_library(reference STATIC box_pixels.c cell_table.c check.c cracks.c cut_soup.c overlaps.c
                             peer_check.c projection.c recheck.c reference.c routes.c sampler.c
                             sky.c surface_tree.c tracer.c)
target_link_libraries(reference PUBLIC bench_geometry PRIVATE PkgConfig::XXHASH Threads::Threads)
# Lets the loops over a block's pixels become vector code.
target_compile_options(reference PRIVATE -fno-math-errno -fno-trapping-math)
