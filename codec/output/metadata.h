#pragma once

#include <map>
#include <string>
#include <vector>

#include "codec/hevc/video_track.h"
#include "codec/output/container.h"

namespace fovea {

/// Sets up the HEVC stream from the track and from what the source's stream says of itself.
void describe_video_stream(AVStream& stream, const AVStream& source, const VideoTrack& track,
                           Container container);

/// Counts the timecode in the new stream's frames, if each field has become one.
void rescale_timecode(AVStream& stream, const AVStream& source);

/// Language, title, flags and the like. With `recoded`, less what described the old coding.
void copy_stream_labels(AVStream& stream, const AVStream& source, bool recoded);

/// Copies the chapters, moved earlier by `shift` microseconds.
void copy_chapters(AVFormatContext& output, const AVFormatContext& source, std::int64_t shift);

/// Copies the file's own tags, once the output has its streams, and returns the muxer's options.
std::map<std::string, std::string> copy_tags(AVFormatContext& output, const AVFormatContext& source,
                                             Container container, std::vector<std::string>& notes);

}  // namespace fovea
