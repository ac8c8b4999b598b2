// Local frames, in which a float places any point of an Earth-sized planet to a millimetre.
#pragma once

#include "globe/tiling.h"

namespace esker::globe {

// Metres from some nearby origin that is held in doubles, or a direction.
struct Float3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(Float3, Float3) = default;
};

inline Float3 narrowed(Vec3 a) { return {float(a.x), float(a.y), float(a.z)}; }
inline Vec3 widened(Float3 a) { return {a.x, a.y, a.z}; }

// Metres east, north and up from the point of the ellipsoid at the middle of a cell: a tile of kFrameLevel.
class Frame {
 public:
  Frame(const Ellipsoid& figure, TileId cell);
  // The frame whose cell holds the place.
  static Frame at(const Ellipsoid& figure, const Place& place);

  TileId cell() const { return cell_; }
  TileId zone() const;
  Vec3 origin() const { return origin_; }
  const Compass& axes() const { return axes_; }

  // From and to planet-fixed metres.
  Float3 local(Vec3 position) const;
  Vec3 position(Float3 local) const;

  Float3 local(const Place& place) const { return local(figure_.position(place)); }
  Place place(Float3 local) const { return figure_.place_of(position(local)); }

 private:
  Ellipsoid figure_;
  TileId cell_;
  Vec3 origin_;
  Compass axes_;
};

}  // namespace esker::globe
