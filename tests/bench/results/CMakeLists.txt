add_library(result_fixtures STATIC fixtures.c)
target_link_libraries(result_fixtures PUBLIC bench_results scratch)
target_compile_definitions(result_fixtures PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(part csv folder merge diff overall)
    add_cmocka_test(results_${part} SOURCES test_${part}.c LIBRARIES result_fixtures)
endforeach()
