cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

set(SHARDVEC_REPOSITORY "" CACHE STRING "A git URL to build shardvec from, instead of using an installed one")
set(SHARDVEC_TAG main CACHE STRING "Its branch, tag or commit")

if(SHARDVEC_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(shardvec GIT_REPOSITORY ${SHARDVEC_REPOSITORY} GIT_TAG ${SHARDVEC_TAG})
  FetchContent_MakeAvailable(shardvec)
else()
  find_package(shardvec 1 REQUIRED)
endif()

add_executable(example main.cpp)
target_link_libraries(example PRIVATE shardvec::shardvec)
