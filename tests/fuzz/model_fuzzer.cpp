// Any bytes must give either an Error or a predictor whose maps are finite and not negative.

#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

#include "fovea/error.h"
#include "predictor/catalog.h"
#include "predictor/scene_analyzer.h"

namespace {

// The header's fields, as docs/formats.md gives them.
constexpr std::size_t kChecksumOffset = 12;
constexpr std::size_t kLengthOffset = 16;
constexpr std::size_t kBodyOffset = 20;

/// No fuzzer guesses a checksum, and a person who edits a model would mend it too.
void mend_header(std::string& bytes) {
  if (bytes.size() < kBodyOffset) return;
  const std::uint32_t length = bytes.size() - kBodyOffset;
  const std::uint32_t checksum =
      crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[kBodyOffset]), length);
  std::memcpy(&bytes[kChecksumOffset], &checksum, sizeof checksum);
  std::memcpy(&bytes[kLengthOffset], &length, sizeof length);
}

void run_on_noise(fovea::Predictor& predictor) {
  fovea::SceneAnalyzer analyzer;
  cv::RNG random(1);
  for (int frame = 0; frame < 3; ++frame) {
    fovea::Picture picture{{frame, frame / 25.0, 1 / 25.0}};
    picture.rgb.create(fovea::grid_size(1, predictor.picture_side()));
    random.fill(picture.rgb, cv::RNG::UNIFORM, 0, 256);
    analyzer.analyze(picture);
    for (const fovea::GazeMap& map : predictor.push(picture)) {
      if (!cv::checkRange(map, true, nullptr, 0)) std::abort();
    }
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  mend_header(bytes);
  try {
    const fovea::PredictorContext context{.format = {.width = 64, .height = 64}, .causal = true};
    run_on_noise(*fovea::make_predictor(fovea::parse_model(bytes), context));
  } catch (const fovea::Error&) {
    return 0;
  }
  return 0;
}
