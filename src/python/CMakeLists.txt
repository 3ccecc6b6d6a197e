if(SHARDVEC_PYTHON)
  set(Python_EXECUTABLE ${SHARDVEC_PYTHON})
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/shardvec)
Python_add_library(shardvec_binding MODULE WITH_SOABI binding.cpp $<TARGET_OBJECTS:shardvec_api>)
target_link_libraries(shardvec_binding PRIVATE pybind11::headers shardvec_job)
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

# A wheel carries every library but the system's C and C++ ones. The old kind of search path also serves the libraries'
# own dependencies. Under conda, the environment supplies them all.
set(parts shardvec_binding shardvec_wheel_program)
foreach(part ${parts})
  target_link_options(${part} PRIVATE LINKER:--disable-new-dtags)
endforeach()
set_target_properties(${parts} PROPERTIES INSTALL_RPATH $ORIGIN/lib)
install(TARGETS ${parts} RUNTIME_DEPENDENCY_SET libraries DESTINATION shardvec COMPONENT wheel EXCLUDE_FROM_ALL)
if(NOT DEFINED ENV{CONDA_BUILD})
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION shardvec/lib COMPONENT wheel EXCLUDE_FROM_ALL
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
  # A wheel holds no links, so each library takes the name that it is loaded by.
  install(CODE [[
    file(GLOB libraries $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/shardvec/lib/*)
    foreach(library ${libraries})
      if(IS_SYMLINK ${library})
        file(REAL_PATH ${library} real)
        file(RENAME ${real} ${library})
      endif()
    endforeach()]] COMPONENT wheel EXCLUDE_FROM_ALL)
endif()
