#pragma once

#include <map>
#include <opencv2/core.hpp>
#include <optional>
#include <string>

#include "codec/filter_graph.h"
#include "codec/output/output_format.h"
#include "codec/pending_file.h"

namespace fovea {

/// An image as a frame: 8-bit RGB, or grey of 8 or 16 bits, in full range.
FramePtr to_frame(const cv::Mat& image);

/// The bytes of a PNG or JPEG file that holds such an image.
std::string encode_png(const cv::Mat& image);
std::string encode_jpeg(const cv::Mat& image);

struct WriterSettings {
  const char* muxer = "matroska";  ///< FFmpeg's names, here and below.
  const char* encoder = "ffv1";
  std::map<std::string, std::string> encoder_options;
  std::string filters = "null";  ///< Applied to the frames first, as by ffmpeg's -vf.
  AVRational time_base{1, 25};   ///< Of the frames' pts.
  AVRational frame_rate{25, 1};
};

/// Writes video alone, with one of FFmpeg's encoders: gaze maps, overlays and lossless copies.
class VideoWriter {
 public:
  VideoWriter(const PendingFile& file, WriterSettings settings);

  void write(FramePtr frame);
  /// The file can then be committed.
  void finish();

 private:
  void open_encoder(const AVFrame& first);
  void encode(const AVFrame* frame);
  void drain();

  WriterSettings settings_;
  OutputFormat output_;
  std::optional<FilterGraph> graph_;
  CodecPtr encoder_;
  AVStream* stream_ = nullptr;
};

}  // namespace fovea
