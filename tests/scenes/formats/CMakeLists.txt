add_cmocka_test(json_read SOURCES test_json_read.c LIBRARIES scratch PkgConfig::JANSSON)
add_cmocka_test(json_write SOURCES test_json_write.c LIBRARIES scratch PkgConfig::JANSSON)
add_cmocka_test(path SOURCES test_path.c LIBRARIES scratch)

add_subdirectory(doom)
add_subdirectory(mesh)
add_subdirectory(quake)

find_package(ZLIB REQUIRED)
add_library(archive_writer STATIC archive_writer.c)
target_link_libraries(archive_writer PRIVATE scenes ZLIB::ZLIB)
add_cmocka_test(archives SOURCES test_archives.c
                LIBRARIES archive_writer sample_bsp scratch wad_writer)
