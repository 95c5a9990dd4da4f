# cmake --install, and the Debian package that cpack makes of it.
include(CMakePackageConfigHelpers)

list(TRANSFORM MOVIOLA_LAYERS PREPEND moviola_ OUTPUT_VARIABLE layer_targets)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Moviola)

# The component "program" is all but the library, and is what the archive holds.
install(TARGETS runner COMPONENT program)
install(TARGETS moviola ${layer_targets} EXPORT MoviolaTargets)
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/moviola FILES_MATCHING PATTERN *.hpp PATTERN assets EXCLUDE)
install(DIRECTORY configs experiments DESTINATION ${CMAKE_INSTALL_DATADIR}/moviola COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/moviola COMPONENT program)
install(FILES README.md CHANGELOG.md LICENSE CREDITS.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/moviola
        COMPONENT program)

install(EXPORT MoviolaTargets NAMESPACE Moviola:: DESTINATION ${package_folder})
configure_package_config_file(cmake/MoviolaConfig.cmake.in MoviolaConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(MoviolaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/MoviolaConfig.cmake ${PROJECT_BINARY_DIR}/MoviolaConfigVersion.cmake
              cmake/dependencies.cmake cmake/needs.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME moviola)
  set(CPACK_PACKAGE_CONTACT "The Moviola maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What dpkg-shlibdeps cannot see: downloads need certificates, OpenBLAS must be the thread-safe build, and
  # rsvg-convert makes the PDF figures.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libopenblas0-pthread, librsvg2-bin")
  # Only those who build against the library need the development packages.
  file(STRINGS scripts/packages.txt suggested REGEX "^build .*(-dev|pkg-config)$")
  list(TRANSFORM suggested REPLACE "^build " "")
  if(MOVIOLA_WITH_MPI)
    list(APPEND suggested libopenmpi-dev openmpi-bin)
  endif()
  list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
  include(CPack)
endif()
