// Encodes a file, as `fovea encode INPUT -o OUTPUT --crf 26 --preset fast` does.

#include <fovea/encode.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: encode_file INPUT OUTPUT\n", stderr);
    return 2;
  }
  fovea::EncodeSettings settings;
  settings.crf = 26;
  settings.preset = "fast";
  const auto show = [](const fovea::Progress& progress) {
    std::fprintf(stderr, "\r%3.0f%%", 100 * progress.fraction);
  };
  try {
    const fovea::EncodeResult result = fovea::encode(argv[1], argv[2], settings, show);
    std::fputs("\r", stderr);
    std::printf("%.1f s in %.0f kB\n", result.duration, result.output_bytes / 1e3);
    for (const std::string& note : result.notes) std::puts(note.c_str());
  } catch (const fovea::Error& error) {
    std::fprintf(stderr, "\r%s\n", error.what());
    return 1;
  }
}
