add_library(mesh_fixture STATIC fixture.c)
target_link_libraries(mesh_fixture PUBLIC scratch)

foreach(part obj gltf formats settings)
    add_cmocka_test(mesh_${part} SOURCES test_${part}.c LIBRARIES mesh_fixture)
endforeach()
add_cmocka_test(mesh_triangulate SOURCES test_triangulate.c LIBRARIES mesh_reading)
