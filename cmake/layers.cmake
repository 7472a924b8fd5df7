# Gives a target every source file in and below a folder. Each subfolder is compiled as one unit, since
# most of the time goes to the headers that its files share; -DCLUSTCMP_UNITY=OFF suits editing better.
function(clustcmp_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLUSTCMP_UNITY} UNITY_BUILD_MODE GROUP)
  list(FILTER sources EXCLUDE REGEX "kernels.cpp$") # Highway includes these again for each instruction set
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH subfolder)
    string(MAKE_C_IDENTIFIER "${target}/${subfolder}" unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# Makes the library clustcmp::<name> from every source file in and below the current folder.
function(clustcmp_add_layer name)
  add_library(clustcmp_${name} STATIC)
  clustcmp_add_sources(clustcmp_${name} .)
  add_library(clustcmp::${name} ALIAS clustcmp_${name})
  set_target_properties(clustcmp_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(clustcmp_${name} PUBLIC cxx_std_20)
  target_include_directories(
    clustcmp_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
           $<INSTALL_INTERFACE:include>)
endfunction()
