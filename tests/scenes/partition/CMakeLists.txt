add_cmocka_test(partition SOURCES test_partition.c LIBRARIES scratch)
