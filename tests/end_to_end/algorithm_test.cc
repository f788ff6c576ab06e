// Algorithms as text, as they are typed.
#include <gmock/gmock.h>

#include <cmath>

#include "end_to_end/program.h"

namespace ratecheck::test {
namespace {

using testing::HasSubstr;

class Algorithms : public Program {
 protected:
  static std::string Texts(const std::string& start, const std::string& step,
                           const std::string& result) {
    return fmt::format("algorithm 'start={}' 'step={}' 'result={}' ", start, step, result);
  }

  [[nodiscard]] nlohmann::json Points(const std::string& arguments) const {
    const Outcome outcome = Ratecheck("measure --json " + arguments);
    EXPECT_EQ(outcome.code, 0) << arguments << '\n' << outcome.err;
    return outcome.Json()["points"];
  }

  [[nodiscard]] nlohmann::json Quantity(const std::string& arguments,
                                        const char* name = "gap") const {
    return Points(arguments)[0]["quantities"][name];
  }

  void ExpectMean(const std::string& arguments, double mean, double error = 0,
                  const char* name = "gap") const {
    const nlohmann::json measured = Quantity(arguments, name);
    const double room = 4 * std::hypot(error, measured["stderr"].get<double>());
    EXPECT_NEAR(measured["mean"], mean, room) << arguments;
    EXPECT_LT(room, 0.1 * mean) << arguments;
  }

  void ExpectRefusal(const std::string& command, const std::string& message) const {
    const Outcome outcome = Ratecheck(command);
    EXPECT_EQ(outcome.code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
  }
};

// The means and their standard errors are from separate loops in numpy.
TEST_F(Algorithms, AgreeWithReferenceValues) {
  ExpectMean(Texts("star = ones(d) / sqrt(d); w = zeros(d)",
                   "x = normal(d); y = sign(x @ star + normal()); update(w, grad(softplus(-y * (x "
                   "@ w)), w))",
                   "gap = 1 - w @ star / norm(w)") +
                 "d=64 T=1000 eta=0.01 --replicates 512",
             0.0852, 0.0002);
  ExpectMean(Texts("V = normal(k, d) / sqrt(d); W = normal(k, d) / sqrt(d)",
                   "x = normal(d); W -= eta * grad((sum(tanh(W @ x)) - sum(tanh(V @ x)))^2 / 2, W)",
                   "gap = sum(sum(W - V, axis=0)^2)") +
                 "d=64 k=8 T=500 eta=0.005 --replicates 256",
             1.135, 0.004);
  ExpectMean(Texts("x = 0", "x += -eta * (x^3 - x) + sqrt(2 * eta) * normal()", "gap = x^2") +
                 "T=1000 eta=0.01 --replicates 20000",
             1.043, 0.003);
  ExpectMean(Texts("V = normal(n, n) / sqrt(n); W = zeros(n, n)",
                   "X = normal(n, n); G = (W - V) @ X @ X.T; G /= norm(G); repeat 5 { A = G @ G.T; "
                   "G = 3.4445 * G + (-4.775 * A + 2.0315 * A @ A) @ G }; W -= eta * G",
                   "gap = sum((W - V)^2)") +
                 "n=16 T=100 eta=0.01 precision=single --replicates 128",
             3.18, 0.02);
  ExpectMean(Texts("P = [[0.8, 0.2, 0], [0.1, 0.7, 0.2], [0.3, 0, 0.7]]; r = [1, 0, -1]; v = "
                   "zeros(3); s = 0",
                   "u = choice(P[s]); v[s] += 15 / (t + 30) * (r[s] + v[u] / 2 - v[s]); s = u",
                   "gap = sum((v - solve(eye(3) - P / 2, r))^2)") +
                 "T=300 --replicates 8000",
             0.0363, 0.0001);
  ExpectMean(Texts("A = normal(n, d) / sqrt(d); b = normal(n); w = zeros(d); G = zeros(n, d)",
                   "j = randint(n); g = (A[j] @ w - b[j]) * A[j]; w -= eta * (g - G[j] + mean(G, "
                   "axis=0)); G[j] = g",
                   "gap = sum((w - solve(A.T @ A, A.T @ b))^2)") +
                 "n=50 d=5 T=200 eta=0.1 --replicates 8000",
             0.0182, 0.0001);
  ExpectMean(
      Texts("a = [1, 3]; c = [0, 1]; w = 0",
            "v = w * ones(2); repeat 5 { v -= eta * (a * (v - c) + 0.1 * normal(2)) }; w = mean(v)",
            "gap = (w - 0.75)^2") +
          "T=100 eta=0.1 --replicates 8000",
      0.006526, 0.000005);
  const nlohmann::json steps =
      Quantity(Texts("w = ones(d) / sqrt(d); he(z) = z^3 - 3 * z",
                     "x = normal(d); g = grad(he(x[0]) * he(w @ x), w); w += 0.01 * d^-1.5 * (g - "
                     "(g @ w) * w); w /= norm(w); stop(w[0] >= 0.5)",
                     "overlap = w[0]") +
                   "d=8 T=5000 --replicates 4000",
               "steps");
  EXPECT_NEAR(steps["median"], 195, 15);
  EXPECT_NEAR(steps["infinite"], 0.005, 0.004);
}

TEST_F(Algorithms, CustomProblemsHaveTheMomentsOfTheirFormulas) {
  const auto expect = [&](const std::string& keys, double mean) {
    ExpectMean("custom M=3 w0=0 eta=0.5 --replicates 20000 " + keys, mean, 0, "loss");
  };
  // w <- w / 2 + noise / 2 settles at a third of the noise's variance.
  expect("'gradient=w + i*normal()' loss=w^2 T=30", 14.0 / 3);
  expect("'gradient=w + normal() - normal()' 'loss=sum(w^2)' batch=4 T=30", 0.5);
  expect("'gradient=w + uniform() - 0.5' loss=w^2 T=30", 1.0 / 12);
  expect("'gradient=uniform() < 0.25 ? -t : 0' 'loss=w + uniform()' T=4", 3.75 + 1.5);
  EXPECT_EQ(Points("custom gradient=-1-w^2 loss=1 T=100")[0]["diverged"], 64);
  // The iterates are 0, 1, 3, 6 and 10.
  const nlohmann::json points =
      Points("custom gradient=-t loss=w w0=0 eta=1 T=4 batch=3 output=average,tail-average");
  EXPECT_DOUBLE_EQ(points[0]["quantities"]["loss"]["mean"], 2.5);
  EXPECT_DOUBLE_EQ(points[1]["quantities"]["loss"]["mean"], 4.5);
}

TEST_F(Algorithms, UpdateHasEveryRuleAndSchedule) {
  for (const std::string keys :
       {"optimizer=adam schedule=cosine warmup=3", "optimizer=muon weight_decay=0.1",
        "'optimizer=w -= eta * g / i^kappa' kappa=2 schedule=polynomial"}) {
    const double mean =
        Quantity(Texts("w = ones(3)", "update(w, w - arange(3))", "gap = sum(w^2)") + "T=20 " +
                 keys)["mean"];
    EXPECT_NEAR(Quantity("custom M=3 gradient=w+1-i loss=w^2 T=20 " + keys, "loss")["mean"], mean,
                1e-12)
        << keys;
  }
}

TEST_F(Algorithms, NeitherThreadsNorTheCacheNorCompanyChangeAResult) {
  const std::string run = Texts("w = normal(3)", "update(w, w + s * normal(3)); stop(w[0] > 1.5)",
                                "gap = sum(w^2) + normal()") +
                          "T=3000 --replicates 300 ";
  const nlohmann::json alone = Points(run + "s=2 eta=0.1 at=2000 --threads 1")[0];
  EXPECT_EQ(Points(run + "s=1,2 eta=0.2,0.1 at=10,2000 --threads 2 --cache stored")[7], alone);
  EXPECT_EQ(Points(run + "s=2 eta=0.1 at=2000 --cache stored")[0], alone);
  EXPECT_NE(Points(run + "s=3 eta=0.1 at=2000 --cache stored")[0]["quantities"],
            alone["quantities"]);
}

constexpr const char* kClaimOnData = R"(format = 3
[[claim]]
id = "mean"
statement = "The running mean of rows drawn at random converges as 1/T."
experiment = "algorithm"
sweep = "T"
predict.gap = { rate = "Theta", exponent = -1 }
budget.quick = { sizes = { from = 10, to = 1000, count = 6 }, replicates = 2048 }
[claim.parameters]
centre = 3
start = "x = load('rows.csv')[:, 1]; m = 0"
step = "m += (x[randint(len(x))] - m) / t"
result = "gap = (m - centre)^2"
[[claim.control]]
id = "mean/control"
statement = "So does a moving average."
parameters = { step = "m += (x[randint(len(x))] - m) * share", share = 0.5 }
)";

TEST_F(Algorithms, LoadFilesBesideTheirClaimAndNoticeAChange) {
  std::filesystem::create_directory(folder.path() / "paper");
  folder.Write("paper/claims.toml", kClaimOnData);
  const std::string verify = "verify paper/claims.toml --no-report --cache stored";
  ExpectRefusal(verify, "paper/rows.csv");
  folder.Write("paper/rows.csv", "a,b\n0,1\n0,2\n0,6\n");
  EXPECT_EQ(Ratecheck(verify).code, 0);
  folder.Write("paper/rows.csv", "a,b\n0,1\n0,2\n0,60\n");
  EXPECT_EQ(Ratecheck(verify).code, 1);
  folder.Write("column.csv", "y\n1.5\n2\n");
  EXPECT_EQ(Quantity(Texts(R"(y = load("column.csv"))", "z = 0", "gap = y @ [1, 10]"))["mean"],
            21.5);
  folder.Write("column.csv", "y\nn/a\n2\n");
  ExpectRefusal("measure " + Texts(R"(y = load("column.csv"))", "z = 0", "gap = y[0]"),
                "'n/a' is no number");
  folder.Write("images", std::string("\0\0\10\3\0\0\0\2\0\0\0\1\0\0\0\3\1\2\3\4\5\377", 22));
  EXPECT_EQ(
      Quantity(Texts(R"(X = load("images"); s = 0)", "s += X[t - 1] @ [1, 10, 100]", "gap = s") +
               "T=2")["mean"],
      321 + 25554);
}

TEST_F(Algorithms, MayNameAQuantityAsThatOfASecondCurveWouldBe) {
  folder.Write("rows.csv", "a,b\n0,1\n0,2\n0,6\n");
  folder.Write("claims.toml", kClaimOnData);
  EXPECT_EQ(Shell("sed -i s/gap/other_gap/ claims.toml && ratecheck verify claims.toml").code, 0);
}

TEST_F(Algorithms, RefuseWhatWouldBeIgnoredOrCannotRun) {
  const std::string run = "measure " + Texts("w = zeros(d)", "w[t - 1] += normal()", "gap = w[0]");
  ExpectRefusal(run, "in start, column 11 of line 1, at 'd)': unknown name 'd'");
  ExpectRefusal(run + "d=3",
                "in step, column 5 of line 1, at '- 1] += norm...': the index 3 is out of range");
  ExpectRefusal(run + "d=3 sigma=1", "unknown key 'sigma'");
  ExpectRefusal(run + "d=3 w=1", "w has a value, but start assigns it");
  for (const std::string start : {"momentum = 0.5", "eta = 1"}) {
    ExpectRefusal("measure " + Texts("w = 0; " + start, "update(w, 1)", "r = w") +
                      "optimizer=momentum warmup=2",
                  "but start assigns it");
  }
  ExpectRefusal(run + "d=3e9", "GiB");
  ExpectRefusal(run + "d=2e7 precision=single", "use precision=double");
  ExpectRefusal("measure linear M=4 'optimizer=w -= g * ones(3)'", "the shapes (4) and (3)");
  EXPECT_THAT(Ratecheck(run + "d=3 T=3 optimizer=adam").err,
              HasSubstr("optimizer has no effect, since no text has update"));
  folder.Write("rows.csv", "a,b\n0,1\n");
  for (const auto& [from, to, message] :
       {std::tuple("centre = 3", "centre = 3\ncenter = 3",
                   "claims.toml:11: unknown parameter 'center'"),
        {"centre = 3", "centre = 3\noptimizer = 'adam'", "optimizer has no effect"},
        {"- m) / t", "- m) / tt", "claims.toml:12: in step, column 33 of line 1"},
        {"predict.gap", "predict.gaps", "claims.toml:7: unknown quantity 'gaps'"}}) {
    std::string claim = kClaimOnData;
    folder.Write("claims.toml", claim.replace(claim.find(from), std::string_view(from).size(), to));
    ExpectRefusal("verify claims.toml", message);
  }
}

TEST_F(Algorithms, ServeSearchesGridsHittingTimesAndFigures) {
  folder.Write("claims.toml", R"toml(format = 3
[[claim]]
id = "exit"
statement = "A random walk leaves an interval after the square of its length."
experiment = "algorithm"
sweep = "L"
parameters = { T = "3 * L^2", start = "x = 0", step = "x += sign(normal()); stop(abs(x) >= L)" }
predict.steps = { rate = "Theta", exponent = 2, quantile = 0.5 }
budget.quick = { sizes = { from = 8, to = 100, count = 7 }, replicates = 2000 }
control = [{ id = "exit/drift", statement = "So with a drift.", parameters.step = "x += uniform(); stop(x >= L)" }]

[[claim]]
id = "best"
statement = "The best weight balances a variance of rho against a bias of 1 / (rho T)."
experiment = "algorithm"
sweep = "T"
parameters = { start = "m = 0", step = "m += rho * (normal() - m)", result = "risk = m^2 + 1 / (rho * T)" }
search = { over = "rho", from = 1e-3, to = 1, count = 7, minimize = "risk" }
predict.risk = { rate = "Theta", exponent = -0.5 }
budget.quick = { sizes = { from = 100, to = 5000, count = 6 }, replicates = 1024 }
control = [{ id = "best/square", statement = "So with its square.", parameters.step = "m += rho^2 * (normal() - m)" }]

[[claim]]
id = "grid"
statement = "The error of a mean is d / T."
experiment = "algorithm"
sweep = ["T", "d"]
parameters = { start = "m = zeros(d)", step = "m += (normal(d) - m) / t", result = "e = m; risk = e @ e" }
predict.risk = { rate = "Theta", of = "d / T" }
budget.quick = { sizes.T = { from = 10, to = 300, count = 5 }, sizes.d = { from = 4, to = 60, count = 5 }, replicates = 256 }
control = [{ id = "grid/last", statement = "So is that of the last draw.", parameters.step = "m = normal(d)" }]

[[figure]]
id = "rules"
title = "Two rules"
experiment = "algorithm"
sweep = "at"
parameters = { start = "W = eye(3)", step = "update(W, W + s * normal(3, 3))", result = "r = norm(W)", s = 1 }
budget.quick = { sizes = [1, 10, 100], replicates = 16 }
curve = [{ label = "SGD", y = "r", parameters.s = 0.1 }, { label = "Muon", y = "r", parameters.optimizer = "muon" }]
)toml");
  const Outcome outcome = Ratecheck("verify claims.toml");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("1 figure drawn"));
  EXPECT_EQ(Shell("ratecheck new own --from algorithm && ratecheck verify own.toml").code, 0);
}

}  // namespace
}  // namespace ratecheck::test
