#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "ulpgauge/cli/results_output.hpp"
#include "ulpgauge/number/numeral.hpp"
#include "ulpgauge/subjects/skeleton/gltf/read_rig.hpp"
#include "ulpgauge/subjects/skeleton/rig/summary.hpp"
#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge::cli {
namespace {

constexpr std::size_t default_top = 5;

Vec3<float> read_offset(const std::string& text) {
  const auto commas = static_cast<std::size_t>(std::count(text.begin(), text.end(), ','));
  Vec3<float> offset{};
  std::string_view rest = text;
  for (std::size_t k = 0; k <= commas; ++k) {
    const std::string_view part = rest.substr(0, rest.find(','));
    const auto value = parse_number(part, Format::binary32());
    if ((commas != 0 && commas != 2) || !value || !value->is_finite()) {
      throw InputError("--offset", quote(text) + " is not X or X,Y,Z in finite binary32 numbers");
    }
    offset.at(k) = static_cast<float>(value->to_double());
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  return offset;
}

rig::Placement read_placement(const Arguments& arguments) {
  const auto scale = static_cast<float>(arguments.number("--scale").value_or(1));
  if (scale <= 0 || !std::isfinite(scale)) {
    throw InputError("--scale", "it must be above zero, and finite in binary32");
  }
  return {scale,
          arguments.has("--offset") ? read_offset(arguments.text("--offset")) : Vec3<float>{}};
}

std::vector<rig::Pose> choose_poses(const rig::Rig& rig, const Arguments& arguments) {
  if (arguments.has("--rest")) {
    if (arguments.has("--clip")) {
      throw InputError("--rest leaves animations out, so it cannot go with --clip");
    }
    return {rig::Pose()};
  }
  std::vector<rig::Pose> poses = rig::poses_of(rig);
  if (arguments.has("--clip")) {
    const std::string wanted = arguments.text("--clip");
    std::vector<std::string> names;
    for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
      names.push_back(rig::clip_name(rig, {clip}));
    }
    if (std::count(names.begin(), names.end(), wanted) == 0) {
      throw InputError("--clip", names.empty() ? "the model has no clips"
                                               : unknown_name("clip", wanted, names));
    }
    std::erase_if(poses,
                  [&](const rig::Pose& pose) { return pose.clip && names[*pose.clip] != wanted; });
  }
  return poses;
}

int run_rig(const Arguments& arguments) {
  const std::string file = arguments.text("MODEL");
  const rig::Placement placement = read_placement(arguments);
  const std::size_t shown = arguments.count("--top").value_or(default_top);
  const RigFile model = read_rig(file, arguments.count("--scene"));
  const std::vector<rig::Pose> poses = choose_poses(model.rig, arguments);
  std::vector<std::filesystem::path> inputs{file};
  for (const std::filesystem::path& buffer : model.buffers) {
    inputs.push_back(inputs.front().parent_path() / buffer);
  }
  const ResultsOutput output(arguments, file, inputs);
  const rig::Summary summary =
      at_place(printable(file), [&] { return rig::summarise(model.rig, poses, placement, shown); });
  print_and_go_on(arguments.has("--json") ? rig_json(file, summary) : rig_text(file, summary));
  const std::string command =
      "ulpgauge rig " + shell_word(file) + (arguments.has("--rest") ? " --rest" : "") +
      options_as_typed(arguments, {"--clip", "--scene", "--scale", "--offset"});
  output.write(rig_results(file, summary, command));
  return 0;
}

} // namespace

Verb rig_verb() {
  using enum Parameter::Kind;
  return {"rig",
          "Gauge a glTF rig: its worst joints and vertices, and the tolerance that is safe",
          {{required, "MODEL", "A .gltf or .glb file"},
           {flag, "--rest", "Leave animations out"},
           {option, "--clip", "Only the rest pose and this clip"},
           {option, "--scene", "Only this scene, by index; the default is all of them"},
           {option, "--scale", "Multiply every length: 100 puts a model of metres in centimetres"},
           {option, "--offset", "Move the roots by X or X,Y,Z, in the file's own units"},
           {option, "--top", "How many of the worst to name (5)"},
           {flag, "--json", "Print JSON, with every node"},
           ResultsOutput::parameter()},
          run_rig};
}

} // namespace ulpgauge::cli
