// Any bytes must give either an Error or points on the picture. An input with a form feed in it is
// a BIDS sidecar, that byte, and the table.

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "predictor/gaze/recording.h"
#include "tools/temporary_folder.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fovea::TemporaryFolder folder;
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  std::filesystem::path file = folder.path() / "gaze.csv";
  if (const std::size_t split = bytes.find('\f'); split != std::string_view::npos) {
    std::ofstream(folder.path() / "a_physio.json", std::ios::binary) << bytes.substr(0, split);
    bytes.remove_prefix(split + 1);
    file = folder.path() / "a_physio.tsv";
  }
  std::ofstream(file, std::ios::binary) << bytes;

  // The input's length picks the settings, so that seeds are plain gaze files.
  fovea::GazeAlignment alignment;
  if (size % 4 == 0) alignment = {.rectangle = "1280x720+10+20", .start_ms = {40}};
  const fovea::VideoFormat format{.width = 1920, .height = 1080, .frames = size % 3 == 0 ? 0 : 100};
  try {
    const fovea::GazeRecording recording({&file, 1}, alignment, format);
    for (int frame = 0; frame < 10; ++frame) {
      for (const fovea::GazePoint& point : recording.at({frame, frame / 25.0, 1 / 25.0})) {
        if (!(point.x >= 0 && point.x < 1 && point.y >= 0 && point.y < 1)) std::abort();
      }
    }
  } catch (const fovea::Error&) {
    return 0;
  }
  return 0;
}
