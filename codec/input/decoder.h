#pragma once

#include "codec/av.h"

namespace fovea {

/// Pictures above this many pixels (16K video) or this side are refused.
inline constexpr std::int64_t kMaxPicturePixels = std::int64_t{16384} * 8704;
inline constexpr int kMaxPictureSide = 16384;

/// An open decoder for a stream of any kind. `threads` 0 is one for each core.
CodecPtr open_decoder(const AVStream& stream, int threads = 1);

}  // namespace fovea
