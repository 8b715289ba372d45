pkg_check_modules(LIBPNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

# Version 4 calls its build for a script element "umd"; its chart.js is a module.
find_file(PORTALBENCH_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
          PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES share/javascript/chart.js share/nodejs/chart.js/dist
                        lib/node_modules/chart.js/dist
          DOC "Chart.js 3 or 4 as one script for a browser; OFF to build without charts")
if(PORTALBENCH_CHART_JS)
    set(chart_library ${PORTALBENCH_CHART_JS})
else()
    message(STATUS "Chart.js was not found, so reports will have no charts: "
                   "install libjs-chart.js or set PORTALBENCH_CHART_JS")
endif()

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(scripts elements model charts chart_keys speedups scene sweeps history trends runs tables main)
list(TRANSFORM scripts REPLACE "(.+)" "${page}/\\1.js")
list(JOIN scripts "|" script_list)
set(assets page_markup=${page}/page.html page_forms=${page}/forms.html page_style=${page}/page.css
           page_scripts=${script_list} page_chart_library=${chart_library})
add_custom_command(OUTPUT assets.c VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" -DOUTPUT=assets.c
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${page}/page.html ${page}/forms.html
            ${page}/page.css ${scripts} ${chart_library})

add_library(bench_report STATIC
    answer.c answer_peers.c answer_picture.c answer_speed.c answer_terms.c answer_times.c
    ci_files.c dates.c history.c
    page.c page_data.c page_frames.c page_trends.c publish.c render_command.c report.c standings.c
    thumbnail.c ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_link_libraries(bench_report PUBLIC bench_results
                                   PRIVATE PkgConfig::LIBPNG PkgConfig::ZLIB)
