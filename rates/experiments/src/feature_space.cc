#include "feature_space.h"

#include <filesystem>
#include <map>
#include <mutex>

#include "data_sets.h"
#include "ratecheck/input/errors.h"
#include "ratecheck/input/text.h"

namespace ratecheck::rates {
namespace {

constexpr const char* kDefaultInputs = "50";
constexpr const char* kDebianFashion = "/usr/share/datasets/fashion-mnist";

std::string FashionFolder() {
  if (std::string given = Environment("RATECHECK_FASHION_MNIST"); !given.empty()) return given;
  std::error_code ignored;
  if (std::filesystem::is_directory(kDebianFashion, ignored)) return kDebianFashion;
  throw MissingData(
      "Fashion-MNIST is not installed; install dataset-fashion-mnist, or set "
      "RATECHECK_FASHION_MNIST to its folder");
}

std::string MnistFolder(const Setup& setup) {
  std::string folder =
      setup.Word("mnist").empty() ? Environment("RATECHECK_MNIST") : setup.Word("mnist");
  if (folder.empty())
    throw MissingData("it needs MNIST; give its folder as the key mnist, or with --mnist DIR");
  return folder;
}

DataSource SourceOf(const Setup& setup) {
  DataSource source{setup.Word("file"), setup.Word("labels"), setup.Word("label_column"),
                    setup.Word("classes"), setup.Word("encoding")};
  if (setup.Word("data") == "file") return source;
  const bool digits = setup.Word("data") == "mnist";
  source.file = ImagesIn(digits ? MnistFolder(setup) : FashionFolder());
  if (source.classes.empty()) source.classes = digits ? "3,7" : "7,9";
  return source;
}

core::Inputs InputsOf(const Setup& setup) {
  const std::string& data = setup.Word("data");
  if (HasRealData(setup))
    return {.kind = core::InputKind::kExamples, .examples = LoadExamples(SourceOf(setup))};
  if (data == "sphere") return {core::InputKind::kSphere};
  if (data == "power-law")
    return {.kind = core::InputKind::kPowerLaw, .decay = setup.Number("data_decay")};
  return {.distribution = Choice<core::Distribution>(setup, "data")};
}

}  // namespace

std::vector<Key> WithSpaceKeys(double fewest_units, const std::vector<Key>& others) {
  std::vector<std::string> kinds = kDistributions;
  Append(kinds, {"sphere", "power-law", "fashion-mnist", "mnist", "file"});
  std::vector<Key> keys = {
      {"m", "40", Domain::Whole(fewest_units, kMostUnits), Role::kData, "random units"},
      {"d", kDefaultInputs, Domain::Whole(1, kMostUnits), Role::kData,
       "input dimension; real data bring their own"},
      {"activation", "relu", Domain::OneOf({"relu", "fourier", "sigmoid", "tanh", "erf"}),
       Role::kData, "fourier has two features a unit"}};
  Append(keys, others);
  Append(keys,
         {{"data", "gaussian", Domain::OneOf(kinds), Role::kData, "the inputs"},
          {"data_decay", "1", Domain::AtLeast(0), Role::kData,
           "with data=power-law, variances fall as i^-data_decay"},
          {"mnist", "", Domain::Path(), Role::kData, "with data=mnist, its folder"},
          {"file", "", Domain::Path(), Role::kData, "with data=file, IDX images or a numeric CSV"},
          {"labels", "", Domain::Path(), Role::kData,
           "the images' IDX labels, if not named like them"},
          {"label_column", "", Domain::Text(), Role::kData,
           "the CSV's labels, by name or number; else the last"},
          {"encoding", kUtf8, Domain::Text(), Role::kData, "of the CSV"},
          {"classes", "", Domain::Text(), Role::kData,
           "two labels to keep; else 3,7 of mnist, 7,9 of fashion-mnist and all of a file"}});
  return keys;
}

Key HoldoutKey() {
  return {"holdout", "4096", Domain::Whole(1, kMostUnits), Role::kData,
          "for data that is not Gaussian, the further inputs that stand for all of them"};
}

bool HasRealData(const Setup& setup) {
  return setup.Word("data") == "file" || setup.Word("data").ends_with("mnist");
}

void ValidateSpace(Setup& setup) {
  const bool from_file = setup.Word("data") == "file";
  if (from_file && setup.Word("file").empty()) Reject("", "data=file needs file=PATH");
  for (const char* key : {"file", "labels", "label_column"}) {
    if (!from_file && !setup.Word(key).empty())
      Reject("", "{} is read only with data=file; add that", key);
  }
  // Setups that differ only in a folder that they never read are the same runs.
  if (setup.Word("data") != "mnist") setup.parameters["mnist"] = "";
  if (!HasRealData(setup)) return;

  const DataSource source = SourceOf(setup);
  const core::Examples& examples = *LoadExamples(source);
  const auto dimension = static_cast<double>(examples.dimension);
  if (setup.Number("d") != dimension && setup.Number("d") != ParseNumber(kDefaultInputs)) {
    Reject("", "d is {}, but these data have {} inputs; leave d out", setup.Number("d"), dimension);
  }
  setup.parameters["d"] = dimension;
  if (setup.parameters.contains("n"))
    CheckEnough(source, examples,
                setup.Whole("n") * static_cast<std::uint64_t>(NumberOr(setup, "batch", 1)));
}

std::string DataDigest(const Setup& setup) {
  return HasRealData(setup) ? DigestOfExamples(SourceOf(setup)) : "";
}

core::FeatureSpace SpaceOf(const Setup& setup) {
  return {setup.Whole("m"), setup.Whole("d"), Choice<core::Activation>(setup, "activation"),
          InputsOf(setup)};
}

core::StepLimits StepLimitsOf(const Setup& setup) {
  // Its double integral would otherwise be most of the time of a run that the cache answers.
  static std::mutex mutex;
  static std::map<std::vector<Parameter>, core::StepLimits> known;
  std::vector<Parameter> space;
  for (const Key& key : WithSpaceKeys(1, {})) space.push_back(setup.parameters.at(key.name));
  const std::scoped_lock lock(mutex);
  const auto [limits, is_new] = known.try_emplace(space);
  if (is_new) limits->second = core::LimitsOfFirstStep(SpaceOf(setup));
  return limits->second;
}

Cost DenseCost(const Setup& setup, double inputs) {
  const double m = setup.Number("m");
  const double d = setup.Number("d");
  const double p = setup.Word("activation") == "fourier" ? 2 * m : m;
  return {4 * inputs * m * d * kSecondsPerFlop +
              (m * d + inputs * (2 * d + 10 * p)) * kSecondsPerDraw + 1e-5,
          8 * (2 * m * d + inputs * (d + 2 * p))};
}

}  // namespace ratecheck::rates
