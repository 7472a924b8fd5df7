# Some formats load a module when a file needs it, which keeps their libraries out of every other run's start.
set(module_folder ${PROJECT_BINARY_DIR}/lib/clustcmp)
file(MAKE_DIRECTORY ${module_folder})
set(modules_of_formats clustcmp_archive clustcmp_arrow clustcmp_tiff)

# Makes a module that only links `library`, whose symbols dlsym finds through it. Unlike a library loaded by its own
# name, that is a need which auditwheel and dpkg-shlibdeps see.
function(clustcmp_add_linking_module name library)
  file(CONFIGURE OUTPUT empty.c CONTENT "")
  add_library(${name} MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${module_folder})
endfunction()

# Lets a program or Python module that links the formats find those modules. It is installed in `own_folder`, and
# this installs what it loads in `folder`, with any further arguments to install().
function(clustcmp_carry_modules target own_folder folder)
  file(RELATIVE_PATH way /${own_folder} /${folder})
  add_dependencies(${target} ${modules_of_formats})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${way})
  install(TARGETS ${modules_of_formats} LIBRARY DESTINATION ${folder} ${ARGN})
  install(FILES ${arrow_carried} DESTINATION ${folder} ${ARGN})
endfunction()
