foreach(name zipf_corpus contention many_threads)
  add_executable(${name} ${name}.cpp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE shardvec_job)
endforeach()

add_library(serial_share MODULE serial_share.cpp)
set_target_properties(serial_share PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(serial_share PRIVATE ${CMAKE_DL_LIBS})
