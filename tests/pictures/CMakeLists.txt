add_library(picture_support STATIC canvas.c random_camera.c random_parts.c random_world.c rooms.c
                                   fixture.c)
target_link_libraries(picture_support PUBLIC reference PkgConfig::CMOCKA)

add_cmocka_test(picture_cases SOURCES cases.c LIBRARIES picture_support)
add_cmocka_test(picture_properties SOURCES properties.c LIBRARIES picture_support)
add_cmocka_test(picture_soups SOURCES soups.c random_soup.c LIBRARIES picture_support)
add_cmocka_test(picture_precision SOURCES precision.c LIBRARIES picture_support)
add_cmocka_test(picture_cameras SOURCES cameras.c LIBRARIES picture_support)
add_cmocka_test(picture_queries SOURCES queries.c LIBRARIES picture_support)
add_cmocka_test(picture_counters SOURCES counters.c LIBRARIES picture_support)
add_cmocka_test(picture_layers SOURCES layers.c LIBRARIES picture_support)
add_cmocka_test(picture_footprints SOURCES footprints.c LIBRARIES picture_support)
add_cmocka_test(picture_textures SOURCES textures.c LIBRARIES picture_support)
add_cmocka_test(picture_preparation SOURCES preparation.c LIBRARIES picture_support)

# A second engine, with variants that the checker and the verdicts must catch.
portaltile_variant(wrong-shared-flag faulty.c clipped "one drawn flag for all visits" FAULT=SHARED_FLAG)
portaltile_variant(wrong-visited-flag faulty.c clipped "each cell entered once" FAULT=VISITED_FLAG)
portaltile_variant(wrong-any-vertex faulty.c clipped "inside if a vertex is" FAULT=ANY_VERTEX)
portaltile_variant(wrong-small-window faulty.c clipped "windows a pixel too narrow" FAULT=SMALL_WINDOW)
portaltile_variant(wrong-no-culling faulty.c whole "back faces drawn" FAULT=NO_CULLING)
portaltile_variant(nested-slow ${PROJECT_SOURCE_DIR}/engine/traversal/nested.c "clipped;whole"
                   "nested, with a planted delay")
portaltile_variant(portals-last variants/portals_last.c "clipped;whole" "walls first, then portals")
portaltile_variant(nearest-first variants/nearest_first.c "clipped;whole" "nested, nearest polygon first")
portaltile_library(portaltile_faulty STATIC)
add_cmocka_test(picture_faults SOURCES faults.c LIBRARIES picture_support ENGINE portaltile_faulty)

add_executable(portalbench_faulty ${PROJECT_SOURCE_DIR}/bench/cli/main.c slowdown.c)
target_link_libraries(portalbench_faulty PRIVATE bench_cli
                      -Wl,--whole-archive portaltile_faulty -Wl,--no-whole-archive)
target_link_options(portalbench_faulty PRIVATE -Wl,--wrap=pt_render)
