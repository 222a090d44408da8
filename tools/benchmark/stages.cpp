// Frames per second of each stage of the pipeline by itself:  stage_benchmark VIDEO

#include <benchmark/benchmark.h>

#include <cstdio>
#include <vector>

#include "codec/gaze_stage.h"
#include "codec/picture_maker.h"
#include "codec/thread_budget.h"
#include "predictor/catalog.h"
#include "predictor/center.h"
#include "rate_control/rate_control.h"

namespace fovea {
namespace {

constexpr std::size_t kBenchmarkFrames = 100;

struct Footage {
  explicit Footage(const char* file) : path(file) {
    VideoReader reader(path);
    format = reader.format();
    while (std::optional<Frame> frame = reader.next()) {
      frames.push_back(std::move(*frame));
      if (frames.size() == kBenchmarkFrames) break;
    }
  }

  [[nodiscard]] std::vector<Picture> pictures(int side) const {
    PictureMaker maker(format, side);
    std::vector<Picture> made;
    made.reserve(frames.size());
    for (const Frame& frame : frames) made.push_back(maker.make(frame));
    return made;
  }

  std::filesystem::path path;
  VideoFormat format;
  std::vector<Frame> frames;
};

void time_decoding(benchmark::State& state, const Footage& footage) {
  while (state.KeepRunning()) {
    VideoReader reader(footage.path);
    for (std::size_t i = 0; i < footage.frames.size(); ++i) reader.next();
  }
}

void time_pictures(benchmark::State& state, const Footage& footage) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(footage.pictures(kDefaultPictureSide));
}

void time_predictor(benchmark::State& state, const Footage& footage, const std::string& name) {
  GazeStage stage({.name = name}, {footage.format});
  std::vector<Picture> pictures = footage.pictures(stage.picture_side());
  const double length = pictures.back().time + pictures.back().duration;
  while (state.KeepRunning()) {
    for (Picture& picture : pictures) {
      benchmark::DoNotOptimize(stage.push(picture));
      picture.time += length;
    }
  }
}

void time_rate_control(benchmark::State& state, const Footage& footage) {
  const std::vector<Picture> pictures = footage.pictures(kDefaultPictureSide);
  const GazeMap map = center_prior(pictures[0].motion.size());
  const cv::Size size(footage.format.width, footage.format.height);
  while (state.KeepRunning()) {
    RateControl control(AllocationSettings{{size, 16, size / 16}});
    for (const Picture& picture : pictures) benchmark::DoNotOptimize(control.push(picture, map));
    benchmark::DoNotOptimize(control.finish());
  }
}

void add_stage(const std::string& name, const Footage& footage,
               const std::function<void(benchmark::State&, const Footage&)>& timed) {
  const auto counted = [&footage, timed](benchmark::State& state) {
    timed(state, footage);
    state.SetItemsProcessed(state.iterations() * std::ssize(footage.frames));
  };
  benchmark::RegisterBenchmark(name.c_str(), counted)
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime()
      ->MeasureProcessCPUTime();
}

void time_stages(const char* video) {
  use_threads(0);
  const Footage footage(video);
  add_stage("decode", footage, time_decoding);
  add_stage("small picture, flow and cuts", footage, time_pictures);
  for (const std::string& name : predictor_names()) {
    add_stage("predictor " + name, footage, [name](benchmark::State& state, const Footage& clip) {
      time_predictor(state, clip, name);
    });
  }
  add_stage("rate control", footage, time_rate_control);
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace fovea

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    if (argc != 2) throw std::invalid_argument("usage: stage_benchmark VIDEO");
    fovea::time_stages(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
