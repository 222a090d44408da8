#include "predictor/gap/trainer.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fovea/shared/fail.h"
#include "predictor/gap/fisher.h"
#include "predictor/gap/model.h"
#include "predictor/gap/nmf.h"
#include "predictor/gap/samples.h"
#include "predictor/gaze/eye_movement.h"
#include "predictor/parallel.h"

namespace fovea::gap {
namespace {

constexpr int kCodebookSizes[] = {4, 8, 16, 32};
constexpr int kSizeFolds = 3;
constexpr int kMostCodebookPatterns = 2000;
constexpr int kLeastGazePoints = 12;
constexpr int kMostGazePoints = 20000;
constexpr double kMostRidge = 1000;

/// The samples of the chosen clips.
struct Lesson {
  std::vector<const SamplePair*> pairs;
  std::vector<int> folds;  // For cross-validation: by clip, or by pair if the clips are too few.
};

/// A row for each pair of a lesson, on either side.
struct PairRows {
  cv::Mat1f positives;
  cv::Mat1f negatives;

  [[nodiscard]] PairRows where(const std::function<bool(int)>& keep) const {
    PairRows kept;
    for (int i = 0; i < positives.rows; ++i) {
      if (!keep(i)) continue;
      kept.positives.push_back(positives.row(i));
      kept.negatives.push_back(negatives.row(i));
    }
    return kept;
  }
};

PairRows rows_of(const Lesson& lesson, int columns,
                 const std::function<const float*(const CellSample&)>& values) {
  const int count = lesson.pairs.size();
  PairRows rows{cv::Mat1f(count, columns), cv::Mat1f(count, columns)};
  for (int i = 0; i < count; ++i) {
    std::copy_n(values(lesson.pairs[i]->positive), columns, rows.positives[i]);
    std::copy_n(values(lesson.pairs[i]->negative), columns, rows.negatives[i]);
  }
  return rows;
}

cv::Mat1f discriminant_of(const PairRows& rows, double ridge) {
  return fisher_discriminant(rows.positives, rows.negatives, ridge);
}

/// Weights that are zero but for the smoothing with the highest AUC (section 5.2).
cv::Mat1f best_smoothing(const PairRows& rows) {
  std::vector<double> areas(rows.positives.cols);
  for (int i = 0; i < rows.positives.cols; ++i) {
    areas[i] = roc_area(rows.positives.col(i), rows.negatives.col(i));
  }
  const int best = std::ranges::max_element(areas) - areas.begin();
  cv::Mat1f weights(1, rows.positives.cols, 0.0F);
  weights(best) = discriminant_of({rows.positives.col(best), rows.negatives.col(best)}, 0)(0);
  return weights;
}

using WeightLearner = std::function<cv::Mat1f(const PairRows&)>;

/// The mean of the weights that each type of eye movement gives (section 4.2).
cv::Mat1f mean_over_types(const Lesson& lesson, const PairRows& rows, const WeightLearner& learn) {
  std::vector<float> speeds;
  for (const SamplePair* pair : lesson.pairs) {
    if (pair->eye_speed) speeds.push_back(*pair->eye_speed);
  }
  if (speeds.empty()) {
    fail(
        "the +E variants of gap need gaze recorded as samples, and these clips have only "
        "fixations; try --variant GSM");
  }
  const EyeMovementTypes types(speeds);
  cv::Mat1f sum(1, rows.positives.cols, 0.0F);
  for (int type = 0; type < static_cast<int>(kEyeMovementNames.size()); ++type) {
    const PairRows of_type = rows.where([&](int i) {
      const std::optional<float> speed = lesson.pairs[i]->eye_speed;
      return speed && types.type_of(*speed) == type;
    });
    if (!of_type.positives.empty()) sum += learn(of_type);  // Equal speeds can leave one empty.
  }
  return sum / kEyeMovementNames.size();
}

/// Codebooks, and their activations for a lesson.
struct Encoding {
  Codebooks codebooks;
  PairRows rows;
};

Encoding encode_lesson(const Lesson& lesson, int size, std::uint32_t seed) {
  Encoding encoding;
  std::array<PairRows, kScales> found;
  parallel_for(kScales, [&](std::size_t scale) {
    const PairRows patterns = rows_of(lesson, kPatternSize, [&](const CellSample& sample) {
      return sample.patterns[scale].data();
    });
    const int step = 1 + 2 * patterns.positives.rows / kMostCodebookPatterns;
    const PairRows few = patterns.where([&](int i) { return i % step == 0; });
    cv::Mat1f both;
    cv::vconcat(few.positives, few.negatives, both);
    cv::RNG random(std::uint64_t{seed} + 1);  // It takes 0 for another seed.
    const cv::Mat1f codebook = learn_codebook(both, size, random);
    encoding.codebooks[scale] = codebook;
    found[scale] = {activations(patterns.positives, codebook),
                    activations(patterns.negatives, codebook)};
  });
  cv::hconcat(found[0].positives, found[1].positives, encoding.rows.positives);
  cv::hconcat(found[0].negatives, found[1].negatives, encoding.rows.negatives);
  return encoding;
}

double held_out_area(const Lesson& lesson, const PairRows& rows, double ridge) {
  double sum = 0;
  for (int fold = 0; fold < kSizeFolds; ++fold) {
    const cv::Mat1f weights =
        discriminant_of(rows.where([&](int i) { return lesson.folds[i] != fold; }), ridge);
    const PairRows held = rows.where([&](int i) { return lesson.folds[i] == fold; });
    sum += roc_area(weighted_sums(held.positives, weights), weighted_sums(held.negatives, weights));
  }
  return sum / kSizeFolds;
}

Encoding cross_validated_encoding(const Lesson& lesson, double ridge, std::uint32_t seed) {
  Encoding best;
  double best_area = -1;
  for (const int size : kCodebookSizes) {
    const Encoding encoding = encode_lesson(lesson, size, seed);
    if (const double area = held_out_area(lesson, encoding.rows, ridge); area > best_area) {
      best = encoding;
      best_area = area;
    }
  }
  return best;
}

void check_gap_settings(const Settings& settings) {
  variant_named(settings.variant);
  if (settings.codebook_size < 0 || settings.codebook_size > kMostPrimitives) {
    fail<UsageError>("the codebook size must be from 1 to {}, or 0 to choose it", kMostPrimitives);
  }
  if (settings.gaze_points < kLeastGazePoints || settings.gaze_points > kMostGazePoints) {
    fail<UsageError>("the gaze points for each clip must be from {} to {}", kLeastGazePoints,
                     kMostGazePoints);
  }
  if (!std::isfinite(settings.ridge) || settings.ridge < 0 || settings.ridge > kMostRidge) {
    fail<UsageError>("the ridge must be from 0 to {}", kMostRidge);
  }
  if (settings.cell_step < 1 || settings.cell_step > kMostCellStep) {
    fail<UsageError>("the cell step must be from 1 to {}", kMostCellStep);
  }
}

class GapTrainer : public Trainer {
 public:
  GapTrainer(std::span<const WatchedClip> clips, const TrainingSettings& settings)
      : settings_(settings.gap), seed_(settings.seed), samples_(clips.size()) {
    check_gap_settings(settings_);
    parallel_for(clips.size(),
                 [&](std::size_t i) { samples_[i] = draw_samples(clips[i], settings); });
  }

  [[nodiscard]] Model fit(std::span<const std::size_t> chosen) const override {
    return fit_named(chosen, {settings_.variant}).front().model;
  }

  [[nodiscard]] std::vector<NamedModel> fit_variants(
      std::span<const std::size_t> chosen) const override {
    return fit_named(chosen, variant_names());
  }

 private:
  [[nodiscard]] Lesson lesson_of(std::span<const std::size_t> chosen) const {
    Lesson lesson;
    int clips = 0;
    for (const std::size_t clip : chosen) {
      if (samples_.at(clip).empty()) continue;
      for (const SamplePair& pair : samples_[clip]) lesson.pairs.push_back(&pair);
      lesson.folds.resize(lesson.pairs.size(), clips++ % kSizeFolds);
    }
    if (lesson.pairs.size() < kLeastGazePoints) {
      fail("training gap needs at least {} gaze points on its key frames, and there are {}",
           kLeastGazePoints, lesson.pairs.size());
    }
    if (clips < kSizeFolds) {
      for (std::size_t i = 0; i < lesson.folds.size(); ++i) lesson.folds[i] = i % kSizeFolds;
    }
    return lesson;
  }

  [[nodiscard]] std::vector<NamedModel> fit_named(std::span<const std::size_t> chosen,
                                                  const std::vector<std::string>& names) const {
    const Lesson lesson = lesson_of(chosen);
    Encoding encoding;  // GSM and GSM+E share it.
    std::vector<NamedModel> models;
    for (const std::string& name : names) {
      GapModel model{.base = settings_.base,
                     .variant = variant_named(name),
                     .cell_step = settings_.cell_step,
                     .linear = settings_.linear};
      const auto learn_weights = [&](const PairRows& rows, const WeightLearner& learn) {
        return model.variant.by_eye_movement ? mean_over_types(lesson, rows, learn) : learn(rows);
      };
      if (model.variant.method == Method::kSmoothing) {
        const auto values = [](const CellSample& sample) { return sample.smoothed.data(); };
        model.weights =
            learn_weights(rows_of(lesson, kSmoothingSigmas.size(), values), best_smoothing);
      } else if (model.variant.method == Method::kGapStructure) {
        if (encoding.rows.positives.empty()) {
          encoding = settings_.codebook_size > 0
                         ? encode_lesson(lesson, settings_.codebook_size, seed_)
                         : cross_validated_encoding(lesson, settings_.ridge, seed_);
        }
        model.codebooks = encoding.codebooks;
        model.weights = learn_weights(encoding.rows, [&](const PairRows& rows) {
          return discriminant_of(rows, settings_.ridge);
        });
      }
      models.push_back({name, pack_model(model)});
    }
    return models;
  }

  Settings settings_;
  std::uint32_t seed_;
  std::vector<std::vector<SamplePair>> samples_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings) {
  return std::make_unique<GapTrainer>(clips, settings);
}

}  // namespace fovea::gap
