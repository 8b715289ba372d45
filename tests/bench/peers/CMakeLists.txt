add_cmocka_test(peers SOURCES test_peers.c LIBRARIES peers reference scratch)
target_link_options(test_peers PRIVATE -Wl,--wrap=embree_trace_packet)

find_path(GLVND_INCLUDE_DIR glvnd/libeglabi.h)
if(PORTALBENCH_EGL AND EGL_FOUND AND GLVND_INCLUDE_DIR)
    add_library(other_vendor MODULE other_vendor.c)
    target_include_directories(other_vendor SYSTEM PRIVATE ${GLVND_INCLUDE_DIR})
    add_script_test(other_vendor test_other_vendor.sh)
endif()
