if(SHARDVEC_PYTHON)
  set(Python_EXECUTABLE ${SHARDVEC_PYTHON})
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/shardvec)
Python_add_library(shardvec_binding MODULE WITH_SOABI binding.cpp $<TARGET_OBJECTS:shardvec_api>)
target_link_libraries(shardvec_binding PRIVATE pybind11::headers shardvec_sweep)
target_compile_definitions(shardvec_binding PRIVATE SHARDVEC_VERSION="${PROJECT_VERSION}")
target_compile_options(shardvec_binding PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(shardvec_binding PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                  CXX_VISIBILITY_PRESET hidden)

add_executable(shardvec_wheel_program ${PROJECT_SOURCE_DIR}/src/cli/main.cpp)
target_link_libraries(shardvec_wheel_program PRIVATE shardvec_cli)
set_target_properties(shardvec_wheel_program PROPERTIES OUTPUT_NAME shardvec RUNTIME_OUTPUT_DIRECTORY ${package})
add_custom_target(shardvec_python DEPENDS shardvec_binding shardvec_wheel_program)

# With links to the sources, the build folder's copy can be imported as it is.
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shardvec shardvec/*.py)
foreach(source ${sources})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/shardvec/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/slurm/train.sbatch ${package}/train.sbatch SYMBOLIC)

# wheel_build.py adds the libraries that these load.
install(TARGETS shardvec_binding shardvec_wheel_program DESTINATION shardvec COMPONENT wheel EXCLUDE_FROM_ALL)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/slurm/train.sbatch DESTINATION shardvec COMPONENT wheel EXCLUDE_FROM_ALL)
