#include "codec/job/job.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "codec/file_handle.h"
#include "codec/hevc/x265_parameters.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

namespace fovea {

// A missing key takes its default, so a plan stays readable when a setting is added.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GazeAlignment, rectangle, screen, start_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PredictorSettings, name, model, gaze, alignment,
                                                map, viewing_distance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(EncodeSettings, predictor, strength, bitrate, size,
                                                two_pass, maxrate, bufsize, preset, tune,
                                                x265_params, pixel_format, container, salvage)

namespace {

using Json = nlohmann::json;

constexpr int kPlanVersion = 1;
constexpr std::string_view kSalvagedMark = " salvaged";
constexpr int kContentSamples = 32;
constexpr std::int64_t kContentSampleBytes = 1 << 16;

/// Only the settings that are off their defaults, so that adding a setting changes no identity.
Json changed_settings(const EncodeSettings& settings) {
  const Json defaults = EncodeSettings();
  Json changed = Json::object();
  const Json all = settings;
  for (const auto& [key, value] : all.items()) {
    if (key != "predictor" && value != defaults[key]) changed[key] = value;
  }
  for (const auto& [key, value] : all["predictor"].items()) {
    if (value != defaults["predictor"][key]) changed["predictor"][key] = value;
  }
  if (settings.crf) changed["crf"] = *settings.crf;
  return changed;
}

std::string source_label(const std::filesystem::path& input) {
  FileHandle file(input, O_RDONLY);
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(input));
  const std::int64_t last = std::max<std::int64_t>(size - kContentSampleBytes, 0);
  uLong checksum = 0;
  for (int i = 0; i < kContentSamples; ++i) {
    file.seek(last * i / (kContentSamples - 1));
    const std::string sample = file.read(kContentSampleBytes);
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(sample.data()), sample.size());
  }
  return fmt::format("fovea source {}-{:08x}", size, checksum);
}

}  // namespace

std::string output_label(const Job& job) {
  return source_label(job.input).append(job.settings.salvage ? kSalvagedMark : "");
}

Origin origin_of(const std::filesystem::path& output, const std::filesystem::path& input) {
  Demuxer made(output);
  std::string headers(extra_data(*made.video().codecpar));
  if (const PacketPtr first = made.read()) headers += bytes_of(*first);  // Raw HEVC has them here.
  const std::string label = source_label(input);
  const std::size_t place = headers.find(label);
  if (place == std::string::npos) return Origin::kOther;
  while (made.read()) {
  }
  return headers.substr(place + label.size()).starts_with(kSalvagedMark)
             ? Origin::kSalvagedFromThisInput
             : Origin::kThisInput;
}

std::string identify(const std::filesystem::path& input, const EncodeSettings& settings) {
  // The files count by what they hold, not by how their names were written.
  EncodeSettings unnamed = settings;
  for (auto* file : {&unnamed.predictor.model, &unnamed.predictor.map}) {
    if (!file->empty()) *file = "file";
  }
  std::ranges::fill(unnamed.predictor.gaze, "file");
  std::string identity =
      changed_settings(unnamed).dump(-1, ' ', false, Json::error_handler_t::replace);
  for (const std::filesystem::path& file : files_read(input, settings.predictor)) {
    struct stat status {};
    if (::stat(file.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) continue;
    identity += fmt::format("\n{} {}.{:09}", source_label(file), status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec);
  }
  return identity;
}

bool can_resume(const Job& job) {
  // Gaze that comes through a pipe may be other gaze this time.
  const auto is_file = [](const auto& path) { return std::filesystem::is_regular_file(path); };
  return !needs_one_run(job.settings) &&
         std::ranges::all_of(files_read(job.input, job.settings.predictor), is_file);
}

std::string piece_identity(const Job& job, std::size_t number) {
  const TimeSpan& span = job.pieces.at(number).span;
  return fmt::format("{}\n{:.6f} to {:.6f}", job.identity, span.start, span.end);
}

std::string serialize_job(const Job& job) {
  Json pieces = Json::array();
  for (const Piece& piece : job.pieces) {
    pieces.push_back(
        {{"start", piece.span.start}, {"frames", piece.frames}, {"seconds", piece.seconds}});
  }
  try {
    return Json{{"format", "fovea plan"},   {"version", kPlanVersion},
                {"input", job.input},       {"settings", changed_settings(job.settings)},
                {"identity", job.identity}, {"video_bytes", job.video_bytes},
                {"may_jump", job.may_jump}, {"pieces", pieces}}
               .dump(2) +
           "\n";
  } catch (const Json::type_error&) {
    fail("a plan needs file names in UTF-8");
  }
}

Job parse_job(const std::string& text) {
  try {
    const Json plan = Json::parse(text);
    if (const int version = plan.at("version"); version != kPlanVersion) {
      fail("the plan has format version {}, and this fovea reads version {}", version,
           kPlanVersion);
    }
    const Json& settings = plan.at("settings");
    Job job{plan.at("input").get<std::string>(),
            settings,
            {},
            plan.at("video_bytes"),
            plan.at("may_jump"),
            plan.at("identity")};
    if (settings.contains("crf")) job.settings.crf = settings["crf"].get<double>();
    for (const Json& piece : plan.at("pieces")) {
      const double start = piece.at("start");
      if (!job.pieces.empty()) job.pieces.back().span.end = start;
      job.pieces.push_back({{start}, piece.at("frames"), piece.at("seconds")});
    }
    if (job.pieces.empty()) fail("the plan is damaged: it has no piece");
    return job;
  } catch (const Json::exception& error) {
    fail("the plan is damaged: {}", error.what());
  }
}

}  // namespace fovea
