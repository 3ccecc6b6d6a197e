find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/fixtures.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SHARDVEC_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files")
# Test bodies gain nothing from optimisation, and compile several times faster without it.
target_compile_options(test_support PUBLIC -O0)
target_link_libraries(test_support PUBLIC shardvec_corpus)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(test_support PRIVATE support/catch2_main.cpp)
  set_source_files_properties(support/catch2_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
else()
  target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain)
endif()

# One program for each module, from the folder of its name.
foreach(module core corpus machine settings kernels corpus_tools model exchange train vectors analysis job)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    set_target_properties(test_${module} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(test_${module} PRIVATE test_support shardvec_${module})
    add_test(NAME ${module} COMMAND test_${module})
    set_tests_properties(${module} PROPERTIES LABELS unit)
  endif()
endforeach()

add_library(other_node MODULE support/other_node.cpp)
set_target_properties(other_node PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(bench)
add_subdirectory(fuzz)

add_executable(example ${PROJECT_SOURCE_DIR}/docs/example/main.cpp)
set_target_properties(example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example PRIVATE shardvec::shardvec)

# The first python3 on PATH is often not the one that the system's packages serve.
function(has_test_modules result python)
  execute_process(COMMAND ${python} -c "import pytest, numpy, gensim" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SHARDVEC_PYTHON python3 VALIDATOR has_test_modules DOC "A Python with pytest, NumPy and gensim")

foreach(suite end_to_end slurm install)
  if(SHARDVEC_PYTHON)
    add_test(NAME ${suite} COMMAND ${SHARDVEC_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
                                   ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
    set_tests_properties(${suite} PROPERTIES ENVIRONMENT SHARDVEC_BUILD=${PROJECT_BINARY_DIR})
  else()
    add_test(NAME ${suite} COMMAND ${CMAKE_COMMAND} -E echo "1 skipped in all: no python3 has pytest, NumPy and gensim")
  endif()
  set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "(^|\n)[0-9]+ skipped in " TIMEOUT 1200)
endforeach()
