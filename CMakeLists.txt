cmake_minimum_required(VERSION 3.22)
project(portalbench VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A tile-based software portal renderer and its benchmark suite")

option(PORTALBENCH_TOOL "Build the portalbench command" ${PROJECT_IS_TOP_LEVEL})
option(PORTALBENCH_SCENES "Build libportalscenes even without the command" OFF)
option(PORTALBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PORTALBENCH_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds would make scenes and pictures differ between CPUs.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef
                    -Wformat=2 -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${PORTALBENCH_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_subdirectory(engine)
add_library(portaltile::portaltile ALIAS portaltile)
if(PORTALBENCH_SCENES OR PORTALBENCH_TOOL)
    add_subdirectory(scenes)
endif()
if(PORTALBENCH_TOOL)
    enable_language(CXX) # For Google Benchmark; the libraries need only C.
    add_subdirectory(bench)
endif()
if(PORTALBENCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(ci/cmake/install.cmake)
endif()
