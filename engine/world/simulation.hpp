#pragma once

#include <memory>

#include "shapes/cooked_geometry.hpp"
#include "world/edits.hpp"
#include "world/test_modes.hpp"

namespace cairn {

/// A world in one precision, on one device. Its arguments have been checked, and things are named by their indices.
class Simulation {
public:
    static std::unique_ptr<Simulation> make(Device& device, Precision precision, const TestModes& modes);
    virtual ~Simulation() = default;

    virtual void add_shape(CookedGeometry geometry, const Material& material) = 0;
    virtual void add_shape(int original, const Material& material) = 0;
    virtual void add_body(const NewBody<double>& body) = 0;
    virtual void add_joint(const NewJoint<double>& joint) = 0;
    virtual void set_settings(const Settings& settings) = 0;

    virtual void step(double time_step) = 0;

    /// Of the body's collider.
    virtual Transform<double> pose(int body) = 0;
    virtual Twist<double> velocity(int body) = 0;
    virtual std::uint64_t hash() = 0;
    [[nodiscard]] virtual Statistics statistics() const = 0;
};

}  // namespace cairn
