#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fovea {

inline constexpr std::size_t kMaxModelBytes = std::size_t{512} << 20;

/// What training produces: named arrays of finite numbers, and named pieces of text.
struct Model {
  std::string predictor;
  std::map<std::string, std::vector<float>> arrays;
  std::map<std::string, std::string> labels;

  /// These throw if the entry is missing or, where `size` is given, has another length.
  [[nodiscard]] const std::vector<float>& array(const std::string& name) const;
  [[nodiscard]] const std::vector<float>& array(const std::string& name, std::size_t size) const;
  [[nodiscard]] const std::string& label(const std::string& name) const;
};

/// The bytes of a model file; docs/formats.md gives the layout.
std::string serialize_model(const Model& model);

/// Whether the bytes begin as a model file does.
bool is_model_file(std::string_view bytes);

/// Throws if the bytes are damaged or of a later format version.
Model parse_model(std::string_view bytes);

/// The contents of a model or network file, refused above kMaxModelBytes.
std::string read_model_bytes(const std::filesystem::path& path);

}  // namespace fovea
