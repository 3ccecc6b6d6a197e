cmake_minimum_required(VERSION 3.25)
project(shardvec VERSION 1.1.0 DESCRIPTION "A fast, trustworthy word2vec trainer" LANGUAGES C CXX)

option(SHARDVEC_PROGRAMS "Build the programs as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(SHARDVEC_TESTS "Build the tests" ${SHARDVEC_PROGRAMS})
option(SHARDVEC_BINDINGS "Build the Python package, in python/ of the build folder" OFF)
option(SHARDVEC_WERROR "Treat warnings as errors" OFF)
option(SHARDVEC_SANITIZE "Build with ASan and UBSan, and with Clang also the fuzz targets" OFF)
option(SHARDVEC_RACES "Build with ThreadSanitizer; it needs Clang, whose OpenMP tells it of its barriers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O3)  # a parent that chose no build type still wants a fast trainer
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing the same headers for every file would take most of a build's time, so a module is compiled as one unit.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion $<$<BOOL:${SHARDVEC_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The first takes a unit's sources for headers, and the second fires inside std::string.
  add_compile_options(-Wno-subobject-linkage $<$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>:-Wno-restrict>)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # `omp simd` is a wish, which sanitizers and low optimisation levels deny.
  add_compile_options(-Wno-pass-failed)
endif()
if(SHARDVEC_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SHARDVEC_RACES)
  add_compile_options(-O1 -g1 -fsanitize=thread -DSHARDVEC_RACES)
  add_link_options(-fsanitize=thread)
endif()

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# A module is the library shardvec_<name>, made of every source in its folder. Arguments go to target_link_libraries.
function(shardvec_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(shardvec_${name} STATIC ${sources})
  set_target_properties(shardvec_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(shardvec_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                                                     ${PROJECT_SOURCE_DIR})
  target_link_libraries(shardvec_${name} ${ARGN})
endfunction()

foreach(folder src/core src/files src/corpus src/machine src/settings src/kernels src/text corpus_tools src/model src/exchange src/train
               src/vectors src/numerics src/report src/analysis src/job src/sweep src/bench src/api)
  add_subdirectory(${folder})
endforeach()
if(SHARDVEC_SANITIZE)
  # The unrolled tiles take minutes to compile with every check. Their risk is a stray access, which ASan still sees.
  set_source_files_properties(src/kernels/update.cpp src/kernels/thinned.cpp TARGET_DIRECTORY shardvec_kernels PROPERTIES
                              COMPILE_OPTIONS "-g0;-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope")
endif()
if(SHARDVEC_PROGRAMS)
  add_subdirectory(src/mpi)
  add_subdirectory(src/cli)
endif()

# The hot loops are in the other modules, and optimising these would only slow the build.
function(shardvec_optimise level)
  foreach(module ${ARGN})
    if(TARGET shardvec_${module})
      target_compile_options(shardvec_${module} PRIVATE $<$<CONFIG:Release>:-O${level}>)
    endif()
  endforeach()
endfunction()
shardvec_optimise(0 machine settings)
# cli is linked first, so all the modules run its copy of the JSON templates.
shardvec_optimise(1 numerics report analysis job sweep bench api cli)
shardvec_optimise(2 vectors)

add_subdirectory(src/install)
if(SHARDVEC_TESTS)
  include(tests/find_python.cmake)
endif()
if(SHARDVEC_BINDINGS)
  add_subdirectory(src/python)
endif()

if(SHARDVEC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
