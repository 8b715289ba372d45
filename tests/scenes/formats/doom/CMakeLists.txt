add_library(wad_writer STATIC wad_writer.c)
target_link_libraries(wad_writer PUBLIC scenes)

foreach(topic cells files looks)
    add_cmocka_test(doom_${topic} SOURCES test_${topic}.c fixture.c LIBRARIES wad_writer scratch)
endforeach()
add_cmocka_test(doom_zdoom SOURCES test_zdoom.c fixture.c
                LIBRARIES wad_writer scratch PkgConfig::TURBOJPEG)
