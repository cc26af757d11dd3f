# `cmake --install` copies the build tree's layout to any prefix. Each part installs its own helper programs.
set(WEFT_VENDORS_DIR "" CACHE PATH
    "Where to register Weft with the ICD loader. Default: /etc/OpenCL/vendors for the prefixes /usr and /usr/local")

# The build tree serves as an installation too.
include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Weft")
write_basic_package_version_file("${package}/WeftConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
configure_file(cmake/package/WeftConfig.cmake "${package}/WeftConfig.cmake" COPYONLY)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/weft")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/board" "${PROJECT_BINARY_DIR}/share/weft/board" SYMBOLIC)

install(TARGETS weft_cli DESTINATION bin)
install(TARGETS weft weft_watch DESTINATION lib)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" "${PROJECT_BINARY_DIR}/lib/weft" DESTINATION lib
        PATTERN "*.gch" EXCLUDE) # a precompiled header of 60 MB, which links can do without
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/weft" DESTINATION share PATTERN board EXCLUDE)
install(DIRECTORY runtime/include/ DESTINATION include)

# What a card's bitstream is built from, and the scripts that set its host up.
install(DIRECTORY board rtl DESTINATION share/weft
        PATTERN CMakeLists.txt EXCLUDE
        REGEX "/host/weft-[^/]*$" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                              WORLD_READ WORLD_EXECUTE)
install(FILES "${WEFT_PROTOCOL_PACKAGE}" DESTINATION share/weft/protocol)

# In the checkout's arrangement, so that the pages' links hold.
install(FILES README.md CHANGELOG.md LICENSE packaging/copyright DESTINATION share/doc/weft)
install(DIRECTORY docs DESTINATION share/doc/weft)
install(FILES examples/saxpy.c DESTINATION share/doc/weft/examples)
install(DIRECTORY examples/crc examples/fir examples/vitis DESTINATION share/doc/weft/examples
        REGEX "/examples/(crc|fir|vitis)/build$" EXCLUDE)

configure_file(packaging/VendorFile.cmake.in packaging/VendorFile.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/packaging/VendorFile.cmake")

include(packaging/Package.cmake)
