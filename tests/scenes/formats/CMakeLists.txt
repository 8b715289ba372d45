add_cmocka_test(json_read SOURCES test_json_read.c LIBRARIES scratch PkgConfig::JANSSON)
add_cmocka_test(json_write SOURCES test_json_write.c LIBRARIES scratch PkgConfig::JANSSON)
add_cmocka_test(path SOURCES test_path.c LIBRARIES scratch)

add_subdirectory(doom)
add_subdirectory(mesh)
add_subdirectory(quake)
