#include "codec/hevc/x265_parameters.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/mastering_display_metadata.h>
}

namespace fovea {
namespace {

constexpr std::string_view kTurboPreset = "turbo";
/// What turbo changes in superfast; docs/performance.md tells how these were chosen.
constexpr const char* kTurboChanges = "me=dia:subme=0:max-merge=1:signhide=0:rc-lookahead=5";
/// At one CRF those settings give about 2 dB less than medium, so turbo takes this off it.
constexpr double kTurboCrfLead = 2;
/// Where --maxrate binds, x265 keeps the decoder's buffer a third to a half full. A run that took
/// it to be nearly full, as at the start of a video, would spend bits that are not there.
constexpr double kBufferLeftByEarlierRun = 0.3;

const x265_api* api_for(const AVFrame& look) {
  const int depth = pixel_layout(look.format).comp[0].depth;
  const x265_api* api = x265_api_get(depth);
  if (api == nullptr) fail("this x265 cannot encode {} bits; choose another --pix-fmt", depth);
  return api;
}

int color_space_of(const AVFrame& look) {
  const AVPixFmtDescriptor& layout = pixel_layout(look.format);
  if (layout.nb_components == 1) return X265_CSP_I400;
  if (layout.log2_chroma_w == 0) return X265_CSP_I444;
  return layout.log2_chroma_h == 0 ? X265_CSP_I422 : X265_CSP_I420;
}

std::vector<std::string> names_in(const char* const* list) {
  std::vector<std::string> names;
  for (; *list != nullptr; ++list) names.emplace_back(*list);
  return names;
}

/// Splits as ffmpeg does, with its escapes. A key alone, such as "no-sao", is a switch.
std::vector<std::pair<std::string, std::string>> split_parameters(const std::string& list) {
  std::vector<std::pair<std::string, std::string>> pairs;
  const char* rest = list.c_str();
  const auto token = [&](const char* ends) {
    const std::unique_ptr<char, decltype(&av_free)> text(allocated(av_get_token(&rest, ends)),
                                                         av_free);
    return std::string(text.get());
  };
  while (*rest != '\0') {
    std::string key = token("=:");
    std::ranges::replace(key, '_', '-');
    std::string value = "true";
    if (*rest == '=') {
      ++rest;
      value = token(":");
    }
    if (*rest == ':') ++rest;
    if (!key.empty()) pairs.emplace_back(key, value);
  }
  return pairs;
}

}  // namespace

std::string encoder_version() {
  return x265_version_str;
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names = names_in(x265_preset_names);
  names.emplace(names.begin() + 1, kTurboPreset);
  return names;
}

std::vector<std::string> tune_names() {
  return names_in(x265_tune_names);
}

bool needs_one_run(const EncodeSettings& settings) {
  return std::ranges::any_of(split_parameters(settings.x265_params), [](const auto& pair) {
    const std::string& key = pair.first;
    return key == "pass" || key == "zones" || key == "csv" || key == "dhdr10-info" ||
           key == "nalu-file" || key.starts_with("analysis-") || key.starts_with("chunk-") ||
           key.starts_with("multi-pass-");
  });
}

X265Parameters::X265Parameters(const VideoTrack& track, const EncodeSettings& settings,
                               const EncoderPass& pass)
    : api_(api_for(*track.look)), values_(allocated(api_->param_alloc()), api_->param_free) {
  const bool turbo = settings.preset == kTurboPreset;
  if (api_->param_default_preset(get(), turbo ? "superfast" : settings.preset.c_str(),
                                 settings.tune.empty() ? nullptr : settings.tune.c_str()) < 0) {
    fail<UsageError>("x265 does not know the preset or the tune");
  }
  if (turbo) set_all(kTurboChanges);
  values_->logLevel = X265_LOG_ERROR;
  if (settings.threads > 0) set("pools", std::to_string(settings.threads));
  describe_picture(track);
  describe_hdr(*track.look);
  set_rate(settings, pass);
  if (turbo) values_->rc.rfConstant = std::max(values_->rc.rfConstant - kTurboCrfLead, 0.0);
  // One QP for each CTU: gaze maps are smooth, and every further QP costs bits to signal.
  if (is_foveated(settings)) values_->rc.qgSize = values_->maxCUSize;

  const auto layout = [&] {
    return std::tuple(values_->sourceWidth, values_->sourceHeight, values_->internalCsp,
                      values_->interlaceMode, values_->bField, values_->bAnnexB);
  };
  const auto own_layout = layout();
  set_all(settings.x265_params);
  if (values_->maxCLL == 0 && values_->maxFALL == 0) values_->bEmitCLL = 0;  // Invent no tag.
  if (layout() != own_layout) {
    fail<UsageError>("--x265-params cannot set input-res, input-csp, interlace, field or annexb");
  }
  if (values_->bEnableFrameDuplication != 0) {
    fail<UsageError>("x265's frame-dup drops frames and QP offsets, so fovea does not allow it");
  }
  if (is_foveated(settings)) let_offsets_through();
  if (pass.mid_video) continue_video(pass);
}

void X265Parameters::set(const std::string& key, const std::string& value) {
  const int status = api_->param_parse(get(), key.c_str(), value.c_str());
  if (status == X265_PARAM_BAD_NAME) fail<UsageError>("x265 has no parameter '{}'", key);
  if (status != 0) fail<UsageError>("x265 does not take '{}' for {}", value, key);
}

void X265Parameters::set_all(const std::string& list) {
  std::string profile;
  for (const auto& [key, value] : split_parameters(list)) {
    if (key == "profile") {
      profile = value;
    } else {
      set(key, value);
    }
  }
  if (!profile.empty() && api_->param_apply_profile(get(), profile.c_str()) < 0) {
    fail<UsageError>("the video does not fit x265's profile '{}'", profile);
  }
}

void X265Parameters::describe_picture(const VideoTrack& track) {
  const AVFrame& look = *track.look;
  values_->sourceWidth = look.width;
  values_->sourceHeight = look.height;
  values_->internalCsp = color_space_of(look);
  values_->fpsNum = track.frame_rate.num;
  values_->fpsDenom = track.frame_rate.den;
  if (std::min(look.width, look.height) < 64) values_->maxCUSize = 32;
  if (AVRational pixel = look.sample_aspect_ratio; pixel.num > 0) {
    av_reduce(&pixel.num, &pixel.den, pixel.num, pixel.den, 65535);
    set("sar", fmt::format("{}:{}", pixel.num, pixel.den));
  }

  // FFmpeg and x265 both use the numbers of H.273. x265 refuses the few that it does not know.
  const auto known = [](int code, int least, int most) {
    return code >= least && code <= most && code != 3 ? code : 2;
  };
  auto& vui = values_->vui;
  vui.colorPrimaries = known(look.color_primaries, 1, AVCOL_PRI_SMPTE432);
  vui.transferCharacteristics = known(look.color_trc, 1, AVCOL_TRC_ARIB_STD_B67);
  vui.matrixCoeffs = known(look.colorspace, 1, AVCOL_SPC_ICTCP);
  vui.bEnableVideoFullRangeFlag = is_full_range(look) ? 1 : 0;
  vui.bEnableColorDescriptionPresentFlag =
      vui.colorPrimaries != 2 || vui.transferCharacteristics != 2 || vui.matrixCoeffs != 2;
  vui.bEnableVideoSignalTypePresentFlag =
      vui.bEnableColorDescriptionPresentFlag != 0 || look.color_range != AVCOL_RANGE_UNSPECIFIED;
  if (values_->internalCsp == X265_CSP_I420 && look.chroma_location > AVCHROMA_LOC_LEFT) {
    set("chromaloc", std::to_string(look.chroma_location - 1));
  }
}

void X265Parameters::describe_hdr(const AVFrame& look) {
  if (const auto* side = av_frame_get_side_data(&look, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)) {
    const auto& display = *reinterpret_cast<const AVMasteringDisplayMetadata*>(side->data);
    // H.265 D.3.28: chromaticity in 1/50000, luminance in 1/10000 cd/m2.
    const auto point = [](const AVRational* xy) {
      return fmt::format("({},{})", std::lround(av_q2d(xy[0]) * 50000),
                         std::lround(av_q2d(xy[1]) * 50000));
    };
    if (display.has_primaries != 0 && display.has_luminance != 0) {
      set("master-display",
          fmt::format("G{}B{}R{}WP{}L({},{})", point(display.display_primaries[1]),
                      point(display.display_primaries[2]), point(display.display_primaries[0]),
                      point(display.white_point),
                      std::lround(av_q2d(display.max_luminance) * 10000),
                      std::lround(av_q2d(display.min_luminance) * 10000)));
    }
  }
  if (const auto* side = av_frame_get_side_data(&look, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
    const auto& light = *reinterpret_cast<const AVContentLightMetadata*>(side->data);
    set("max-cll", fmt::format("{},{}", light.MaxCLL, light.MaxFALL));
  }
}

void X265Parameters::set_rate(const EncodeSettings& settings, const EncoderPass& pass) {
  const auto thousands = [](std::int64_t bits) {
    return std::to_string(std::max<std::int64_t>((bits + 500) / 1000, 1));
  };
  if (settings.crf) set("crf", std::to_string(*settings.crf));
  if (pass.bitrate > 0) set("bitrate", thousands(pass.bitrate));
  if (settings.maxrate > 0) {
    set("vbv-maxrate", thousands(settings.maxrate));
    set("vbv-bufsize", thousands(settings.bufsize));
  }
  if (pass.mid_video) values_->rc.vbvBufferInit = kBufferLeftByEarlierRun;
  if (pass.number > 0) {
    set("pass", std::to_string(pass.number));
    set("stats", pass.statistics.string());
  }
}

void X265Parameters::continue_video(const EncoderPass& pass) {
  // Statistics that were cut may hold a key frame soon after the first.
  if (pass.number == 2) values_->keyframeMin = 1;
  rehearses_ = pass.number == 0 && values_->rc.rateControlMode == X265_RC_ABR;
  if (rehearses_) set_all("open-gop=0:radl=0");  // Else x265 makes no IDR after the first frame.
}

/// x265 applies QP offsets as a part of its adaptive quantization, and silently drops them
/// wherever that is off.
void X265Parameters::let_offsets_through() {
  const auto refuse = [](std::string_view setting) {
    fail<UsageError>("x265 ignores foveation under {}; leave it out, or add --strength 0", setting);
  };
  auto& rate = values_->rc;
  if (values_->bLossless != 0) refuse("lossless");
  if (rate.rateControlMode == X265_RC_CQP) refuse("a constant qp");
  if (rate.hevcAq != 0) refuse("hevc-aq");
  if (values_->analysisLoadReuseLevel > 0) refuse("analysis-load");
  if (rate.aqMode == X265_AQ_NONE || rate.aqStrength == 0) {
    const bool cutree =
        rate.cuTree != 0 && values_->lookaheadDepth > 0 && values_->keyframeMax != 1;
    if (cutree) return;
    rate.aqMode = X265_AQ_VARIANCE;
    rate.aqStrength = 0.001;  // Too weak to move a QP, but it keeps the path open.
  }
}

}  // namespace fovea
