find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(spdlog REQUIRED)

# Commands register themselves, so their objects must be linked whole.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main[^/]*\\.cpp$")
add_library(shardvec_cli OBJECT ${sources})
target_link_libraries(shardvec_cli PUBLIC shardvec_sweep shardvec_bench Boost::program_options spdlog::spdlog)
if(SHARDVEC_SANITIZE)
  target_compile_options(shardvec_cli PRIVATE -O0)  # slow to optimise with every check, and it has no hot loop
endif()

add_executable(shardvec main.cpp)
target_link_libraries(shardvec PRIVATE shardvec_cli)

if(TARGET shardvec_mpi)
  add_executable(shardvec-mpi main_mpi.cpp)
  target_link_libraries(shardvec-mpi PRIVATE shardvec_cli shardvec_mpi)
endif()
