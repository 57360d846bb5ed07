cmake_minimum_required(VERSION 3.20)
project(fiducial LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(NODE_MODULES "${CMAKE_CURRENT_SOURCE_DIR}/../node_modules")
set(BUNDLED_HDF5 "" CACHE PATH "Prefix of a pinned HDF5 and Blosc2 to bundle; empty takes the system's")
set(MODULE_DIRECTORY "${CMAKE_BINARY_DIR}" CACHE PATH "Where fiducial.node and its libraries go")

find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_library(BLOSC_LIBRARY blosc REQUIRED)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)

include(embed_kernels.cmake)

file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS "*.cpp")
add_library(fiducial MODULE ${SOURCES})
set_target_properties(fiducial PROPERTIES PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY "${MODULE_DIRECTORY}"
                                          BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")
target_include_directories(fiducial PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(fiducial SYSTEM PRIVATE "${NODE_MODULES}/node-addon-api"
                                                   "${NODE_MODULES}/node-api-headers/include")
target_compile_definitions(fiducial PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS CL_TARGET_OPENCL_VERSION=120)
# No contraction into fused multiply-adds, so that every instruction set rounds alike. The two other
# floating-point flags let loops vectorise and change no result.
target_compile_options(fiducial PRIVATE -Wall -Wextra -fopenmp-simd -ffp-contract=off -fno-math-errno
                                        -fno-trapping-math)
# Parsing these again for every file is much of the build's time.
target_precompile_headers(fiducial PRIVATE <algorithm> <array> <atomic> <cmath> <functional> <memory> <mutex>
                                           <numeric> <optional> <span> <string> <thread> <vector> <napi.h>)
# RPATH, unlike RUNPATH, also serves the libraries' own dependencies, which a package carries.
target_link_options(fiducial PRIVATE -Wl,--disable-new-dtags)
target_link_libraries(fiducial PRIVATE Threads::Threads TIFF::TIFF ZLIB::ZLIB BZip2::BZip2 PNG::PNG JPEG::JPEG
                                       ${BLOSC_LIBRARY} ${LZ4_LIBRARY} ${ZSTD_LIBRARY} ${NETTLE_LIBRARY} ${CMAKE_DL_LIBS})

if(BUNDLED_HDF5)
  # Only HDF5's own headers are exposed: the prefix also holds zlib's and others that must not shadow the system's.
  file(GLOB HDF5_HEADERS "${BUNDLED_HDF5}/include/H5*.h" "${BUNDLED_HDF5}/include/hdf5.h")
  file(COPY ${HDF5_HEADERS} DESTINATION "${CMAKE_CURRENT_BINARY_DIR}/hdf5")
  target_include_directories(fiducial SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/hdf5")
  target_link_libraries(fiducial PRIVATE "${BUNDLED_HDF5}/lib/libhdf5.so")
  add_custom_command(TARGET fiducial POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DPREFIX=${BUNDLED_HDF5}" "-DDESTINATION=${MODULE_DIRECTORY}/lib"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/bundle_hdf5.cmake")
else()
  find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
  target_link_libraries(fiducial PRIVATE HDF5::HDF5)
  set_target_properties(fiducial PROPERTIES INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# Older systems have no Blosc2. A build without it refuses such datasets by name.
if(BUNDLED_HDF5 AND EXISTS "${BUNDLED_HDF5}/lib/libblosc2.so")
  set(BLOSC2 "${BUNDLED_HDF5}/lib/libblosc2.so")
  set_source_files_properties(codecs/blosc2.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${BUNDLED_HDF5}/include")
else()
  find_library(SYSTEM_BLOSC2 blosc2)
  find_path(SYSTEM_B2ND b2nd.h)
  if(SYSTEM_BLOSC2 AND SYSTEM_B2ND)
    set(BLOSC2 "${SYSTEM_BLOSC2}")
  endif()
endif()
if(BLOSC2)
  set_source_files_properties(codecs/blosc2.cpp PROPERTIES COMPILE_DEFINITIONS FIDUCIAL_HAS_BLOSC2)
  target_link_libraries(fiducial PRIVATE "${BLOSC2}")
endif()
