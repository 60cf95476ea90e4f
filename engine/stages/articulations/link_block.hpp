// A contact on a link, as a sweep sees it. Its rows are stored like any other's, and are whitened again as they are
// loaded, by the inertia that each link has for its contacts in this substep; see contact_mass.hpp.
#pragma once

#include "lcp/adcfm_b.hpp"
#include "lcp/scalar_block.hpp"
#include "stages/articulations/contact_mass.hpp"

namespace cairn {

/// Null unless the body is a link whose mass is shared.
template <class Real>
CAIRN_KERNEL const ContactMass<Real>* shared_mass_of(const ConstFigures& figures,
                                                     const AwakeFigures<Access::Read>& awake, const Link<Real>* links,
                                                     int body) {
    if (body == kFixed || !awake.has_shared_mass[body]) return nullptr;
    return &links[figures.of_body[body].link()].contact_mass;
}

template <class Real>
class LinkBlock : public ScalarBlock<Real> {
public:
    static constexpr bool kIsSlim = false;

    /// Its normal rows come with their gaps up to date.
    CAIRN_KERNEL LinkBlock(const ScalarBlock<Real>& stored, const SolveView<Real>& view,
                           const SweepSettings<Real>& settings)
        : ScalarBlock<Real>(stored),
          a_(shared_mass_of(view.figures, view.awake_figures, view.joint_work.links, stored.block.a)),
          b_(shared_mass_of(view.figures, view.awake_figures, view.joint_work.links, stored.block.b)),
          mobility_(view.problem.mobility[stored.index]),
          moved_(stored.of_bodies(view.problem.bodies.delta_pose)),
          elapsed_(settings.elapsed),
          compliance_(settings.template contact_bias<Real>(stored.block, stored.has_fixed_body()).softness.compliance) {
        if (a_ != nullptr) mobility_.linear_a = 1;
        if (b_ != nullptr) mobility_.linear_b = 1;
    }

    [[nodiscard]] CAIRN_KERNEL const Mobility<Real>& mobility() const { return mobility_; }

    [[nodiscard]] CAIRN_KERNEL Row<Real> row(int k) const {
        const bool is_normal = k < this->block.points();
        Row<Real> row = whitened(k, is_normal);
        ComputeAdcfmB<Real>{mobility_, 1}(row, 0, is_normal ? compliance_ : 0);
        return row;
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Row<Real>, 2> disc(int k) const {
        std::array<Row<Real>, 2> rows{whitened(k, false), whitened(k + 1, false)};
        ComputeAdcfmB<Real>{mobility_, 1}(rows[0], rows[1]);
        return rows;
    }

private:
    // A link's velocity before the sweep goes to the right-hand side.
    [[nodiscard]] CAIRN_KERNEL Row<Real> whitened(int k, bool has_gap) const {
        Row<Real> row = ScalarBlock<Real>::row(k);
        const Real unscale = row.ad > 0 ? 1 / row.ad : 0;
        row.rhs *= unscale;
        row.gap = has_gap ? fma(row.gap, unscale, fma(-elapsed_, row.rhs, row.speed(moved_[0], moved_[1]))) : 0;
        const auto whiten = [&](const ContactMass<Real>* mass, Spatial<Real>& side) {
            if (mass == nullptr) return;
            row.rhs -= dot(side, aligned(*mass).velocity);
            side = whitened_by(aligned(*mass), side);
        };
        whiten(a_, row.a);
        whiten(b_, row.b);
        return row;
    }

    const ContactMass<Real>*a_, *b_;
    Mobility<Real> mobility_;
    std::array<Spatial<Real>, 2> moved_;
    Real elapsed_, compliance_;
};

}  // namespace cairn
