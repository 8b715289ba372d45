pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(TURBOJPEG REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg>=2.1)
pkg_check_modules(STB REQUIRED stb)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# What the mesh reader, which is a program of its own, shares with the rest.
add_library(scenes_base STATIC vector.c)
target_include_directories(scenes_base SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${STB_INCLUDE_DIRS})
target_link_libraries(scenes_base PUBLIC portaltile_headers m
                      PRIVATE PkgConfig::LIBPNG PkgConfig::XXHASH PkgConfig::TURBOJPEG
                              PkgConfig::JANSSON ${CSV_LIBRARY} Threads::Threads)

# The command and the tests link this, and so reach past the public header.
add_library(scenes STATIC)
target_include_directories(scenes PUBLIC include)
target_link_libraries(scenes PUBLIC scenes_base PRIVATE PkgConfig::JANSSON PkgConfig::XXHASH)

add_library(portalscenes SHARED $<TARGET_OBJECTS:scenes>)
add_library(portalscenes::portalscenes ALIAS portalscenes)
target_include_directories(portalscenes INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(portalscenes PUBLIC portaltile PRIVATE scenes)
set_target_properties(portalscenes PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_property(TARGET portalscenes APPEND PROPERTY INSTALL_RPATH $ORIGIN) # For libportaltile.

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
