#pragma once

#include <vector>

#include "config/settings/values.hpp"
#include "io/maps/overrides.hpp"
#include "io/maps/provenance.hpp"
#include "kernels/update/map_change.hpp"

/// A roadmap's new map is read as its old one was.
namespace prm {

/// The options that the roadmap's map was read with, for a map of this kind, less those that
/// `given` replaces. There are none, with a warning, for a map of another kind, to which they would
/// mean something else.
std::vector<OptionValue> inherited_options(const SettingsRecord& roadmap, const std::string& kind,
                                           const MapOverrides& given, const Monitor& monitor = {});

/// Gives the change a whole new map. Throws kInput if that was read without an option that decided
/// the old one's cells.
void set_new_map(MapChange& change, const SettingsRecord& roadmap, std::shared_ptr<const Map> map,
                 const Provenance& provenance);

}  // namespace prm
