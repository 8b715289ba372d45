add_library(crossing STATIC crossing.c)
target_link_libraries(crossing PUBLIC scenes)

add_cmocka_test(tours SOURCES test_tours.c LIBRARIES crossing scratch)
add_cmocka_test(walks SOURCES test_walks.c LIBRARIES crossing scratch)
add_cmocka_test(exits SOURCES test_exits.c LIBRARIES scenes scratch)
