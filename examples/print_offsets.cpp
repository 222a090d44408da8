// Prints a line of QP offsets for each frame of 640x360 video on standard input:
//   ffmpeg -i INPUT -s 640x360 -pix_fmt yuv420p -f rawvideo - | print_offsets

#include <fovea/foveator.h>

#include <cstdio>

void print_results(const std::vector<fovea::Foveation>& results) {
  for (const fovea::Foveation& result : results) {
    for (const float offset : result.qp_offsets.values) std::printf("%.2f ", offset);
    std::puts("");
  }
}

int main() try {
  constexpr int kWidth = 640;
  constexpr int kHeight = 360;
  constexpr int kArea = kWidth * kHeight;
  std::vector<unsigned char> yuv(kArea * 3 / 2);
  const fovea::FrameView frame{{&yuv[0], &yuv[kArea], &yuv[kArea * 5 / 4]},
                               {kWidth, kWidth / 2, kWidth / 2}};

  fovea::Foveator foveator({kWidth, kHeight, /*fps=*/25});
  while (std::fread(yuv.data(), yuv.size(), 1, stdin) == 1) print_results(foveator.push(frame));
  print_results(foveator.finish());
} catch (const fovea::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
