#include "tools/cli/predictor_flags.h"

#include "predictor/catalog.h"

namespace fovea {

void add_gaze_flags(Command& command, PredictorSettings& settings) {
  command.option("--gaze", settings.gaze, "Recorded gaze; repeat the flag for each viewer's file");
  command
      .option("--gaze-rect", settings.alignment.rectangle,
              "The video's place on the eye tracker's screen, in pixels")
      .placeholder("WxH+X+Y");
  command
      .option("--gaze-screen", settings.alignment.screen,
              "That screen's size in pixels, where the gaze file does not state it")
      .placeholder("WxH");
  command
      .option("--gaze-start", settings.alignment.start_ms,
              "The tracker's time at the first frame: one for all files, or one for each")
      .placeholder("MS")
      .comma_separated();
}

void add_viewing_distance_flag(Command& command, double& viewing_distance) {
  command.option("--viewing-distance", viewing_distance, "From eye to screen, in picture heights");
}

void add_predictor_flags(Command& command, PredictorSettings& settings) {
  command.option("--predictor", settings.name, "How gaze is predicted; by default, the best way")
      .choices(predictor_names());
  command.option("--model", settings.model, "A model from 'fovea train', or an ONNX network");
  add_gaze_flags(command, settings);
  command.option("--map", settings.map, "A grey video of gaze density, as 'fovea predict' writes");
  add_viewing_distance_flag(command, settings.viewing_distance);
}

}  // namespace fovea
