# Run by CPack on the staged installation: puts its public parts where a Debian system looks for them.
set(stage "${CPACK_TEMPORARY_DIRECTORY}")
set(prefix "${stage}${CPACK_PACKAGING_INSTALL_PREFIX}")
set(share "${stage}/usr/share")

function(link_from_usr path)
  get_filename_component(folder "${stage}/usr/${path}" DIRECTORY)
  file(RELATIVE_PATH target "${folder}" "${prefix}/${path}")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${target}" "${stage}/usr/${path}" SYMBOLIC)
endfunction()

file(GLOB headers RELATIVE "${prefix}" "${prefix}/include/CL/*.h")
foreach(path bin/weft lib/cmake/Weft ${headers})
  link_from_usr(${path})
endforeach()

file(MAKE_DIRECTORY "${share}")
foreach(folder bash-completion doc man)
  file(RENAME "${prefix}/share/${folder}" "${share}/${folder}")
endforeach()
configure_file("${prefix}/icd/weft.icd" "${stage}/etc/OpenCL/vendors/weft.icd" COPYONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides" "${share}/lintian/overrides/weft" COPYONLY)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file("${CMAKE_CURRENT_LIST_DIR}/changelog.in" "${share}/doc/weft/changelog" @ONLY)
execute_process(COMMAND gzip -9n "${share}/doc/weft/changelog" "${share}/man/man1/weft.1" COMMAND_ERROR_IS_FATAL ANY)

# Debian's LLVM is on the loader's own path too.
file(RPATH_REMOVE FILE "${prefix}/libexec/weft-compiler")
# Whatever the umask.
execute_process(COMMAND chmod -R u=rwX,go=rX "${stage}" COMMAND_ERROR_IS_FATAL ANY)
