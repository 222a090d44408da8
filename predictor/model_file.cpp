#include "predictor/model_file.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view kModelMagic = "FOVEAMDL";
constexpr std::uint32_t kModelVersion = 1;

std::uint32_t model_checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void put_number(std::string& out, std::uint32_t number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void put_field(std::string& out, std::string_view bytes) {
  put_number(out, bytes.size());
  out += bytes;
}

class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  std::uint32_t number() {
    std::uint32_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view field() { return take(number()); }

  std::vector<float> floats() {
    const std::string_view bytes = field();
    std::vector<float> values(bytes.size() / sizeof(float));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
      fail("the model is damaged: it holds a value that is not a number");
    }
    return values;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) fail("the model is damaged: it ends too early");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

template <typename Entries>
const auto& model_entry(const Entries& entries, const std::string& name) {
  const auto found = entries.find(name);
  if (found == entries.end()) fail("the model is damaged: it has no '{}'", name);
  return found->second;
}

}  // namespace

const std::vector<float>& Model::array(const std::string& name) const {
  return model_entry(arrays, name);
}

const std::vector<float>& Model::array(const std::string& name, std::size_t size) const {
  const std::vector<float>& values = array(name);
  if (values.size() != size) {
    fail("the model is damaged: '{}' has {} values, not {}", name, values.size(), size);
  }
  return values;
}

const std::string& Model::label(const std::string& name) const {
  return model_entry(labels, name);
}

std::string serialize_model(const Model& model) {
  std::string body;
  put_field(body, model.predictor);
  put_number(body, model.labels.size());
  for (const auto& [name, text] : model.labels) {
    put_field(body, name);
    put_field(body, text);
  }
  put_number(body, model.arrays.size());
  for (const auto& [name, values] : model.arrays) {
    put_field(body, name);
    put_field(body, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  }
  std::string file(kModelMagic);
  put_number(file, kModelVersion);
  put_number(file, model_checksum(body));
  put_field(file, body);
  return file;
}

bool is_model_file(std::string_view bytes) {
  return bytes.starts_with(kModelMagic);
}

Model parse_model(std::string_view bytes) {
  if (!is_model_file(bytes)) fail("not a fovea model file");
  FieldReader file(bytes.substr(kModelMagic.size()));
  if (const std::uint32_t version = file.number(); version != kModelVersion) {
    fail("the model has format version {}, and this fovea reads version {}", version,
         kModelVersion);
  }
  const std::uint32_t checksum = file.number();
  const std::string_view body = file.field();
  if (model_checksum(body) != checksum) fail("the model is damaged: its checksum is wrong");

  FieldReader fields(body);
  Model model{.predictor = std::string(fields.field())};
  for (std::uint32_t left = fields.number(); left > 0; --left) {
    const std::string name(fields.field());
    model.labels[name] = fields.field();
  }
  for (std::uint32_t left = fields.number(); left > 0; --left) {
    const std::string name(fields.field());
    model.arrays[name] = fields.floats();
  }
  return model;
}

std::string read_model_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail("cannot read {}: {}", path.string(), error.message());
  if (size > kMaxModelBytes) {
    fail("{} is larger than the limit of {} MiB for a model", path.string(), kMaxModelBytes >> 20);
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary)
           .read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

}  // namespace fovea
