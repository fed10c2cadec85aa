# What ./dev installs where apt lacks LLVM 22 or there is no root.
name: mirscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - llvmdev 22.1.*
  - zlib
  - zstd
  - libxml2-devel
  - fmt
  - mimalloc
  - tbb-devel
  - tsl_robin_map
  - nlohmann_json
  - cli11
  - imgui 1.92.*
  - glfw
  - libgl-devel
  - libpng
  - graphviz
  - gtest
  - gmock
  - font-inter
  - font-ttf-source-code-pro
