set(app_id org.eigenfaces.Eigenfaces)
set(resources "${PROJECT_SOURCE_DIR}/resources")

install(TARGETS eigenfaces eigenfaces-cli)
# A library is made readable by its owner alone, but the sample is everyone's.
install(DIRECTORY "${ASSET_DIR}/" DESTINATION "${CMAKE_INSTALL_DATADIR}/eigenfaces"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
install(FILES "${resources}/${app_id}.desktop" DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES "${resources}/${app_id}.metainfo.xml" DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
install(FILES "${resources}/${app_id}.mime.xml" DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages"
    RENAME "${app_id}.xml")
install(FILES "${resources}/icons/app.svg" DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps"
    RENAME "${app_id}.svg")
install(FILES "${resources}/eigenfaces.1" "${resources}/eigenfaces-cli.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")

set(doc_dir "${CMAKE_INSTALL_DATADIR}/doc/eigenfaces")
install(FILES ../README.md ../CHANGELOG.md ../NOTICES.md DESTINATION "${doc_dir}")
install(FILES ../LICENSE DESTINATION "${doc_dir}" RENAME copyright)
install(DIRECTORY ../docs DESTINATION "${doc_dir}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME eigenfaces)
set(CPACK_PACKAGE_CONTACT "The Eigenfaces project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Browse the eigenfaces of a folder of photos, watch a face being rebuilt,\nand identify people in photos or on a webcam, all on your own machine.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Plugins and fonts are loaded at run time, so dpkg-shlibdeps cannot see them.
# OpenBLAS's serial variant is not thread-safe.
set(libraries "libopenblas0-pthread, libqt6sql6-sqlite, qt6-image-formats-plugins, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, fonts-inter, fonts-dejavu-core, shared-mime-info, hicolor-icon-theme")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
include(CPack)
