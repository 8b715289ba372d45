find_package(embree REQUIRED)

# A scene's cameras, surfaces and mip chains, for every renderer but the engine.
add_library(bench_geometry STATIC embree.c pinhole.c mips.c shapes.c surface.c)
target_link_libraries(bench_geometry PUBLIC scenes embree)
target_compile_definitions(bench_geometry PUBLIC EMBREE_MAJOR_VERSION=${embree_VERSION_MAJOR})
