# Tests of the project as it is delivered. They repeat nothing under a sanitizer.
add_executable(png_to_ppm png_to_ppm.c)
target_link_libraries(png_to_ppm PRIVATE scenes_base)

add_script_test(manual test_manual.sh)
add_script_test(install test_install.sh)
add_script_test(ci_setup test_ci_setup.sh)
add_script_test(compare_commits test_compare_commits.sh)
add_script_test(includes test_includes.sh)
add_script_test(timed_calls test_timed_calls.sh)
set_tests_properties(manual install timed_calls includes ci_setup compare_commits PROPERTIES LABELS project)

# These compile the project again, so ci/test leaves them out unless asked.
add_script_test(clone test_clone.sh)
add_script_test(embedding test_embedding.sh)
set_tests_properties(clone embedding PROPERTIES LABELS "project;rebuild")

add_subdirectory(released)
