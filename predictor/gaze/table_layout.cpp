#include "predictor/gaze/table_layout.h"

#include <algorithm>
#include <initializer_list>

#include "predictor/gaze/cells.h"

namespace fovea {
namespace {

using ColumnNames = std::initializer_list<std::string_view>;

/// The column of the first of the names that the table has.
Column named_column(const TableLayout& table, ColumnNames names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(table.names, name);
    if (found == table.names.end()) continue;
    if (std::ranges::count(table.names, name) > 1) fail("two columns are called '{}'", name);
    return found - table.names.begin();
  }
  return std::nullopt;
}

/// The columns called PREFIXxSUFFIX and PREFIXySUFFIX, or neither.
EyeColumns eye_columns(const TableLayout& table, ColumnNames prefixes, ColumnNames suffixes) {
  for (const std::string_view prefix : prefixes) {
    for (const std::string_view suffix : suffixes) {
      const EyeColumns eye{named_column(table, {fmt::format("{}x{}", prefix, suffix)}),
                           named_column(table, {fmt::format("{}y{}", prefix, suffix)})};
      if (eye.x && eye.y) return eye;
    }
  }
  return {};
}

/// A column called one of the stems and then a unit of time. `units` is set to that unit, or to
/// `assumed_units` if the name is the bare stem.
Column timed_column(const TableLayout& table, ColumnNames stems, double assumed_units,
                    double& units) {
  for (const std::string_view stem : stems) {
    for (const std::string& name : table.names) {
      if (!name.starts_with(stem)) continue;
      if (const auto stated = units_per_second(std::string_view(name).substr(stem.size()))) {
        units = *stated;
        return named_column(table, {name});
      }
    }
  }
  units = assumed_units;
  return named_column(table, stems);
}

bool as_tobii(TableLayout& table, bool /*prefer_times*/) {
  table.kind = "Tobii Pro Lab";
  table.time = timed_column(table, {"recordingtimestamp"}, 1e6, table.time_units);
  if (!table.time) return false;
  table.eye = eye_columns(table, {"gazepoint"}, {"", "dacspx"});
  if (!table.eye.x) {
    table.eye = eye_columns(table, {"gazepointleft"}, {"", "dacspx"});
    table.other_eye = eye_columns(table, {"gazepointright"}, {"", "dacspx"});
  }
  if (!table.eye.x && !table.other_eye.x) {
    fail("this Tobii export lacks the columns 'Gaze point X' and 'Gaze point Y', in pixels");
  }
  table.viewer = named_column(table, {"recordingname", "participantname"});
  table.screen = {
      named_column(table, {"recordingresolutionwidth", "recordingresolutionwidthpx"}),
      named_column(table, {"recordingresolutionheight", "recordingresolutionheightpx"})};
  table.row_type = named_column(table, {"sensor"});
  table.sample_type = "eyetracker";
  table.event = named_column(table, {"event"});
  return true;
}

bool as_smi(TableLayout& table, bool /*prefer_times*/) {
  table.kind = "SMI";
  table.time = timed_column(table, {"time", "recordingtime"}, 1e6, table.time_units);
  table.eye = eye_columns(table, {"lpor", "bpor", "pointofregardleft"}, {"px"});
  table.other_eye = eye_columns(table, {"rpor", "pointofregardright"}, {"px"});
  if (!table.time || (!table.eye.x && !table.other_eye.x)) return false;
  table.zero_is_lost = true;
  table.viewer = named_column(table, {"participant"});
  table.row_type = named_column(table, {"type"});
  table.sample_type = "smp";
  return true;
}

bool as_gazepoint(TableLayout& table, bool /*prefer_times*/) {
  table.kind = "Gazepoint";
  table.eye = eye_columns(table, {"bpog"}, {""});
  if (!table.eye.x) return false;
  // The name goes on with the date of the recording.
  const auto time = std::ranges::find_if(table.names, [](const std::string& name) {
    return name.starts_with("time") && !name.starts_with("timetick");
  });
  if (time == table.names.end()) fail("this Gazepoint export lacks the column TIME");
  table.time = time - table.names.begin();
  table.in_fractions = true;
  table.confidence = named_column(table, {"bpogv"});
  return true;
}

bool as_pupil(TableLayout& table, bool prefer_times) {
  table.kind = "Pupil Core";
  table.eye = eye_columns(table, {"normpos"}, {""});
  if (!table.eye.x) return false;
  const Column frame = named_column(table, {"worldindex"});
  table.time = named_column(table, {"gazetimestamp"});
  if (!table.time) fail("this Pupil export lacks gaze_timestamp; give gaze_positions.csv");
  if (frame && !prefer_times) {
    table.time = frame;
    table.clock = GazeClock::kFrames;
  }
  table.in_fractions = true;
  table.from_bottom = true;
  table.confidence = named_column(table, {"confidence"});
  return true;
}

/// The position and viewer columns of a table that no tracker wrote.
bool has_plain_positions(TableLayout& table) {
  table.clock = GazeClock::kVideo;
  table.eye = eye_columns(table, {"", "gaze", "fixation"}, {"", "px"});
  if (!table.eye.x) return false;
  table.viewer = named_column(table, {"viewer", "viewerid", "participant", "subject", "observer"});
  return true;
}

bool as_fixation_list(TableLayout& table, bool /*prefer_times*/) {
  table.kind = "fixation list";
  if (!has_plain_positions(table)) return false;
  table.time = timed_column(table, {"start", "starttime", "onset", "time"}, 0, table.time_units);
  table.duration = timed_column(table, {"duration"}, table.time_units, table.length_units);
  if (!table.duration) {
    table.end = timed_column(table, {"end", "endtime"}, table.time_units, table.length_units);
  }
  if (table.time_units == 0) table.time_units = table.length_units;
  return table.time && (table.duration || table.end);
}

bool as_plain_table(TableLayout& table, bool prefer_times) {
  table.kind = "CSV";
  if (!has_plain_positions(table)) return false;
  const Column frame = named_column(table, {"frame", "frameindex", "framenumber"});
  table.time = timed_column(table, {"time", "timestamp", "t"}, 0, table.time_units);
  const bool has_times = table.time && table.time_units != 0;
  if (frame && !(prefer_times && has_times)) {
    table.time = frame;
    table.time_units = 1;
    table.clock = GazeClock::kFrames;
  } else if (!table.time) {
    fail("the header has x and y, but no column frame, time_ms, or start_ms and duration_ms");
  } else if (!has_times) {
    fail("the column '{0}' has no unit; call it {0}_ms or {0}_s", table.names[*table.time]);
  }
  return true;
}

}  // namespace

std::optional<TableLayout> recognize_header(std::string_view line, bool prefer_times) {
  Cells cells;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (!split_cells(line, separator, cells) || cells.size() < 2) continue;
    TableLayout unknown{.separator = separator};
    for (const std::string_view cell : cells) unknown.names.push_back(plain_name(cell));
    // A title such as "x and y of each viewer" is no header.
    if (separator == ' ' && cells.size() > 5) break;
    for (const auto recognize :
         {as_tobii, as_smi, as_gazepoint, as_pupil, as_fixation_list, as_plain_table}) {
      if (TableLayout table = unknown; recognize(table, prefer_times)) return table;
    }
  }
  return std::nullopt;
}

}  // namespace fovea
