find_package(glfw3 3.3 REQUIRED)
set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)

# Debian and conda-forge describe ImGui in different ways, so it is found by its files.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
# Debian's static ImGui leaves its font rasteriser to this library.
find_library(STB_LIBRARY stb)

mirscope_sources(sources)
add_library(mirscope_gui OBJECT ${sources})
target_include_directories(mirscope_gui PUBLIC ${PROJECT_SOURCE_DIR}/app)
target_include_directories(mirscope_gui SYSTEM
                           PUBLIC ${IMGUI_INCLUDE_DIR}
                           PRIVATE ${IMGUI_INCLUDE_DIR}/backends)
target_link_libraries(mirscope_gui
  PUBLIC mirscope_analysis mirscope_fix_catalog mirscope_check mirscope_driver mirscope_load
         mirscope_graph mirscope_reduce mirscope_review
         mirscope_export mirscope_walkthrough
         ${IMGUI_LIBRARY} $<$<BOOL:${STB_LIBRARY}>:${STB_LIBRARY}> ${CMAKE_DL_LIBS}
  PRIVATE glfw OpenGL::GL PNG::PNG nlohmann_json::nlohmann_json TBB::tbb Threads::Threads)
mirscope_build_as_one(mirscope_gui)
