#include "predictor/density/histograms.h"

#include <opencv2/imgproc.hpp>
#include <random>

#include "fovea/shared/fail.h"
#include "predictor/parallel.h"

namespace fovea::density {
namespace {

using HistogramKind = Histogram PatchHistograms::*;
constexpr std::array<HistogramKind, 3> kHistogramKinds = {
    &PatchHistograms::gaze, &PatchHistograms::reference, &PatchHistograms::control};

/// Cut or padded with zeros, from the first bin on.
Histogram with_size(const Histogram& histogram, cv::Size size) {
  Histogram resized(size, 0.0);
  const cv::Rect shared = cv::Rect({}, size) & cv::Rect({}, histogram.size());
  if (!shared.empty()) histogram(shared).copyTo(resized(shared));
  return resized;
}

void drop_unused_bins(PatchHistograms& histograms) {
  const cv::Mat used = histograms.gaze + histograms.reference + histograms.control > 0;
  const cv::Point end = (cv::boundingRect(used) | cv::Rect(0, 0, 1, 1)).br();
  for (const HistogramKind kind : kHistogramKinds) {
    histograms.*kind = with_size(histograms.*kind, cv::Size(end));
  }
}

std::mt19937 clip_generator(std::uint32_t seed, const std::string& name) {
  std::vector<std::uint32_t> words = {seed};
  for (const unsigned char letter : name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937(sequence);
}

class FeatureCounter {
 public:
  FeatureCounter(const WatchedClip& clip, const TrainingSettings& settings)
      : viewing_distance_(settings.viewing_distance),
        random_(clip_generator(settings.seed, clip.name)) {
    for (std::size_t f = 0; f < kFeatures.size(); ++f) {
      const int rows = kFeatures[f].channel == Channel::kChroma ? kMostBins : 1;
      for (PatchHistograms& histograms : counts_[f]) {
        for (const HistogramKind kind : kHistogramKinds) {
          histograms.*kind = Histogram(rows, kMostBins, 0.0);
        }
        // Whole frames are counted once, into a histogram that all four radii share.
        if (kFeatures[f].measure != Measure::kContrast) {
          histograms.reference = counts_[f][0].reference;
        }
      }
    }
  }

  void push(const Picture& picture, const FrameGaze& gaze) {
    extractor_.push(picture);
    std::vector<cv::Point> watched;
    for (const GazePoint& point : gaze) {
      const cv::Point pixel(cvFloor(point.x * picture.rgb.cols),
                            cvFloor(point.y * picture.rgb.rows));
      if (picture.content.contains(pixel)) watched.push_back(pixel - picture.content.tl());
    }
    if (watched.empty()) return;

    discs_ = patch_discs(picture.rgb.rows, viewing_distance_);
    contrast_.assign(extractor_.colors());
    count_whole_frame();
    for (const cv::Point center : watched) {
      const cv::Point control = random_pixel(picture.content.size());
      count_pixels(center, &PatchHistograms::gaze);
      count_pixels(control, &PatchHistograms::control);
      count_contrast(center, &PatchHistograms::gaze);
      count_contrast(control, &PatchHistograms::control);
      count_contrast(random_pixel(picture.content.size()), &PatchHistograms::reference);
    }
  }

  FeatureHistograms finish() {
    for (auto& by_radius : counts_) std::ranges::for_each(by_radius, drop_unused_bins);
    return counts_;
  }

 private:
  // The standard's distributions differ between libraries; its generator does not.
  cv::Point random_pixel(cv::Size size) {
    const int pixel = static_cast<int>(random_() % size.area());
    return {pixel % size.width, pixel / size.width};
  }

  static void count_run(const Feature& feature, std::span<const cv::Vec3w> bins,
                        Histogram& histogram) {
    for (const cv::Vec3w& pixel : bins) ++histogram(feature.bin(pixel));
  }

  void count_whole_frame() {
    for (std::size_t f = 0; f < kFeatures.size(); ++f) {
      if (kFeatures[f].measure == Measure::kContrast) continue;
      const cv::Mat3w& bins = extractor_.bins(kFeatures[f].measure);
      count_run(kFeatures[f], {bins[0], bins.total()}, counts_[f][0].reference);
    }
  }

  void count_pixels(cv::Point center, HistogramKind kind) {
    for (std::size_t f = 0; f < kFeatures.size(); ++f) {
      if (kFeatures[f].measure == Measure::kContrast) continue;
      const cv::Mat3w& bins = extractor_.bins(kFeatures[f].measure);
      for (int r = 0; r < kRadii; ++r) {
        discs_[r].for_each_row(center, bins.size(), [&](int y, int begin, int end) {
          count_run(kFeatures[f], {bins[y] + begin, bins[y] + end}, counts_[f][r].*kind);
        });
      }
    }
  }

  void count_contrast(cv::Point center, HistogramKind kind) {
    for (int r = 0; r < kRadii; ++r) {
      const cv::Vec3w bins = contrast_.bins(discs_[r], center);
      for (std::size_t f = 0; f < kFeatures.size(); ++f) {
        if (kFeatures[f].measure != Measure::kContrast) continue;
        ++(counts_[f][r].*kind)(kFeatures[f].bin(bins));
      }
    }
  }

  double viewing_distance_;
  std::mt19937 random_;
  FeatureExtractor extractor_;
  ContrastMeter contrast_;
  std::array<Disc, kRadii> discs_;
  FeatureHistograms counts_;
};

}  // namespace

std::vector<FeatureHistograms> count_features(std::span<const WatchedClip> clips,
                                              const TrainingSettings& settings) {
  std::vector<FeatureHistograms> counts(clips.size());
  parallel_for(clips.size(), [&](std::size_t i) {
    FeatureCounter counter(clips[i], settings);
    clips[i].play(settings.density.picture_side, [&](const Picture& picture) {
      counter.push(picture, clips[i].gaze.at(picture));
    });
    counts[i] = counter.finish();
  });
  return counts;
}

void add_histograms(FeatureHistograms& sum, const FeatureHistograms& more) {
  for (std::size_t f = 0; f < kFeatures.size(); ++f) {
    for (int r = 0; r < kRadii; ++r) {
      for (const HistogramKind kind : kHistogramKinds) {
        Histogram& total = sum[f][r].*kind;
        const Histogram& added = more[f][r].*kind;
        const cv::Size size(std::max(total.cols, added.cols), std::max(total.rows, added.rows));
        total = Histogram(with_size(total, size) + with_size(added, size));
      }
    }
  }
}

cv::Mat1f feature_density(const PatchHistograms& histograms) {
  if (cv::sum(histograms.gaze)[0] == 0) fail("no gaze falls on the picture in the training clips");
  const Histogram ratio = histograms.gaze / (histograms.reference + 1);
  cv::Mat1f density;
  ratio.convertTo(density, CV_32F, 1 / cv::sum(ratio)[0]);
  return density;
}

}  // namespace fovea::density
