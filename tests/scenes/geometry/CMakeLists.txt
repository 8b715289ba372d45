add_cmocka_test(bsp SOURCES test_bsp.c LIBRARIES scenes)
