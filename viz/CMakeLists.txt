find_package(Freetype REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET cairo)
find_file(CURLWAVE_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu truetype TTF
  DOC "The TrueType font that is compiled into curlwave-plot")

embed_text(${CMAKE_CURRENT_SOURCE_DIR}/report.css report_style.hpp kReportStyle)
embed_text(${CMAKE_CURRENT_SOURCE_DIR}/report.js report_script.hpp kReportScript)

add_library(curlwave_viz STATIC
  axes.cpp
  canvas.cpp
  charts.cpp
  colours.cpp
  field_figures.cpp
  frame_reader.cpp
  gallery.cpp
  mesh_picture.cpp
  preview.cpp
  report.cpp
  results_gallery.cpp
  results_table.cpp
  table_figures.cpp)
target_compile_definitions(curlwave_viz PRIVATE CURLWAVE_FONT="${CURLWAVE_FONT}")
target_include_directories(curlwave_viz PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(curlwave_viz PUBLIC curlwave_io PNG::PNG
  PRIVATE Freetype::Freetype nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PkgConfig::Cairo)
share_headers(curlwave_viz)
