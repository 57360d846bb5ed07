cmake_minimum_required(VERSION 3.20)
project(fiducial LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(NODE_MODULES "${CMAKE_CURRENT_SOURCE_DIR}/../node_modules")
set(TOOLCHAIN "" CACHE PATH "Prefix of the pinned compiler and libraries; empty takes the system's")
set(MODULE_DIRECTORY "${CMAKE_BINARY_DIR}" CACHE PATH "Where fiducial.node goes")

if(TOOLCHAIN)
  set(CMAKE_PREFIX_PATH "${TOOLCHAIN}")
  set(CMAKE_FIND_ROOT_PATH "${TOOLCHAIN}")
  set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
  # The oldest systems have an older C++ library. Ours stays private, since OpenCL drivers load the system's.
  add_link_options(-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -Wl,--as-needed)
endif()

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

include_directories(SYSTEM "${NODE_MODULES}/node-addon-api" "${NODE_MODULES}/node-api-headers/include")
include(embed_kernels.cmake)

file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS "*.cpp")
add_library(fiducial MODULE ${SOURCES})
set_target_properties(fiducial PROPERTIES PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY "${MODULE_DIRECTORY}")
target_include_directories(fiducial PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(fiducial PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS CL_TARGET_OPENCL_VERSION=120)
# No contraction into fused multiply-adds, so that every instruction set rounds alike. The two other
# floating-point flags let loops vectorise and change no result.
target_compile_options(fiducial PRIVATE -Wall -Wextra -fopenmp-simd -ffp-contract=off -fno-math-errno
                                        -fno-trapping-math)
# Parsing these again for every file is much of the build's time.
target_precompile_headers(fiducial PRIVATE <algorithm> <array> <atomic> <cmath> <functional> <memory> <mutex>
                                           <numeric> <optional> <span> <string> <thread> <vector> <napi.h>)
target_link_libraries(fiducial PRIVATE Threads::Threads TIFF::TIFF ZLIB::ZLIB BZip2::BZip2 PNG::PNG JPEG::JPEG
                                       ${BLOSC_LIBRARY} ${LZ4_LIBRARY} ${ZSTD_LIBRARY} ${NETTLE_LIBRARY} ${CMAKE_DL_LIBS})

if(TOOLCHAIN)
  target_link_libraries(fiducial PRIVATE "${TOOLCHAIN}/lib/libhdf5.so")
  include(sqlite.cmake)
else()
  find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
  target_link_libraries(fiducial PRIVATE HDF5::HDF5)
endif()

# Older systems have no Blosc2. A build without it refuses such datasets by name.
find_library(BLOSC2_LIBRARY blosc2)
find_path(B2ND_FOLDER b2nd.h)
if(BLOSC2_LIBRARY AND B2ND_FOLDER)
  set_source_files_properties(codecs/blosc2.cpp PROPERTIES COMPILE_DEFINITIONS FIDUCIAL_HAS_BLOSC2)
  target_link_libraries(fiducial PRIVATE "${BLOSC2_LIBRARY}")
endif()
