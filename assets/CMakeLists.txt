# The build tree has the layout of an installation, so the program finds its files in one way.
set(share ${PROJECT_BINARY_DIR}/share/mirscope)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${share}/assets SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/samples ${share}/samples SYMBOLIC)
file(MAKE_DIRECTORY ${share}/core)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/core/fixes ${share}/core/fixes SYMBOLIC)

# Fonts come from their packages: Debian's names first, then conda-forge's, which has no JetBrains Mono.
find_file(MIRSCOPE_TEXT_FONT NAMES Inter-Regular.otf Inter-Regular.ttf Inter.ttf REQUIRED
          PATH_SUFFIXES share/fonts/opentype/inter share/fonts/truetype/inter fonts)
find_file(MIRSCOPE_CODE_FONT NAMES JetBrainsMono-Regular.ttf SourceCodePro-Regular.ttf REQUIRED
          PATH_SUFFIXES share/fonts/truetype/jetbrains-mono fonts)
file(MAKE_DIRECTORY ${share}/fonts)
file(COPY_FILE ${MIRSCOPE_TEXT_FONT} ${share}/fonts/text.ttf ONLY_IF_DIFFERENT)
file(COPY_FILE ${MIRSCOPE_CODE_FONT} ${share}/fonts/code.ttf ONLY_IF_DIFFERENT)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets ${PROJECT_SOURCE_DIR}/samples ${share}/fonts
        DESTINATION share/mirscope PATTERN CMakeLists.txt EXCLUDE PATTERN "mirscope.*" EXCLUDE)
# A trace of a fix holds the code that made its decisions.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/fixes DESTINATION share/mirscope/core
        FILES_MATCHING PATTERN "*.cpp" PATTERN "*.h")
install(FILES mirscope.desktop DESTINATION share/applications)
install(FILES mirscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES mirscope.1 DESTINATION share/man/man1)
# A package carries copies of the fonts and of LLVM, so it carries their licences.
foreach(package IN ITEMS fonts-inter fonts-jetbrains-mono llvm-22-dev libimgui-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/mirscope/licences
          RENAME ${package} OPTIONAL)
endforeach()
