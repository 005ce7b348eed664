#include <algorithm>

#include "kernels/motion/sweep.hpp"

namespace prm {
namespace {

bool patch_hits(const SweptBody& swept, SweptPatch patch, const BodyLine& line,
                const Glide& glide) {
  const Finding finding = swept.look_at(patch, line, glide);
  if (!finding.has_halves()) return finding.is_hit;
  const auto [along, done] = finding.to_halves;
  return patch_hits(swept, {patch.along - along, patch.done - done}, line, glide) ||
         patch_hits(swept, {patch.along + along, patch.done + done}, line, glide);
}

}  // namespace

bool plain_sweep_hits(const SweptBody& swept, const Glides& glides) {
  return std::ranges::any_of(glides, [&](const Glide& glide) {
    return glide.moves() && std::ranges::any_of(swept.body.lines(), [&](const BodyLine& line) {
             return patch_hits(swept, {SweptPatch::kMiddle, SweptPatch::kMiddle}, line, glide);
           });
  });
}

}  // namespace prm
