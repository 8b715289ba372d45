# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/portaltile)
install(TARGETS portaltile portaltile_headers EXPORT portaltile
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES engine/include/portaltile.h TYPE INCLUDE)
# The shared library's own dependencies are private, so its exported target is the whole package.
install(EXPORT portaltile NAMESPACE portaltile:: FILE portaltileConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(portaltileConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/portaltileConfigVersion.cmake DESTINATION ${package_folder})

# Relative paths let the prefix be chosen at install time, and moved afterwards.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(ci/cmake/portaltile.pc.in portaltile.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/portaltile.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PORTALBENCH_TOOL)
    return()
endif()

# What must be built before `cmake --install`: ci/bench builds this and no test.
add_custom_target(installable)
add_dependencies(installable portalbench portaltile)

install(TARGETS portalbench)
install(FILES ci/cmake/completion.bash RENAME portalbench
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs OPTIONAL)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY engine/examples/ scenes/examples/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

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
and on Doom and Quake levels. The package also holds its renderer, libportaltile,
with the header, a CMake package and a pkg-config file.")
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
