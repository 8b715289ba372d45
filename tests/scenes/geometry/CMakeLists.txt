add_cmocka_test(bsp SOURCES test_bsp.c LIBRARIES scenes)
add_cmocka_test(polygon SOURCES test_polygon.c LIBRARIES scenes)
