#include "samplers.h"

#include <algorithm>
#include <numeric>

#include "ratecheck/core/batch_shortcut.h"
#include "ratecheck/core/seeding.h"
#include "ratecheck/core/sketch.h"

namespace ratecheck::core {
namespace {

using InputView = Eigen::Ref<const Eigen::VectorXd>;

void AddExample(const InputView& input, double label, double share,
                std::span<const std::vector<double>> weights,
                std::span<std::vector<double>> gradients) {
  for (std::size_t k = 0; k < weights.size(); ++k)
    AsVector(gradients[k]) += share * (AsVector(weights[k]).dot(input) - label) * input;
}

// Makes examples a block at a time, so that BLAS can turn them into the model's basis.
class ExampleStream {
 public:
  ExampleStream(const Regression& regression, std::uint64_t seed, std::uint64_t replicate)
      : regression_(regression), stream_(seed, replicate, kExampleStream) {
    if (regression.one_hot) {
      std::partial_sum(regression.eigenvalues.begin(), regression.eigenvalues.end(),
                       std::back_inserter(cumulative_));
    }
    if (!regression.basis.empty())
      mixing_ = Matrix<double>::Map(regression.basis.data(), order_, order_) * roots_.asDiagonal();
  }

  void Next() {
    if (++column_ < inputs_.cols()) return;
    column_ = 0;
    const Index count = mixing_.size() > 0 ? kBlock : std::clamp<Index>(65536 / order_, 1, kBlock);
    const Index rows = regression_.one_hot ? 1 : order_;
    draws_.resize(rows + 2, count);
    stream_.Fill(Entries(draws_));
    if (regression_.one_hot) {
      PickCoordinates();
    } else {
      labels_ = Product(signal_.transpose(), draws_.topRows(order_));
      if (mixing_.size() > 0) {
        inputs_.resize(order_, count);
        Blas<double>::Multiply(mixing_, draws_.topRows(order_), inputs_);
      } else {
        inputs_ = roots_.asDiagonal() * draws_.topRows(order_);
      }
    }
    for (Index k = 0; k < count; ++k) {
      labels_[k] += std::sqrt(regression_.tail) * draws_(rows, k) +
                    regression_.sigma * Reshape(regression_.noise, draws_(rows + 1, k));
    }
  }

  [[nodiscard]] InputView input() const { return inputs_.col(column_); }
  [[nodiscard]] double label() const { return labels_[column_]; }

 private:
  static constexpr Index kBlock = 256;

  void PickCoordinates() {
    inputs_.setZero(order_, draws_.cols());
    labels_.resize(draws_.cols());
    for (Index k = 0; k < draws_.cols(); ++k) {
      const Index i = std::min<Index>(
          order_ - 1,
          std::ranges::upper_bound(cumulative_, UniformOf(draws_(0, k))) - cumulative_.begin());
      inputs_(i, k) = 1;
      labels_[k] = regression_.targets[i];
    }
  }

  const Regression& regression_;
  GaussianStream stream_;
  Index order_ = std::ssize(regression_.targets);
  Eigen::VectorXd roots_ = AsVector(regression_.eigenvalues).cwiseSqrt();
  Eigen::VectorXd signal_ = roots_.cwiseProduct(AsVector(regression_.targets));
  std::vector<double> cumulative_;
  Matrix<double> mixing_;
  Matrix<double> draws_;
  Matrix<double> inputs_;
  Eigen::RowVectorXd labels_;
  Index column_ = 0;
};

class FreshExamples : public Sampler {
 public:
  FreshExamples(const Regression& regression, double batch, std::uint64_t seed,
                std::uint64_t replicate)
      : regression_(regression), batch_(batch), examples_(regression, seed, replicate) {
    if (batch > 1 && batch != kExactGradient && regression.IsGaussian())
      shortcut_.emplace(batch, seed, replicate);
  }

  void AddGradients(std::span<const std::vector<double>> weights,
                    std::span<std::vector<double>> gradients) override {
    if (!shortcut_ && batch_ != kExactGradient) {
      for (auto left = static_cast<std::uint64_t>(batch_); left > 0; --left) {
        examples_.Next();
        AddExample(examples_.input(), examples_.label(), 1 / batch_, weights, gradients);
      }
      return;
    }
    if (shortcut_) {
      examples_.Next();
      shortcut_->NextBatch();
    }
    for (std::size_t k = 0; k < weights.size(); ++k) {
      auto gradient = AsVector(gradients[k]);
      const double risk = ExactGradient(weights[k], gradients[k]);
      if (!shortcut_) continue;
      const auto mixture =
          shortcut_->Mix(AsVector(weights[k]).dot(examples_.input()) - examples_.label(),
                         risk + regression_.NoiseVariance());
      gradient = mixture.exact * gradient + mixture.input * examples_.input();
    }
  }

 private:
  // Returns the reducible risk.
  double ExactGradient(std::span<const double> weights, std::vector<double>& gradient) const {
    const std::vector<double> errors = ErrorsOf(regression_, weights);
    const Eigen::VectorXd pull = AsVector(regression_.eigenvalues).cwiseProduct(AsVector(errors));
    if (regression_.basis.empty()) {
      AsVector(gradient) = pull;
    } else {
      Blas<double>::Multiply(
          Matrix<double>::Map(regression_.basis.data(), pull.size(), pull.size()), pull,
          AsVector(gradient));
    }
    return pull.dot(AsVector(errors));
  }

  const Regression& regression_;
  double batch_;
  ExampleStream examples_;
  std::optional<BatchShortcut> shortcut_;
};

}  // namespace

std::vector<double> ErrorsOf(const Regression& regression, std::span<const double> weights) {
  std::vector<double> errors(weights.begin(), weights.end());
  if (!regression.basis.empty()) {
    const Index order = std::ssize(weights);
    Blas<double>::Multiply(Matrix<double>::Map(regression.basis.data(), order, order).transpose(),
                           AsVector(weights), AsVector(errors));
  }
  AsVector(errors) -= AsVector(regression.targets);
  return errors;
}

std::unique_ptr<Sampler> FreshSampler(const Regression& regression, double batch,
                                      std::uint64_t seed, std::uint64_t replicate) {
  return std::make_unique<FreshExamples>(regression, batch, seed, replicate);
}

SetSampler::SetSampler(const Matrix<double>& inputs, Eigen::RowVectorXd labels, double batch,
                       Order order, std::uint64_t shuffling_seed)
    : inputs_(inputs),
      labels_(std::move(labels)),
      batch_(batch == kExactGradient ? static_cast<double>(inputs.cols()) : batch),
      order_(batch == kExactGradient ? Order::kShuffledOnce : order),
      generator_(shuffling_seed),
      columns_(inputs.cols()) {
  std::iota(columns_.begin(), columns_.end(), 0);
}

// The standard library's shuffle and distributions differ between its implementations.
Index SetSampler::NextColumn() {
  const std::size_t size = columns_.size();
  if (order_ == Order::kWithReplacement) return columns_[generator_() % size];
  if (next_ == size) next_ = 0;
  if (order_ == Order::kReshuffled)
    std::swap(columns_[next_], columns_[next_ + generator_() % (size - next_)]);
  return columns_[next_++];
}

void SetSampler::AddGradients(std::span<const std::vector<double>> weights,
                              std::span<std::vector<double>> gradients) {
  for (auto left = static_cast<std::uint64_t>(batch_); left > 0; --left) {
    const Index column = NextColumn();
    AddExample(inputs_.col(column), labels_[column], 1 / batch_, weights, gradients);
  }
}

TrainingSet::TrainingSet(const Regression& regression, std::size_t examples, std::uint64_t seed,
                         std::uint64_t replicate)
    : shuffling_seed_(Scramble(Scramble(Scramble(seed) + replicate) + kOrderStream)),
      labels_(examples) {
  ExampleStream stream(regression, seed, replicate);
  Matrix<double> drawn(regression.targets.size(), examples);
  for (Index k = 0; k < drawn.cols(); ++k) {
    stream.Next();
    drawn.col(k) = stream.input();
    labels_[k] = stream.label();
  }
  best_ = LeastSquaresOfLeastNorm(drawn.transpose(), Entries(labels_));
  fit_.emplace(std::move(drawn));
}

std::unique_ptr<Sampler> TrainingSet::MakeSampler(const Sampling& sampling) const {
  return std::make_unique<SetSampler>(inputs(), labels_, sampling.batch, sampling.order,
                                      shuffling_seed_);
}

std::vector<double> TrainingSet::Fit(double ridge) {
  if (ridge == 0) return best_;
  const Matrix<double> fit = fit_->Ridge(ridge, labels_);
  return {fit.data(), fit.data() + fit.size()};
}

double TrainingSet::Risk(std::span<const double> weights) const {
  return (Product(AsVector(weights).transpose(), inputs()) - labels_).array().square().mean();
}

// A difference of two risks would lose a small gap in rounding.
double TrainingSet::Gap(std::span<const double> weights) const {
  const Eigen::VectorXd error = AsVector(weights) - AsVector(best_);
  return Product(error.transpose(), inputs()).array().square().mean();
}

}  // namespace ratecheck::core
