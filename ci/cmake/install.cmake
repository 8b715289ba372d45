# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)

# What must be built before `cmake --install`: ci/bench builds this and no test.
add_custom_target(installable)

# Relative paths let the prefix be chosen at install time, and moved afterwards.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# A library with its header, examples, pkg-config file and CMake package, whose targets are in the
# file `targets_file`. Further arguments are other targets to export with it.
function(install_library name folder targets_file)
    set(package ${CMAKE_INSTALL_LIBDIR}/cmake/${name})
    add_dependencies(installable ${name})
    install(TARGETS ${name} ${ARGN} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(FILES ${folder}/include/${name}.h TYPE INCLUDE)
    install(DIRECTORY ${folder}/examples/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
    install(EXPORT ${name} NAMESPACE ${name}:: FILE ${targets_file} DESTINATION ${package})
    write_basic_package_version_file(${name}ConfigVersion.cmake COMPATIBILITY SameMinorVersion)
    install(FILES ${PROJECT_BINARY_DIR}/${name}ConfigVersion.cmake DESTINATION ${package})
    configure_file(ci/cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The engine's own dependencies are private, so its exported targets are the whole package.
install_library(portaltile engine portaltileConfig.cmake portaltile_headers)
if(TARGET portalscenes)
    install_library(portalscenes scenes portalscenesTargets.cmake)
    configure_file(ci/cmake/portalscenesConfig.cmake.in portalscenesConfig.cmake @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/portalscenesConfig.cmake
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/portalscenes)
endif()

if(NOT PORTALBENCH_TOOL)
    return()
endif()

add_dependencies(installable portalbench)
install(TARGETS portalbench)
install(FILES ci/cmake/completion.bash RENAME portalbench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs OPTIONAL)
install(FILES README.md TYPE DOC OPTIONAL)

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT portalbench.1 VERBATIM
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:portalbench> -DVERSION=${PROJECT_VERSION}
                -DOUTPUT=portalbench.1 -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake
        DEPENDS portalbench ci/cmake/man_page.cmake)
    add_custom_target(man_page ALL DEPENDS portalbench.1)
    add_dependencies(installable man_page)
    install(FILES ${PROJECT_BINARY_DIR}/portalbench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The portalbench maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "portalbench checks and times portal traversals on generated scenes
and on meshes and Doom and Quake levels. The package also holds its renderer,
libportaltile, and its scene loader, libportalscenes, each with a header, a CMake
package and a pkg-config file.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # Also runs ldconfig on installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
# What dpkg-shlibdeps cannot see: the default set has a Freedoom map, and Assimp and Mesa are loaded
# by name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "freedoom, libassimp${ASSIMP_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1-mesa-dri")
include(CPack)
