include(builds.cmake)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET GLOBAL hwloc>=2.4)
find_package(Threads REQUIRED)

# Libraries above the engine link only this, so that each program can choose its build of the engine.
add_library(portaltile_headers INTERFACE)
target_include_directories(portaltile_headers INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

portaltile_objects(portaltile_core
    renderer.c settings.c
    base/arena.c base/error.c base/scratch.c
    world/bake.c world/box_split.c world/bvh.c world/cell_shape.c world/cells.c world/check.c
    world/clusters.c world/detail_tree.c world/details.c world/links.c world/locate.c
    world/mipmap.c world/objects.c world/openings.c world/polygon_shape.c
    world/shared_surfaces.c world/world.c
    projection/boxes.c projection/camera.c projection/viewpoint.c
    query/ray.c query/ray_details.c query/visible.c query/windows.c
    visibility/state.c
    traversal/occlusion/hierarchy.c traversal/preparation.c traversal/pvs/beam.c traversal/pvs/flow.c
    traversal/pvs/graph.c traversal/pvs/sets.c traversal/state.c
    tile/dispatch.c tile/overlay.c tile/registry.c tile/tile.c tile/worker.c
    threads/placement.c threads/pool.c threads/prepare.c threads/schedule.c)
target_link_libraries(portaltile_core PRIVATE PkgConfig::HWLOC)
set_property(GLOBAL PROPERTY PORTALTILE_PARTS portaltile_core)

# The pixel loops have long chains, which gcc interleaves only if asked.
set_source_files_properties(texturing/pixel_loops.c PROPERTIES COMPILE_OPTIONS
                            "$<$<AND:$<C_COMPILER_ID:GNU>,$<NOT:$<CONFIG:Debug>>>:-fschedule-insns;-fsched-pressure>")

portaltile_isas(isas)
foreach(isa IN LISTS isas)
    portaltile_kernel_objects(portaltile_${isa} ${isa}
        projection/project.c
        texturing/pixel_loops.c texturing/plan_blocks.c texturing/plan_strips.c texturing/sampler.c
        texturing/single_pixels.c
        visibility/clusters.c visibility/details.c visibility/fragments.c
        traversal/cell_cache.c traversal/repair.c
        tile/cracks.c tile/depths.c tile/fill.c tile/fill_clipped.c tile/fill_whole.c tile/pass.c tile/shading.c)
    set_property(GLOBAL APPEND PROPERTY PORTALTILE_PARTS portaltile_${isa})
endforeach()

# Every build of the engine has these variants.
include(traversal/variants.cmake)
foreach(list PORTALTILE_VARIANT_BUILDS PORTALTILE_VARIANT_ROWS)
    set_property(GLOBAL PROPERTY ${list} "${${list}}")
    unset(${list})
endforeach()

portaltile_library(portaltile_static STATIC)
portaltile_library(portaltile SHARED)
set_target_properties(portaltile PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
