# shardvec::shardvec is one shared library holding every module it needs, so that its users need find nothing else.
add_library(shardvec_library SHARED $<TARGET_OBJECTS:shardvec_api>)
# Structs grow between minor versions, so a program is compiled again for each.
add_library(shardvec::shardvec ALIAS shardvec_library)
set_target_properties(shardvec_library PROPERTIES
  OUTPUT_NAME shardvec EXPORT_NAME shardvec LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(shardvec_library PRIVATE shardvec_sweep)
target_compile_features(shardvec_library PUBLIC cxx_std_20)

target_include_directories(shardvec_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

include(GNUInstallDirs)
install(TARGETS shardvec_library EXPORT shardvec INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(NOT SHARDVEC_PROGRAMS)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shardvec)
write_basic_package_version_file(shardvec-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT shardvec NAMESPACE shardvec:: FILE shardvec-targets.cmake DESTINATION ${package_folder})
install(FILES shardvec-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/shardvec-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/shardvec DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(programs shardvec)
if(TARGET shardvec-mpi)
  list(APPEND programs shardvec-mpi)
endif()
install(TARGETS ${programs})
# Libraries from a module or a conda environment are then found without loading it.
set_target_properties(${programs} shardvec_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_custom_target(shardvec_product)
add_dependencies(shardvec_product ${programs} shardvec_library)

# Links under the original tools' names stay off PATH until a user asks for them.
set(links_folder ${CMAKE_INSTALL_LIBEXECDIR}/shardvec)
file(RELATIVE_PATH links_to_programs ${CMAKE_INSTALL_FULL_LIBEXECDIR}/shardvec ${CMAKE_INSTALL_FULL_BINDIR})
foreach(name word2vec word2phrase fasttext)
  file(CREATE_LINK ${links_to_programs}/shardvec ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${links_folder})
endforeach()

set(data_folder ${CMAKE_INSTALL_DATADIR}/shardvec)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/slurm DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The module file finds the installation from its own place, so any prefix serves, and the tree can be moved.
set(module_folder ${CMAKE_INSTALL_FULL_DATADIR}/modulefiles/shardvec)
file(RELATIVE_PATH module_to_programs ${module_folder} ${CMAKE_INSTALL_FULL_BINDIR})
file(RELATIVE_PATH module_to_manual ${module_folder} ${CMAKE_INSTALL_FULL_MANDIR})
file(RELATIVE_PATH module_to_prefix ${module_folder} ${CMAKE_INSTALL_PREFIX})
configure_file(modulefile.in modulefile @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modulefile DESTINATION ${CMAKE_INSTALL_DATADIR}/modulefiles/shardvec
        RENAME ${PROJECT_VERSION})

# The program writes its own manual, which a cross-build can do only through an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(completion ${CMAKE_CURRENT_BINARY_DIR}/completion.bash)
  add_custom_command(OUTPUT ${completion} DEPENDS shardvec VERBATIM
                     COMMAND shardvec reference --man man1 --completion ${completion})
  add_custom_target(shardvec_manual ALL DEPENDS ${completion})
  add_dependencies(shardvec_product shardvec_manual)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1 DESTINATION ${CMAKE_INSTALL_MANDIR})
  foreach(program ${programs})
    install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The shardvec project")
  set(CPACK_PACKAGE_DESCRIPTION "Packs large corpora, trains word2vec vectors on a workstation or a Slurm cluster,
and queries, scores and compares them.")
  set(CPACK_PACKAGE_FILE_NAME shardvec-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
