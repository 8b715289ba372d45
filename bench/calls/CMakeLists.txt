# For ci/timings. It links the shared libraries, as a user's program does.
add_executable(time_calls main.c)
target_link_libraries(time_calls PRIVATE portalscenes)
