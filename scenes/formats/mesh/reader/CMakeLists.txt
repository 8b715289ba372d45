pkg_check_modules(ASSIMP REQUIRED assimp>=5.2)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(ASSIMP_MAJOR ${assimp_major} CACHE INTERNAL "")

add_library(mesh_reading STATIC assimp.c extract.c extract_materials.c gltf.c mtl.c named_files.c
            obj.c ply.c reader.c stl.c triangulate.c)
target_include_directories(mesh_reading SYSTEM PUBLIC ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(mesh_reading PRIVATE ASSIMP_SONAME="libassimp.so.${assimp_major}")
target_link_libraries(mesh_reading PUBLIC scenes_base PRIVATE PkgConfig::JANSSON ${CMAKE_DL_LIBS})

add_executable(mesh_reader main.c)
target_link_libraries(mesh_reader PRIVATE mesh_reading)
target_link_options(mesh_reader PRIVATE LINKER:--as-needed)
# The name is fixed, whatever a project that embeds this one sets.
set_target_properties(mesh_reader PROPERTIES DEBUG_POSTFIX ""
                      RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
