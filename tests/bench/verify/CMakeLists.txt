add_cmocka_test(reference SOURCES reference.c LIBRARIES picture_support)
add_cmocka_test(checks SOURCES checks.c LIBRARIES picture_support)
add_cmocka_test(allowances SOURCES allowances.c doctored.c LIBRARIES picture_support)
add_cmocka_test(colour_allowances SOURCES colour_allowances.c doctored.c LIBRARIES picture_support)
