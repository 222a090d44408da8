#include "predictor/gaze/bids.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "predictor/gaze/table_reader.h"

namespace fovea {
namespace {

using Sidecar = nlohmann::json;

/// What `value` lends for a missing entry.
const Sidecar kNoEntries = Sidecar::object();

Sidecar read_sidecar(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) fail("its columns are listed in {}, which cannot be read", path.string());
  Sidecar sidecar = Sidecar::parse(file, nullptr, /*allow_exceptions=*/false);
  if (!sidecar.is_object()) fail("{} is not valid JSON", path.string());
  return sidecar;
}

const Sidecar& sidecar_entry(const Sidecar& sidecar, const char* name) {
  return sidecar.contains(name) ? sidecar[name] : kNoEntries;
}

TableLayout bids_layout(const Sidecar& sidecar) {
  TableLayout layout{.kind = "BIDS", .separator = '\t'};
  for (const Sidecar& name : sidecar.at("Columns")) {
    layout.names.push_back(plain_name(name.get<std::string>()));
    const std::size_t column = layout.names.size() - 1;
    if (layout.names.back() == "timestamp") layout.time = column;
    if (layout.names.back() == "xcoordinate") layout.eye.x = column;
    if (layout.names.back() == "ycoordinate") layout.eye.y = column;
  }
  if (!layout.eye.x || !layout.eye.y) fail("its sidecar lists no x_coordinate and y_coordinate");
  if (sidecar.value("SampleCoordinateSystem", "gaze-on-screen") != "gaze-on-screen") {
    fail("its SampleCoordinateSystem is not gaze-on-screen");
  }
  const std::string position_unit = sidecar_entry(sidecar, "x_coordinate").value("Units", "pixel");
  if (!position_unit.starts_with("pixel") && position_unit != "px") {
    fail("its positions are in '{}', not pixels", cell_excerpt(position_unit));
  }
  const auto units = units_per_second(sidecar_entry(sidecar, "timestamp").value("Units", ""));
  if (!units) layout.time.reset();
  layout.time_units = layout.time ? *units : sidecar.value("SamplingFrequency", 0.0);
  if (layout.time_units < 1) fail("its sidecar gives no unit of time and no SamplingFrequency");
  return layout;
}

void apply_presentation(const Sidecar& presentation, GazeFile& file) {
  if (!sidecar_entry(presentation, "ScreenResolution").is_array()) return;
  const Sidecar& resolution = presentation["ScreenResolution"];
  file.screen = {resolution.at(0).get<double>(), resolution.at(1).get<double>()};
  if (!presentation.contains("ScreenOrigin")) return;
  const Sidecar& origin = presentation["ScreenOrigin"];
  const auto from_top_left = [](const Sidecar& side, double position, double length) {
    if (side == "center") return position + length / 2;
    return side == "bottom" || side == "right" ? length - position : position;
  };
  for (ViewerSamples& viewer : file.viewers) {
    for (GazeSample& sample : viewer.samples) {
      sample.position =
          cv::Point2d(from_top_left(origin.at(1), sample.position.x, file.screen.width),
                      from_top_left(origin.at(0), sample.position.y, file.screen.height));
    }
  }
}

}  // namespace

bool is_bids_recording(const std::filesystem::path& path) {
  const std::string name = plain_name(path.filename().string());
  return name.ends_with("physiotsvgz") || name.ends_with("physiotsv");
}

GazeFile read_bids(const std::filesystem::path& path, TextLines& lines) try {
  std::filesystem::path stem = path.stem();
  if (plain_name(stem.extension().string()) == "tsv") stem = stem.stem();
  const std::string name = stem.string();
  const Sidecar sidecar = read_sidecar(path.parent_path() / (name + ".json"));
  GazeFile file = read_gaze_table(bids_layout(sidecar), lines);

  // The screen is described with the run's events: sub-01_task-a_events.json.
  const std::string run = name.substr(0, std::min(name.find("_recording-"), name.rfind('_')));
  const std::filesystem::path events = path.parent_path() / (run + "_events.json");
  std::error_code ignored;
  if (sidecar.contains("StimulusPresentation")) {
    apply_presentation(sidecar["StimulusPresentation"], file);
  } else if (std::filesystem::exists(events, ignored)) {
    apply_presentation(sidecar_entry(read_sidecar(events), "StimulusPresentation"), file);
  }
  // StartTime is the first sample's time after the start of the run.
  if (const double start = sidecar.value("StartTime", 0.0); start != 0) {
    for (ViewerSamples& viewer : file.viewers) viewer.marked_start = viewer.first_time - start;
  }
  return file;
} catch (const Sidecar::exception& error) {
  fail("a JSON file beside it does not follow BIDS: {}", error.what());
}

}  // namespace fovea
