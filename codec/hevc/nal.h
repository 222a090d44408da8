#pragma once

#include <string>
#include <string_view>

#include "codec/av.h"

namespace fovea {

// Each of these returns NAL units with their start codes, or "" if there is nothing to carry.

/// An SEI message that holds the text, which decoders ignore.
std::string text_sei(std::string_view text);

/// The frame's closed captions. They go before its first slice.
std::string caption_sei(const AVFrame& frame);

/// The frame's Dolby Vision metadata. It goes after its last slice.
std::string dolby_vision_unit(const AVFrame& frame);

/// The stream headers without their SEI messages.
std::string parameter_sets(std::string_view headers);

}  // namespace fovea
