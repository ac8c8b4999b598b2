// The transform is written out here because the libraries fill their twiddle tables from libm, whose bits vary.
#include "core/fft.h"

#include <array>

#include "core/maths.h"
#include "core/parallel.h"

namespace esker {
namespace {

// Lines are transformed side by side, which lets the compiler vectorise every butterfly.
constexpr Index kLines = 8;

struct Terms {
  std::array<float, kLines> real{};
  std::array<float, kLines> imaginary{};

  void add(Index line, float real_part, float imaginary_part) {
    real[line] += real_part;
    imaginary[line] += imaginary_part;
  }
};

// Cooley & Tukey (1965): radix 2, decimated in time, unscaled.
class InverseFft {
 public:
  explicit InverseFft(Index length) : twiddles_(length / 2), reversed_(length) {
    for (Index k = 0; k < length / 2; ++k) {
      const Vec2 unit = maths::direction(double(k) / double(length));
      twiddles_[k] = {float(unit.x), float(unit.y)};
    }
    for (Index k = 1; k < length; ++k) reversed_[k] = reversed_[k / 2] / 2 + k % 2 * (length / 2);
  }

  // Where `run` expects a wave number, which may be negative.
  Index slot(Index wave) const { return reversed_[wave < 0 ? wave + std::ssize(reversed_) : wave]; }

  // Depth first, so that all but the last few passes stay in cache.
  void run(std::span<Terms> terms) const {
    const std::size_t half = terms.size() / 2;
    if (half == 0) return;
    if (half > 1) {
      run(terms.first(half));
      run(terms.last(half));
    }
    const std::size_t step = twiddles_.size() / half;
    for (std::size_t k = 0; k < half; ++k) butterfly(terms[k], terms[k + half], twiddles_[k * step]);
  }

 private:
  static void butterfly(Terms& __restrict even, Terms& __restrict odd, std::complex<float> twiddle) {
    for (Index line = 0; line < kLines; ++line) {
      const float real = odd.real[line] * twiddle.real() - odd.imaginary[line] * twiddle.imag();
      const float imaginary = odd.real[line] * twiddle.imag() + odd.imaginary[line] * twiddle.real();
      odd.real[line] = even.real[line] - real;
      odd.imaginary[line] = even.imaginary[line] - imaginary;
      even.add(line, real, imaginary);
    }
  }

  std::vector<std::complex<float>> twiddles_;
  std::vector<Index> reversed_;
};

// Leaves in each row its own spectrum, as pairs of real and imaginary parts.
void transform_columns(View cells, Index most_across, Index most_down, const Waves& waves) {
  const InverseFft fft(cells.height());
  parallel_for(ceil_div(most_across + 1, kLines), [&](Index batch) {
    const Index first = batch * kLines;
    const Index lines = std::min(kLines, most_across + 1 - first);
    std::vector<Terms> terms(cells.height());
    for (Index down = -most_down; down <= most_down; ++down) {
      for (Index line = 0; line < lines; ++line) {
        const std::complex<float> wave = waves(first + line, down);
        terms[fft.slot(down)].add(line, wave.real(), wave.imag());
      }
    }
    fft.run(terms);
    for (Index r = 0; r < cells.height(); ++r) {
      for (Index line = 0; line < lines; ++line) {
        cells(2 * (first + line), r) = terms[r].real[line];
        cells(2 * (first + line) + 1, r) = terms[r].imaginary[line];
      }
    }
  });
}

// A spectrum made Hermitian has a real transform, so each line carries two rows: one real, the other imaginary.
void transform_rows(View cells, Index most_across) {
  const InverseFft fft(cells.width());
  parallel_for(ceil_div(cells.height(), 2 * kLines), [&](Index batch) {
    const Index lines = std::min(kLines, cells.height() / 2 - batch * kLines);
    const auto row = [&](Index line, Index which) { return cells.row(2 * (batch * kLines + line) + which); };
    std::vector<Terms> terms(cells.width());
    for (Index across = 0; across <= most_across; ++across) {
      for (Index line = 0; line < lines; ++line) {
        const float* upper = row(line, 0) + 2 * across;
        const float* lower = row(line, 1) + 2 * across;
        terms[fft.slot(across)].add(line, (upper[0] - lower[1]) / 2, (lower[0] + upper[1]) / 2);
        terms[fft.slot(-across)].add(line, (upper[0] + lower[1]) / 2, (lower[0] - upper[1]) / 2);
      }
    }
    fft.run(terms);
    for (Index line = 0; line < lines; ++line) {
      std::ranges::transform(terms, row(line, 0), [line](const Terms& at) { return at.real[line]; });
      std::ranges::transform(terms, row(line, 1), [line](const Terms& at) { return at.imaginary[line]; });
    }
  });
}

}  // namespace

Raster sum_of_waves(const Grid& grid, Index most_across, Index most_down, const Waves& waves) {
  Raster sum(grid.whole());
  const View cells = sum.view().crop({0, 0, grid.columns - 1, grid.rows - 1});
  transform_columns(cells, most_across, most_down, waves);
  transform_rows(cells, most_across);
  for (Index r = 0; r < cells.height(); ++r) sum(cells.width(), r) = sum(0, r);
  std::copy_n(cells.row(0), grid.columns, cells.row(cells.height()));
  return sum;
}

}  // namespace esker
