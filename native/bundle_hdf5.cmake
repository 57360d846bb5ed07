# Copies libhdf5 and libblosc2, and what they need from their own prefix, beside the module.
cmake_minimum_required(VERSION 3.20)
file(GLOB linked "${PREFIX}/lib/libhdf5.so" "${PREFIX}/lib/libblosc2.so")
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${linked} RESOLVED_DEPENDENCIES_VAR needed
     UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX conflicting
     PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so)")
if(unresolved)
  message(FATAL_ERROR "libhdf5 or libblosc2 needs libraries that were not found: ${unresolved}")
endif()
foreach(name IN LISTS conflicting_FILENAMES)
  list(APPEND needed "${PREFIX}/lib/${name}")
endforeach()
file(REMOVE_RECURSE "${DESTINATION}")
file(GLOB versions "${PREFIX}/lib/libhdf5.so.*" "${PREFIX}/lib/libblosc2.so.*")
file(COPY ${versions} ${needed} DESTINATION "${DESTINATION}" FOLLOW_SYMLINK_CHAIN)
