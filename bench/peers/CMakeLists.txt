find_package(Threads REQUIRED)
add_library(peers STATIC thread_pool.c floor.c peer.c embree/embree.c embree/meshes.c)
target_link_libraries(peers PUBLIC bench_geometry PRIVATE Threads::Threads)

option(PORTALBENCH_EGL "Build the llvmpipe peer if EGL is found" ON)
if(PORTALBENCH_EGL)
    pkg_check_modules(EGL IMPORTED_TARGET egl opengl)
endif()
if(PORTALBENCH_EGL AND EGL_FOUND)
    pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
    target_sources(peers PRIVATE llvmpipe/framebuffer.c llvmpipe/autotune.c llvmpipe/context.c
                   llvmpipe/llvmpipe.c llvmpipe/order.c llvmpipe/overlaps.c llvmpipe/draw_state.c
                   llvmpipe/visible_set.c llvmpipe/shared_vertices.c llvmpipe/triangles.c)
    target_link_libraries(peers PRIVATE PkgConfig::EGL PkgConfig::XXHASH ${CMAKE_DL_LIBS})
    target_compile_definitions(peers PRIVATE HAVE_EGL)
endif()
