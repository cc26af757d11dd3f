# Run by CPack: makes the .deb depend on the packages of the files that Package.cmake lists.

# The file, and each symbolic link on the way to it, as those may belong to other packages.
function(follow_links file result)
  set(chain "${file}")
  while(IS_SYMLINK "${file}")
    get_filename_component(folder "${file}" DIRECTORY)
    file(READ_SYMLINK "${file}" file)
    get_filename_component(file "${file}" ABSOLUTE BASE_DIR "${folder}")
    list(APPEND chain "${file}")
  endwhile()
  set(${result} "${chain}" PARENT_SCOPE)
endfunction()

function(find_owners result)
  foreach(file IN LISTS ARGN)
    follow_links("${file}" chain)
    list(APPEND paths ${chain})
    list(GET chain -1 target)
    list(APPEND targets "${target}")
  endforeach()
  # Each line is "PACKAGE: PATH" or "PACKAGE:ARCHITECTURE: PATH".
  execute_process(COMMAND dpkg-query --search ${paths} OUTPUT_VARIABLE lines ERROR_QUIET)
  foreach(target IN LISTS targets)
    string(FIND "${lines}" ": ${target}\n" position)
    if(position LESS 0)
      message(FATAL_ERROR "A .deb must be built with Debian's own tools, but no package owns ${target}")
    endif()
  endforeach()
  string(REGEX MATCHALL "\n[a-z0-9.+-]+:" owners "\n${lines}")
  list(TRANSFORM owners REPLACE "[\n:]" "")
  list(REMOVE_DUPLICATES owners)
  set(${result} ${owners} PARENT_SCOPE)
endfunction()

find_owners(depends ${CPACK_WEFT_ANY_RELEASE})
find_owners(pinned ${CPACK_WEFT_SAME_RELEASE})
foreach(package IN LISTS pinned)
  execute_process(COMMAND dpkg-query --show [[--showformat=${Version}]] ${package} OUTPUT_VARIABLE version
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "-[^-]*$" "" release "${version}")
  # Every Debian revision of the release sorts between these.
  list(APPEND depends "${package} (>= ${release})" "${package} (<< ${release}.0~)")
endforeach()
list(APPEND depends graphviz) # by name, as the build does not need it
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
