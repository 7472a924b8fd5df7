# Some formats load a module when a file needs it, which keeps their libraries out of every other run's start.
set(module_folder ${PROJECT_BINARY_DIR}/modules)

# Lets a program or Python module that links the formats find those modules. It is installed in `own_folder`, and
# this installs what it loads in `folder`, with any further arguments to install().
function(clustcmp_carry_modules target own_folder folder)
  file(RELATIVE_PATH way /${own_folder} /${folder})
  add_dependencies(${target} clustcmp_arrow clustcmp_tiff)
  set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${module_folder})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${way})
  install(TARGETS clustcmp_arrow clustcmp_tiff LIBRARY DESTINATION ${folder} ${ARGN})
  install(FILES ${arrow_carried} DESTINATION ${folder} ${ARGN})
endfunction()
