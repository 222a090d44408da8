#include "predictor/gaze/eyelink.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "predictor/gaze/cells.h"

namespace fovea {
namespace {

class EyeLinkReader {
 public:
  explicit EyeLinkReader(const TextLines& lines) : lines_(lines), numbers_(lines) {}

  void read_line(std::string_view line) {
    split_cells(line, ' ', words_);
    if (words_.empty()) return;
    const std::string_view keyword = words_[0];
    if (std::isdigit(static_cast<unsigned char>(keyword[0])) != 0) {
      // Outside a recording, lines of numbers are the coefficients of a calibration.
      if (recording_) read_sample();
    } else if (keyword == "START" || keyword == "SAMPLES") {
      if (has_word("HREF") || has_word("PUPIL")) {
        lines_.reject("the samples are not screen positions; convert with edf2asc -sg");
      }
      recording_ = true;
      binocular_ = has_word("LEFT") && has_word("RIGHT");
    } else if (keyword == "END") {
      recording_ = false;
    } else if (keyword == "EFIX") {
      read_fixation();
    } else if (keyword == "MSG" && (has_word("GAZE_COORDS") || has_word("DISPLAY_COORDS"))) {
      read_screen();
    }
  }

  GazeFile finish() {
    numbers_.check_commas();
    GazeFile& file = samples_.viewers.empty() ? fixations_ : samples_;
    file.screen = screen_.size();
    for (ViewerSamples& viewer : file.viewers) {
      for (GazeSample& sample : viewer.samples) sample.position -= cv::Point2f(screen_.tl());
    }
    return std::move(file);
  }

 private:
  [[nodiscard]] bool has_word(std::string_view word) const {
    return std::ranges::find(words_, word) != words_.end();
  }

  double seconds_at(std::size_t word) {
    const std::optional<double> milliseconds = numbers_.value(words_[word]);
    if (!milliseconds) lines_.reject("a time is missing");
    return *milliseconds / 1000;
  }

  std::optional<cv::Point2d> position_at(std::size_t word) {
    if (word + 1 >= words_.size()) return std::nullopt;
    const std::optional<double> x = numbers_.position(words_[word]);
    const std::optional<double> y = numbers_.position(words_[word + 1]);
    if (!x || !y) return std::nullopt;
    return cv::Point2d(*x, *y);
  }

  /// time, then x, y and pupil size for each eye.
  void read_sample() {
    const auto position = mean_of_eyes(position_at(1), binocular_ ? position_at(4) : std::nullopt);
    samples_.add("", seconds_at(0), position, lines_);
  }

  /// EFIX, eye, start, end, duration, x, y.
  void read_fixation() {
    if (words_.size() < 7) return;
    if (fixation_eye_.empty()) fixation_eye_ = words_[1];
    if (words_[1] != fixation_eye_) return;
    fixations_.add("", seconds_at(2), position_at(5), lines_, std::max(seconds_at(4), 0.001));
  }

  /// The message ends with left, top, right and bottom.
  void read_screen() {
    if (words_.size() < 7) return;
    const std::optional<cv::Point2d> first = position_at(words_.size() - 4);
    const std::optional<cv::Point2d> last = position_at(words_.size() - 2);
    if (!first || !last) return;
    // Some programs give the last pixel (1919) and some the size (1920); screens have even sides.
    const auto even = [](double side) { return 2 * std::ceil(side / 2); };
    screen_ = {first->x, first->y, even(last->x - first->x), even(last->y - first->y)};
  }

  const TextLines& lines_;
  NumberReader numbers_;
  Cells words_;
  GazeFile samples_{.kind = "EyeLink ASC"};
  GazeFile fixations_{.kind = "EyeLink ASC fixations"};
  std::string fixation_eye_;
  cv::Rect2d screen_;
  bool recording_ = false;
  bool binocular_ = false;
};

}  // namespace

bool is_eyelink_line(std::string_view line) {
  Cells words;
  split_cells(line, ' ', words);
  return words.size() > 2 && (words[0] == "MSG" || words[0] == "START") &&
         whole_text_number(words[1]);
}

GazeFile read_eyelink(std::string_view first_line, TextLines& lines) {
  EyeLinkReader reader(lines);
  for (std::optional<std::string_view> line = first_line; line; line = lines.next()) {
    reader.read_line(*line);
  }
  return reader.finish();
}

}  // namespace fovea
