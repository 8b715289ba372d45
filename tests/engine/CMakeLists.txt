add_library(test_boxes STATIC boxes.c)
target_link_libraries(test_boxes PUBLIC portaltile_headers PkgConfig::CMOCKA m)

add_cmocka_test(engine_same_bits SOURCES same_bits.c LIBRARIES test_boxes)
add_cmocka_test(engine_refusals SOURCES refusals.c LIBRARIES test_boxes)
portaltile_objects(test_bounds bounds.c) # Knows, as the engine does, whether it is sanitized.
target_link_libraries(test_bounds PRIVATE PkgConfig::CMOCKA)
add_cmocka_test(engine_bounds SOURCES $<TARGET_OBJECTS:test_bounds> LIBRARIES test_boxes)
add_cmocka_test(engine_threads SOURCES threads.c LIBRARIES PkgConfig::HWLOC)
add_cmocka_test(engine_shortages SOURCES shortages.c LIBRARIES test_boxes)
target_link_options(test_engine_shortages PRIVATE
    LINKER:--wrap=calloc,--wrap=aligned_alloc,--wrap=reallocarray,--wrap=pthread_create)

portaltile_isas(isas)
foreach(isa IN LISTS isas)
    portaltile_kernel_objects(test_kernels_${isa} ${isa} kernels.c)
    target_link_libraries(test_kernels_${isa} PRIVATE PkgConfig::CMOCKA)
    add_cmocka_test(engine_kernels_${isa} SOURCES kernels_main.c LIBRARIES test_kernels_${isa} m)
    string(TOUPPER PT_ISA_${isa} constant)
    target_compile_definitions(test_engine_kernels_${isa} PRIVATE TESTED_ISA=${constant})
    set_tests_properties(engine_kernels_${isa} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
