foreach(name budget host plan statistics interleave)
    add_cmocka_test(measure_${name} SOURCES ${name}.c LIBRARIES bench_measure scratch)
endforeach()
