#pragma once

#include <filesystem>
#include <opencv2/core.hpp>

#include "codec/video_reader.h"
#include "fovea/shared/picture.h"
#include "predictor/scene_analyzer.h"
#include "predictor/training.h"

namespace fovea {

/// The frame as full-range RGB of the given size. HDR is roughly mapped to standard range.
cv::Mat3b to_rgb(const Frame& frame, cv::Size size);

/// Makes the small pictures that predictors work on, from one video's frames in order.
class PictureMaker {
 public:
  PictureMaker(const VideoFormat& format, int picture_side);

  Picture make(const Frame& frame);

 private:
  cv::Size size_;
  SceneAnalyzer analyzer_;
};

/// Decodes a whole file into pictures.
void play_pictures(const std::filesystem::path& path, int picture_side,
                   const PictureVisitor& visit);

}  // namespace fovea
