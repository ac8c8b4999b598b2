// What covers one place, given its weather and its ground. The limits are Köppen's: desert has under half of the rain
// that the warmth could dry, and steppe under all of it; trees need a month above 10 °C.
#pragma once

#include "ops/rock/rows.h"

namespace esker::ops::landcover {

struct Site {
  float summer = 0;    // °C, in the warmest month.
  float moisture = 0;  // Rain, over what the warmth could dry.
  float slope = 0;     // Rise over run.
  float damp = 0;      // See Dampness: over some 100 m, and from sample to sample.
  float crease = 0;
  float patches = 0;  // Noises within about -1 and 1: of woods and clearings, of their kinds, and of all sizes.
  float stands = 0;
  float mottle = 0;
  float above_sea = 0;  // Metres.
  // What the layers beneath give, or else 0.
  float water = 0;
  float sediment = 0;
  float rock = 0;
  float scree = 0;
  float sand = 0;
  float snow = 0;
  float bed = 0;
  float built_up = 0;  // 1 in a town.
};

// What holds for all of a block.
struct Scene {
  float blur = 0;   // From 0 to 1, as the grid grows too coarse to show woods and clearings.
  float cliff = 0;  // The slope at which rock shows anyway.
  float air = 1;    // 0 if there is none.
  float beds = 0;   // 1 if there are strata.
};

// Each is painted over those before it, in the order of [cover]'s materials. Any one costs only what it needs.
struct Shares {
  const Site& at;
  const Scene& scene;

  static float rise(float value, float zero, float one) { return rocks::smooth_ramp(value, zero, one); }

  float moisture() const {
    return at.moisture *
           (1 + 0.17F * at.damp + 0.05F * at.crease + (0.2F + 0.35F * scene.blur) * at.stands + 0.3F * floodplain());
  }
  float summer() const { return at.summer + 1.6F * at.patches + 1.1F * at.mottle; }
  float floodplain() const { return rise(at.sediment, 0, 2) * rise(at.slope, 0.2F, 0.05F); }
  float submerged() const { return rocks::greater(rise(at.water, 0.02F, 0.25F), rise(at.above_sea, 0.3F, 0)); }

  float dry_grass() const {
    return rise(moisture() + 0.3F * at.mottle, 0.25F, 0.8F) * rise(summer(), 2, 6) * (1 - submerged());
  }
  float grass() const {
    return rise(moisture() + 0.35F * at.mottle, 0.7F, 1.6F) * rise(summer(), 4.5F, 10.5F) * (1 - submerged());
  }
  // Where trees could grow.
  float woodland() const { return rise(moisture(), 0.7F, 2.5F) * rise(summer(), 7.5F, 12); }
  float forest() const {
    const float lead = 0.9F * woodland() - 0.95F + 0.75F * rise(at.moisture, 2.4F, 4) * rise(at.summer, 12, 22) +
                       0.8F * rocks::lesser(at.slope, 0.5F) - 0.25F * floodplain() - 2 * at.built_up;
    const float edge = 0.07F + 0.5F * scene.blur;
    return rise(lead + at.patches + 0.15F * at.mottle, -edge, edge) * rise(woodland(), 0, 0.2F) * (1 - submerged());
  }
  float sand() const {
    const float shore =
        rise(at.above_sea + 0.9F * at.stands + 0.5F * at.mottle + 0.8F * rise(at.slope, 0.03F, 0), 1.8F, 0.9F) *
        rise(at.slope, 0.6F, 0.25F);
    const float erg =
        rise(moisture() - 0.25F * at.patches, 0.42F, 0.12F) * rise(at.slope + 0.05F * at.mottle, 0.3F, 0.06F);
    return scene.air * rocks::greater(rocks::greater(at.sand, shore), erg * rise(at.summer, 8, 16));
  }
  float scree() const {
    const float barren = rise(summer() - 4 * at.slope + 1.5F * at.damp, 5, 1.5F);
    const float fresh = at.scree * (1 - 0.75F * woodland() * rise(at.stands + at.mottle, 0.5F, -0.1F));
    const float gravel = 0.7F * rise(at.water, 0, 0.1F) * rise(at.above_sea, 0, 1);
    // With no air, highlands and steep ground are pale, as the Moon's are.
    const float pale = rise(0.9F * at.slope + 0.5F * at.patches + 0.3F * at.stands - 0.3F * at.damp, -0.5F, 0.7F);
    return maths::lerp(rocks::greater(pale, at.scree), rocks::greater(rocks::greater(barren, fresh), gravel),
                       scene.air);
  }
  float rock() const {
    const float thin = 0.3F * rise(at.summer, 10, 2) + 0.2F * rise(at.moisture, 1, 0.3F) - 0.12F * at.damp;
    return rocks::greater(at.rock, rise(at.slope + thin + 0.25F * at.mottle, scene.cliff, scene.cliff + 0.25F));
  }
  float snow() const {
    const float shed = 8 * rise(at.slope, 0.55F, 1.5F) - 2.5F * at.damp - 1.2F * at.crease;
    const float edge = 0.25F + scene.blur;
    return scene.air * rocks::greater(at.snow, rise(summer() + shed, 1.5F + edge, 1.5F - edge));
  }

  // The share that is none of sand, scree, rock or snow.
  float soil() const { return (1 - sand()) * (1 - scree()) * (1 - rock()) * (1 - snow()); }
  float plants() const { return rocks::greater(0.4F * dry_grass() + 0.3F * grass(), forest()) * soil(); }
  // A few stand alone, as on a savanna or in gardens.
  float trees() const {
    const float lone = (0.02F + 0.04F * at.built_up) * rise(moisture(), 0.6F, 1.2F) * rise(summer(), 8, 11);
    return rocks::greater(forest(), lone) * (1 - sand()) * (1 - 0.85F * scree()) * (1 - rock()) * (1 - snow());
  }
  float evergreen() const { return rise(at.summer + 6 * at.stands + 2 * at.damp, 21, 14); }
  float conifer() const { return trees() * evergreen(); }
  float broadleaf() const { return trees() * (1 - evergreen()); }
  float shrub() const {
    const float scrub = rise(moisture(), 0.08F, 0.7F) * (0.06F + 0.5F * rise(moisture() - at.patches, 1.6F, 0.5F));
    const float fringe = forest() * (2.8F - 2.5F * forest());
    return rocks::lesser(scrub + fringe, 1) * rise(summer(), 6, 9) * (1 - 0.9F * sand()) * (1 - rock()) * (1 - snow());
  }
  float boulder() const {
    const float strewn = 0.02F + 0.12F * rise(at.slope, 0.15F, 0.6F) + 0.8F * scree() + 0.3F * rock();
    return rocks::lesser(strewn, 1) * (1 - at.built_up) * rise(at.slope, 1, 0.7F) * (1 - 0.95F * sand()) * (1 - snow());
  }

  float tone() const {
    const float light =
        0.75F * at.mottle + 0.2F * at.stands - 0.18F * at.damp - 0.28F * at.crease + 0.15F * floodplain();
    return rocks::between(light - 0.6F * submerged(), -1, 1);
  }
  float lushness() const {
    const float wet = 0.35F * at.damp + 0.3F * at.crease + 0.4F * floodplain() - 0.25F * rocks::lesser(at.slope, 1);
    return rocks::between(wet - 0.7F * at.stands + 0.3F * at.patches + 0.35F * at.mottle + 0.1F, -1, 1);
  }
  // Beds show on slopes, and what is washed from them pales the hollows.
  float band() const {
    const float beds = scene.beds * (2 * at.bed - 1) * (0.35F + 0.65F * rise(at.slope, 0.1F, 0.6F));
    return rocks::between(beds + 0.55F * at.stands + 0.35F * at.patches + 0.25F * at.crease + 0.3F * floodplain(), -1,
                          1);
  }
};

}  // namespace esker::ops::landcover
