# What `cmake --install` installs, and the .deb that `cpack` makes of it.

set(described ${PROJECT_BINARY_DIR}/described)
add_custom_command(OUTPUT ${described}/fovea.1 ${described}/fovea
  COMMAND ${CMAKE_COMMAND} -E make_directory ${described}
  COMMAND fovea_program --print-manual > ${described}/fovea.1
  COMMAND fovea_program --print-completion > ${described}/fovea
  DEPENDS fovea_program
  COMMENT "Writing the man page and the bash completion")
add_custom_target(fovea_manual ALL DEPENDS ${described}/fovea.1 ${described}/fovea)

set_target_properties(fovea fovea_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fovea_program)
install(TARGETS fovea EXPORT fovea FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${described}/fovea.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}/fovea DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY examples recipes DESTINATION ${CMAKE_INSTALL_DATADIR}/fovea
        USE_SOURCE_PERMISSIONS)
install(FILES LICENSE TYPE DOC RENAME copyright)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fovea)
write_basic_package_version_file(fovea-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT fovea NAMESPACE fovea:: FILE fovea-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/fovea-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The fovea project")
set(CPACK_PACKAGE_DESCRIPTION "Predicts where people will look and has x265 spend its bits there.
The output is ordinary HEVC. Holds the program and the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, parallel")
include(CPack)
