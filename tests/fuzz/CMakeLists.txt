option(PORTALBENCH_FUZZ "Link the fuzzer; needs clang and -fsanitize=fuzzer-no-link" OFF)

# The readers compile worlds but draw none, and instrumenting the kernels would take many minutes.
get_target_property(world_sources portaltile_core SOURCES)
list(FILTER world_sources INCLUDE REGEX "^(base|world|projection|query)/")
list(TRANSFORM world_sources PREPEND ${PROJECT_SOURCE_DIR}/engine/)
add_library(worlds_only STATIC ${world_sources})
target_link_libraries(worlds_only PUBLIC portaltile_headers m)

find_package(ZLIB REQUIRED)
add_library(fuzzed_readers STATIC meshes.c readers.c soup.c support.c)
target_link_libraries(fuzzed_readers PUBLIC bench_report scenes PRIVATE mesh_reading ZLIB::ZLIB)

add_library(fuzzer_entry OBJECT fuzzer.c)
target_link_libraries(fuzzer_entry PUBLIC fuzzed_readers)

add_cmocka_test(seeds SOURCES test_seeds.c mesh_seeds.c LIBRARIES fuzzed_readers archive_writer sample_bsp scratch
                result_fixtures wad_writer ENGINE worlds_only)

if(PORTALBENCH_FUZZ)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzzer_entry -fsanitize=fuzzer
                          -Wl,--whole-archive worlds_only -Wl,--no-whole-archive)
endif()
