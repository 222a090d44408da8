#include "codec/video_writer.h"

#include <utility>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

CodecPtr open_picture_encoder(const WriterSettings& settings, const AVFrame& first) {
  CodecPtr encoder = make_encoder(settings.encoder);
  encoder->width = first.width;
  encoder->height = first.height;
  encoder->pix_fmt = static_cast<AVPixelFormat>(first.format);
  encoder->sample_aspect_ratio = first.sample_aspect_ratio;
  encoder->color_range = first.color_range;
  encoder->colorspace = first.colorspace;
  encoder->color_primaries = first.color_primaries;
  encoder->color_trc = first.color_trc;
  encoder->time_base = settings.time_base;
  encoder->framerate = settings.frame_rate;
  Dictionary options(settings.encoder_options);
  check(avcodec_open2(encoder.get(), nullptr, options.address()),
        fmt::format("cannot encode {}", settings.encoder));
  return encoder;
}

std::string encode_still(const cv::Mat& image, const WriterSettings& settings) {
  FramePtr frame = to_frame(image);
  FilterGraph graph(*frame, settings.time_base, settings.filters);
  graph.push(std::move(frame));
  frame = graph.pull();
  const CodecPtr encoder = open_picture_encoder(settings, *frame);
  std::string bytes;
  for (const AVFrame* next : {frame.get(), static_cast<AVFrame*>(nullptr)}) {
    for (const PacketPtr& packet : encode_frame(*encoder, next)) {
      bytes += bytes_of(*packet);
    }
  }
  return bytes;
}

}  // namespace

FramePtr to_frame(const cv::Mat& image) {
  CV_Assert(image.type() == CV_8UC3 || image.type() == CV_8UC1 || image.type() == CV_16UC1);
  const AVPixelFormat grey = image.depth() == CV_8U ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_GRAY16;
  FramePtr frame =
      make_frame(image.cols, image.rows, image.channels() == 3 ? AV_PIX_FMT_RGB24 : grey);
  image.copyTo(cv::Mat(image.size(), image.type(), frame->data[0], frame->linesize[0]));
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->pts = 0;
  return frame;
}

std::string encode_png(const cv::Mat& image) {
  return encode_still(image, {.encoder = "png", .encoder_options = {{"pred", "mixed"}}});
}

std::string encode_jpeg(const cv::Mat& image) {
  return encode_still(image, {.encoder = "mjpeg",
                              .encoder_options = {{"qmin", "2"}, {"qmax", "2"}},
                              .filters = "format=yuvj444p"});
}

VideoWriter::VideoWriter(const PendingFile& file, WriterSettings settings)
    : settings_(std::move(settings)), output_(settings_.muxer, file.path(), file.target()) {
  if ((output_.context().oformat->flags & AVFMT_GLOBALHEADER) != 0) {
    settings_.encoder_options["flags"] = "+global_header";
  }
}

void VideoWriter::open_encoder(const AVFrame& first) {
  encoder_ = open_picture_encoder(settings_, first);
  stream_ = &output_.add_stream();
  check(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()), "cannot add a stream");
  stream_->time_base = settings_.time_base;
  stream_->avg_frame_rate = settings_.frame_rate;
  stream_->sample_aspect_ratio = first.sample_aspect_ratio;
  output_.start({{"strict", "unofficial"}});  // Y4M of more than 8 bits counts as that.
}

void VideoWriter::encode(const AVFrame* frame) {
  for (PacketPtr& packet : encode_frame(*encoder_, frame)) {
    if (packet->duration == 0) {
      packet->duration = av_rescale_q(1, av_inv_q(settings_.frame_rate), settings_.time_base);
    }
    output_.write(std::move(packet), *stream_, settings_.time_base);
  }
}

void VideoWriter::drain() {
  while (const FramePtr frame = graph_->pull()) {
    if (!encoder_) open_encoder(*frame);
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    encode(frame.get());
  }
}

void VideoWriter::write(FramePtr frame) {
  if (!graph_) graph_.emplace(*frame, settings_.time_base, settings_.filters);
  graph_->push(std::move(frame));
  drain();
}

void VideoWriter::finish() {
  if (graph_) {
    graph_->push(nullptr);
    drain();
  }
  if (!encoder_) fail("there is no frame to write");
  encode(nullptr);
  output_.finish();
}

}  // namespace fovea
