find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS)
clustcmp_add_sources(_core src)
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
target_link_libraries(_core PRIVATE clustcmp::commands)
# Other packages bring their own HDF5 and Arrow, so the module shows nothing but its entry point.
target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(conda_prefix) # a wheel that is imported first loads the system's libstdc++, which may be too old
  target_link_options(_core PRIVATE -static-libstdc++)
endif()
target_compile_definitions(_core PRIVATE CLUSTCMP_VERSION="${PROJECT_VERSION}")
install(TARGETS _core LIBRARY DESTINATION clustcmp COMPONENT python EXCLUDE_FROM_ALL)
clustcmp_carry_modules(_core clustcmp clustcmp/lib COMPONENT python EXCLUDE_FROM_ALL)
if(SKBUILD)
  install(TARGETS clustcmp RUNTIME DESTINATION clustcmp/bin COMPONENT python)
  clustcmp_carry_modules(clustcmp clustcmp/bin clustcmp/lib COMPONENT python)
  install(FILES _clustcmp_command.py DESTINATION . COMPONENT python)
endif()

# The build folder holds a whole package, which PYTHONPATH=build/python finds.
set(package ${CMAKE_CURRENT_BINARY_DIR}/clustcmp)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${module_folder} ${package}/lib SYMBOLIC)
file(GLOB modules CONFIGURE_DEPENDS clustcmp/*.py)
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()
