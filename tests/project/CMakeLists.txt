# Tests of the project as it is delivered. They repeat nothing under a sanitizer.
add_script_test(manual test_manual.sh)
add_script_test(install test_install.sh)
add_script_test(ci_setup test_ci_setup.sh)
add_script_test(compare_commits test_compare_commits.sh)
set_tests_properties(manual install ci_setup compare_commits PROPERTIES LABELS project)

# These compile the project again, so ci/test leaves them out unless asked.
add_script_test(clone test_clone.sh)
add_script_test(embedding test_embedding.sh)
set_tests_properties(clone embedding PROPERTIES LABELS "project;rebuild")
