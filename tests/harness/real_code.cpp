#include "harness/real_code.h"

#include "harness/programs.h"
#include "support/text.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <regex>

namespace mirscope::test {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::string extractFrom(const std::string &library, std::vector<std::string> arguments) {
  const std::string listing = runProgram({"dpkg-query", "--listfiles", "rocm-device-libs"}).out;
  arguments.insert(arguments.begin(), "llvm-extract-22");
  for (const std::string_view path : split(listing, '\n'))
    if (path.ends_with("/" + library))
      arguments.emplace_back(path);
  const ProgramResult result = runProgram(arguments);
  if (result.status != 0)
    throw std::runtime_error(
        fmt::format("cannot read {} of rocm-device-libs: {}", library, result.err));
  return result.out;
}

/// The function with its callees, and a kernel into which it is inlined.
std::string pieceWithKernel(const std::string &name) {
  const std::string ir =
      extractFrom(name.substr(0, 4) + ".bc", {"-S", "-recursive", "-func=__" + name});
  std::smatch head;
  std::regex_search(ir, head, std::regex(R"(define .* (<.*>|\w+) @__)" + name + R"(\((.*)\) )"));
  return fmt::format("{0}define amdgpu_kernel void @kernel({3}, ptr addrspace(1) %out) {{\n"
                     "  %result = call {1} @__{2}({3}) alwaysinline\n"
                     "  store {1} %result, ptr addrspace(1) %out\n  ret void\n}}\n",
                     ir, head.str(1), name, head.str(2));
}

Paths piecesOfLibraries() {
  static const Scratch scratch;
  constexpr std::array cpus{"gfx900", "gfx908", "gfx942", "gfx1030", "gfx1100"};
  Paths pieces;
  for (const std::string name : {"ocml_acos_2f16",
                                 "ocml_asinh_f32",
                                 "ocml_atan2_f64",
                                 "ocml_cbrt_f64",
                                 "ocml_cexp_f32",
                                 "ocml_erf_f64",
                                 "ocml_fmod_f32",
                                 "ocml_i0_f32",
                                 "ocml_lgamma_f32",
                                 "ocml_pow_f32",
                                 "ocml_remquo_f64",
                                 "ocml_sincos_f32",
                                 "ocml_tanh_f16",
                                 "ocml_tgamma_f32",
                                 "ocml_y1_f32",
                                 "ockl_add_sat_i64",
                                 "ockl_get_global_size",
                                 "ockl_hsa_signal_cas",
                                 "ockl_image_load_2D",
                                 "ockl_mul_hi_u64",
                                 "ockl_printf_append_args",
                                 "ockl_printf_append_string_n",
                                 "ockl_wfbcast_u64",
                                 "ockl_wfsame_i32"})
    pieces.push_back(scratch.write(
        name + ".ll", fmt::format("; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu={} -o - %s\n{}",
                                  cpus.at(pieces.size() % cpus.size()), pieceWithKernel(name))));
  return pieces;
}

Paths filesOfFolder(const std::filesystem::path &folder) {
  Paths all;
  for (const std::filesystem::path &path : std::filesystem::recursive_directory_iterator(folder))
    if (path.extension() == ".ll" || path.extension() == ".mir")
      all.push_back(path);
  if (all.empty())
    throw std::runtime_error(folder.string() + " has no .ll or .mir file");
  std::ranges::sort(all);

  const char *stride = std::getenv("MIRSCOPE_LLVM_TESTS_STRIDE");
  const std::size_t step = parseNumber<std::size_t>(stride != nullptr ? stride : "").value_or(1);
  Paths files;
  for (std::size_t i = 0; i < all.size(); i += std::max<std::size_t>(step, 1))
    files.push_back(all[i]);
  return files;
}

} // namespace

bool hasLlvmTests() { return std::getenv("MIRSCOPE_LLVM_TESTS") != nullptr; }

const Paths &suiteFiles() {
  static const Paths files =
      hasLlvmTests() ? filesOfFolder(std::getenv("MIRSCOPE_LLVM_TESTS")) : piecesOfLibraries();
  return files;
}

std::filesystem::path deviceLibrary(const Scratch &scratch, const std::string &name) {
  const char *lacking =
      name == "ocml.bc" ? "-rfunc=_native_(sin|cos|exp|log).*_f64" : "-rfunc=_gws_|_grid_sync";
  return scratch.write(name, extractFrom(name, {"-delete", lacking}));
}

} // namespace mirscope::test
