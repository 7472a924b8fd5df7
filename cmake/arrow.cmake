# Finds Apache Arrow: its CMake package, as conda-forge has, or else its pyarrow wheel, as scripts/setup installs.
# Makes the targets clustcmp_arrow_headers and clustcmp_arrow_libraries.
add_library(clustcmp_arrow_headers INTERFACE)
add_library(clustcmp_arrow_libraries INTERFACE)

find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND)
  get_target_property(arrow_includes Arrow::arrow_shared INTERFACE_INCLUDE_DIRECTORIES)
  target_link_libraries(clustcmp_arrow_libraries INTERFACE Parquet::parquet_shared)
else()
  file(GLOB pyarrow_folders ${PROJECT_SOURCE_DIR}/.venv/lib/*/site-packages/pyarrow)
  # A wheel's build has pyarrow among the prefixes.
  find_path(pyarrow_folder include/parquet/api/reader.h HINTS ${CLUSTCMP_PYARROW} PATHS ${pyarrow_folders}
            PATH_SUFFIXES pyarrow NO_CACHE)
  file(GLOB arrow_carried CONFIGURE_DEPENDS ${pyarrow_folder}/libparquet.so.* ${pyarrow_folder}/libarrow.so.*)
  if(NOT arrow_carried)
    message(FATAL_ERROR "Apache Arrow is missing. Run `scripts/setup build`, install libparquet, or give "
                        "-DCLUSTCMP_PYARROW=FOLDER with the folder of a pyarrow from PyPI.")
  endif()
  set(arrow_includes ${pyarrow_folder}/include)
  target_link_libraries(clustcmp_arrow_libraries INTERFACE ${arrow_carried})
  foreach(library ${arrow_carried})
    cmake_path(GET library FILENAME name)
    file(CREATE_LINK ${library} ${module_folder}/${name} SYMBOLIC)
  endforeach()
  file(GLOB arrow_licences ${pyarrow_folder}/../pyarrow-*.dist-info/licenses/*)
  list(APPEND arrow_carried ${arrow_licences})
endif()
target_include_directories(clustcmp_arrow_headers SYSTEM INTERFACE ${arrow_includes})
target_link_libraries(clustcmp_arrow_libraries INTERFACE clustcmp_arrow_headers)
