#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "predictor/gaze/gaze_file.h"

namespace fovea {

/// A column's place in a row, if the table has that column.
using Column = std::optional<std::size_t>;

struct EyeColumns {
  Column x;
  Column y;
};

/// What the columns of one gaze table mean.
struct TableLayout {
  std::string kind;
  char separator = ',';
  std::vector<std::string> names;  ///< Of all the columns, as plain_name gives them.

  GazeClock clock = GazeClock::kTracker;
  Column time;
  double time_units = 1;  ///< In a second. 0: a fixation list that does not say.
  Column duration;        ///< A fixation list has this column or the next.
  Column end;
  double length_units = 1;  ///< Of `duration` or `end`, like `time_units`.

  EyeColumns eye;
  EyeColumns other_eye;
  bool in_fractions = false;
  bool from_bottom = false;   ///< y runs upwards.
  bool zero_is_lost = false;  ///< The position 0, 0 marks a lost sample.
  Column confidence;          ///< From 0 to 1.

  Column viewer;
  EyeColumns screen;  ///< Its width and height.

  Column row_type;  ///< Rows that hold anything but `sample_type` here are events and messages.
  std::string sample_type;
  Column event;  ///< May mark the start of the video.
};

/// The layout of the table that this line is the header of, if it is one. Throws for the header of
/// a gaze table that cannot be used. `prefer_times` is as for read_gaze_file.
std::optional<TableLayout> recognize_header(std::string_view line, bool prefer_times);

}  // namespace fovea
