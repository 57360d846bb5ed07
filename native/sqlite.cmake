# better-sqlite3's own binary needs glibc 2.34. It loads one in build/Release first, so ours goes there.
set(SQLITE "${NODE_MODULES}/better-sqlite3")
file(READ "${SQLITE}/deps/defines.gypi" options)
string(REGEX MATCHALL "(HAVE|SQLITE)_[A-Z0-9_]+(=-?[0-9]+)?" options "${options}")
# The store has no use for text search or spatial indices.
list(FILTER options EXCLUDE REGEX "FTS|RTREE|GEOPOLY")

add_library(better_sqlite3 MODULE "${SQLITE}/deps/sqlite3/sqlite3.c" "${SQLITE}/src/better_sqlite3.cpp")
set_target_properties(better_sqlite3 PROPERTIES PREFIX "" SUFFIX ".node" C_VISIBILITY_PRESET hidden
                                                LIBRARY_OUTPUT_DIRECTORY "${SQLITE}/build/Release")
target_include_directories(better_sqlite3 PRIVATE "${SQLITE}/deps/sqlite3")
target_compile_definitions(better_sqlite3 PRIVATE ${options} NAPI_VERSION=10 NAPI_DISABLE_CPP_EXCEPTIONS
                                                  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
# The store waits for the disk, so more optimisation would only lengthen set-up.
target_compile_options(better_sqlite3 PRIVATE -O1 -w)
target_link_libraries(better_sqlite3 PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
