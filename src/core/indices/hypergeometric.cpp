#include "core/indices/hypergeometric.hpp"

#include <array>

#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

// From this mean on, a series in this many moments is exact to rounding.
constexpr double least_series_mean = 100;
constexpr std::size_t series_moments = 28;
// A probability or a term that is this small beside its sum is lost in rounding.
constexpr double negligible_probability = 1e-18;
constexpr double negligible_term = 1e-17;

/// The hypergeometric law of the overlap k.
struct Overlap {
  Count a;
  Count b;
  Count n;
  double mean = real(a) * real(b) / real(n);
  double spread = mean * real(n - a) * real(n - b) / real(n);  // n - 1 times the variance
};

/// Sums outwards from the mean, each probability from its neighbour's, until they vanish.
double by_terms(const Overlap& law) {
  const auto [a, b, n, mean, spread] = law;
  const auto centre = static_cast<Count>(std::lround(mean));
  // The mean can lie closer to a whole number than a double resolves.
  const double offset = real(WholeNumber{centre} * n - WholeNumber{a} * b) / real(n);
  const auto term = [&](Count k) {
    return k == 0 ? 0 : real(k) * std::log1p((real(k) - real(centre) + offset) / law.mean);
  };
  const double negligible = negligible_probability * std::min(1.0, spread / real(n));
  double mass = 1;
  double sum = term(centre);
  double p = 1;
  for (Count k = centre + 1;; ++k) {
    p *= real(a - k + 1) * real(b - k + 1) / (real(k) * real(n - a - b + k));
    if (p <= negligible) break;
    mass += p;
    sum += p * term(k);
  }
  p = 1;
  for (Count k = centre;; --k) {
    p *= real(k) * real(n - a - b + k) / (real(a - k + 1) * real(b - k + 1));
    if (p <= negligible) break;
    mass += p;
    sum += p * term(k - 1);
  }
  return sum / mass;
}

/// Takes the mean of the Taylor series of k ln(k / mean), term by term. With d = k - mean, the central
/// moments follow from n E[d^(m+1)] = E[(a - k)(b - k) ((d + 1)^m - d^m)].
double by_moments(const Overlap& law) {
  const auto [a, b, n, mean, spread] = law;
  const double slope = (real(a) * real(n - b) + real(b) * real(n - a)) / real(n);
  std::array<double, series_moments + 1> moments{1, 0};
  std::array<double, series_moments> weighted{};  // E[(a - k)(b - k) d^l]
  std::array<double, series_moments> binomials{1};
  double sum = 0;
  double power = -1;
  for (std::size_t m = 1; m < series_moments; ++m) {
    for (std::size_t l = m; l > 0; --l) binomials[l] += binomials[l - 1];
    // The last of these still lacks the unknown moment, which is moved to the left side.
    weighted[m - 1] = spread * moments[m - 1] - slope * moments[m];
    double right = 0;
    for (std::size_t l = 0; l < m; ++l) right += binomials[l] * weighted[l];
    moments[m + 1] = right / real(n - m);
    weighted[m - 1] += moments[m + 1];

    power /= -mean;
    const double term = moments[m + 1] * power / real(m * (m + 1));
    sum += term;
    if (m % 2 == 1 && term <= negligible_term * sum) break;
  }
  return sum;
}

}  // namespace

double expected_cell_information(Count a, Count b, Count n) {
  const Overlap law{a, b, n};
  return law.mean < least_series_mean ? by_terms(law) : by_moments(law);
}

}  // namespace clustcmp
