#include "ratecheck/experiments/experiment.h"

#include <fmt/format.h>

#include "built_in.h"
#include "engine_digest.h"
#include "ratecheck/core/blas.h"
#include "ratecheck/core/formula.h"
#include "ratecheck/input/errors.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

namespace ratecheck::rates {
namespace {

class ExperimentSource final : public Source {
 public:
  explicit ExperimentSource(const Experiment& e)
      : Source({e.name, e.summary, e.keys, e.quantities, e.derived, e.condition}), experiment_(e) {}

  void Validate(Setup& setup) const override { experiment_.validate(setup); }

  const Engine* EngineFor(const Setup& setup) const override {
    return &(setup.method == Method::kSolve ? experiment_.solver->simulator(setup)
                                            : *experiment_.simulator)
                .EngineFor(setup);
  }

  std::string Fingerprint(const Setup& setup) const override {
    return fmt::format("{}\n{}\n{}", EngineVersion(), name, experiment_.digest_of_data(setup));
  }

  std::size_t solved_quantities() const override {
    return experiment_.solver == nullptr ? 0 : experiment_.solver->quantities;
  }

  std::string SolverObjection(const Setup& setup) const override {
    try {
      return experiment_.solver->objection(setup);
    } catch (const core::BadValue& fault) {
      throw InputError(fault.what());
    }
  }

 private:
  Experiment experiment_;
};

}  // namespace

const std::string& EngineVersion() {
#ifdef __GLIBC__
  const char* libm = gnu_get_libc_version();
#else
  const char* libm = "";
#endif
  static const std::string version = fmt::format("{} {} {} {}", RATECHECK_ENGINE_DIGEST,
                                                 core::VectorTarget(), core::BlasBuild(), libm);
  return version;
}

std::vector<Experiment> BuiltInExperiments() {
  return {QuadraticExperiment(),      LinearExperiment(),      SketchedExperiment(),
          StepSumExperiment(),        ContractionExperiment(), FourthMomentExperiment(),
          RandomFeaturesExperiment(), PartsExperiment(),       TestErrorExperiment(),
          SpectrumExperiment(),       NormsExperiment(),       MomentsExperiment(),
          PlrfExperiment(),           CustomExperiment()};
}

SourceSet AsSources(const std::vector<Experiment>& experiments) {
  SourceSet sources;
  for (const Experiment& experiment : experiments)
    sources.AddExperiment(std::make_unique<ExperimentSource>(experiment));
  return sources;
}

}  // namespace ratecheck::rates
