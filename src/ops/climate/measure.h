// What the measures of climate have in common.
#pragma once

#include "ops/climate/model.h"

namespace esker::ops::climate {

struct Measure {
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::ready, Hook::bounds, Hook::error_bound};

  void prepare(const Setting& setting) { model_ = std::make_shared<const Model>(setting); }
  void ready(const Grid& /*grid*/, const Progress& progress) const { model_->ready(progress); }

 protected:
  const Model& model() const { return *model_; }

 private:
  std::shared_ptr<const Model> model_;
};

}  // namespace esker::ops::climate
