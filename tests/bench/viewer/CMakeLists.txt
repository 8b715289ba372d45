add_cmocka_test(viewer_state SOURCES test_state.c LIBRARIES viewer scratch)
add_script_test(viewer_window test_window.sh)
