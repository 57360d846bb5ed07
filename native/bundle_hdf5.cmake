# Copies libhdf5, and what it needs from its own prefix, beside the module.
cmake_minimum_required(VERSION 3.20)
file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${PREFIX}/lib/libhdf5.so" RESOLVED_DEPENDENCIES_VAR needed
     UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX conflicting
     PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so)")
if(unresolved)
  message(FATAL_ERROR "libhdf5 needs libraries that were not found: ${unresolved}")
endif()
foreach(name IN LISTS conflicting_FILENAMES)
  list(APPEND needed "${PREFIX}/lib/${name}")
endforeach()
file(REMOVE_RECURSE "${DESTINATION}")
file(GLOB hdf5 "${PREFIX}/lib/libhdf5.so.*")
file(COPY ${hdf5} ${needed} DESTINATION "${DESTINATION}" FOLLOW_SYMLINK_CHAIN)
