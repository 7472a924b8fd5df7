# Makes the library clustcmp::<name> from every source file in and below the current folder.
function(clustcmp_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(clustcmp_${name} STATIC ${sources})
  add_library(clustcmp::${name} ALIAS clustcmp_${name})
  set_target_properties(clustcmp_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(clustcmp_${name} PUBLIC cxx_std_20)
  target_include_directories(
    clustcmp_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()
