target_sources(scenes PRIVATE
    assimp.c extract.c extract_materials.c gltf.c images.c mesh.c model.c mtl.c named_files.c obj.c
    ply.c reader.c soup.c surfaces.c triangulate.c)

# Assimp is not linked: assimp.c loads it by name when the first mesh is read.
pkg_check_modules(ASSIMP REQUIRED assimp>=5.2)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(ASSIMP_MAJOR ${assimp_major} CACHE INTERNAL "")
target_include_directories(scenes SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
set_source_files_properties(assimp.c TARGET_DIRECTORY scenes PROPERTIES
    COMPILE_DEFINITIONS ASSIMP_SONAME="libassimp.so.${assimp_major}")
find_package(Threads REQUIRED)
target_link_libraries(scenes PRIVATE ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})
