pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(TURBOJPEG REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg>=2.1)
pkg_check_modules(STB REQUIRED stb)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

add_library(scenes STATIC vector.c)
target_include_directories(scenes SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${STB_INCLUDE_DIRS})
target_link_libraries(scenes PUBLIC portaltile_headers m
                             PRIVATE PkgConfig::JANSSON PkgConfig::LIBPNG PkgConfig::XXHASH
                                     PkgConfig::TURBOJPEG ${CSV_LIBRARY})

add_subdirectory(base)
add_subdirectory(geometry)
add_subdirectory(model)
add_subdirectory(tours)
add_subdirectory(partition)
add_subdirectory(builder)
add_subdirectory(formats)
add_subdirectory(generators)
add_subdirectory(catalog)
add_subdirectory(sets)
