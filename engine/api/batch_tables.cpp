#include "api/batch_tables.hpp"

#include <algorithm>
#include <numeric>

#include "api/joint_def.hpp"
#include "checks/checks.hpp"

namespace cairn {
namespace {

/// A joint as far as the layout goes. Its bodies are counted from their world's first.
struct JointOutline {
    int a = kFixed, b = kFixed;
    JointKind kind = JointKind::None;
    unsigned free = 0;

    [[nodiscard]] bool is_ball() const { return kind == JointKind::Cone; }
    /// Whether its freedoms say where one body is, given the other.
    [[nodiscard]] bool places() const { return kind == JointKind::Frames || is_ball(); }

    friend bool operator==(const JointOutline&, const JointOutline&) = default;
};

struct WorldOutline {
    std::vector<Motion> motions;  // static for an empty slot
    std::vector<JointOutline> joints;

    WorldOutline(const BatchRecords& batch, int world) {
        const BatchRecords::MemberWorld& member = batch.worlds[world];
        for (int k = 0; k < member.body_count; ++k) {
            const BodyDef* const def = batch.built_body(world, k);
            motions.push_back(def != nullptr ? def->motion : Motion::Static);
        }
        const auto local = [&](int body) { return body == kFixed || batch.original ? body : body - member.first_body; };
        for (int k = 0; k < member.joint_count; ++k) {
            const JointRecord* const joint = batch.built_joint(world, k);
            joints.push_back(joint != nullptr ? JointOutline{local(joint->header.a), local(joint->header.b),
                                                             joint->header.kind, joint->free}
                                              : JointOutline{});
        }
    }

    [[nodiscard]] bool is_dynamic(int body) const { return body != kFixed && motions[body] == Motion::Dynamic; }
};

/// What a world has that the first does not, or nothing.
std::string difference_from(const WorldOutline& first, const WorldOutline& other) {
    const auto counts = [](const auto& own, const auto& firsts, const char* things) {
        return "has " + std::to_string(own.size()) + things + ", and world 0 has " + std::to_string(firsts.size());
    };
    const auto first_unlike = [](const auto& own, const auto& firsts) {
        return std::to_string(std::ranges::mismatch(own, firsts).in1 - own.begin());
    };
    if (other.motions.size() != first.motions.size()) return counts(other.motions, first.motions, " bodies");
    if (other.joints.size() != first.joints.size()) return counts(other.joints, first.joints, " joints");
    if (other.motions != first.motions)
        return "differs from world 0 in the motion of body " + first_unlike(other.motions, first.motions);
    if (other.joints != first.joints)
        return "differs from world 0 in the kind or the bodies of joint " + first_unlike(other.joints, first.joints);
    return {};
}

/// The trees along which a reset places bodies. Joints are taken in order, and one that would close a loop is left out.
/// All that is not dynamic counts as one body for that.
class Forest {
public:
    std::vector<TreeLink> links;
    std::vector<Range> trees;
    std::vector<int> roots;  // in order

    explicit Forest(const WorldOutline& world)
        : world_(world), joints_of_(world.motions.size()), is_placed_(world.motions.size()) {
        std::vector<bool> is_child(world.motions.size());
        for (const int index : spanning_joints()) {
            const JointOutline& joint = world.joints[index];
            for (const int body : {joint.a, joint.b}) {
                if (body != kFixed) joints_of_[body].push_back(index);
            }
            if (joint.b != kFixed) is_child[joint.b] = true;
        }
        const int bodies = int(world.motions.size());
        for (int body = 0; body < bodies; ++body) {
            if (world.motions[body] == Motion::Kinematic) add_tree(body, kFixed);
            if (world.is_dynamic(body) && joint_to_ground(body) != kFixed) add_tree(body, joint_to_ground(body));
        }
        // A figure that floats has its root at its first body that is no joint's body b. Every tree has one.
        for (int body = 0; body < bodies; ++body) {
            if (world.is_dynamic(body) && !is_placed_[body] && !is_child[body]) add_tree(body, kFixed);
        }
        std::ranges::sort(roots);
        for (TreeLink& link : links) link.root = int(std::ranges::lower_bound(roots, link.body) - roots.begin());
    }

private:
    [[nodiscard]] std::vector<int> spanning_joints() const {
        const int ground = int(world_.motions.size());
        std::vector<int> parent(ground + 1);
        std::iota(parent.begin(), parent.end(), 0);
        const auto set_of = [&](int body) {
            int node = world_.is_dynamic(body) ? body : ground;
            while (parent[node] != node) node = parent[node] = parent[parent[node]];
            return node;
        };
        std::vector<int> spanning;
        for (int index = 0; index < std::ssize(world_.joints); ++index) {
            const JointOutline& joint = world_.joints[index];
            const int a = set_of(joint.a);
            const int b = set_of(joint.b);
            if (!joint.places() || a == b) continue;
            parent[a] = b;
            spanning.push_back(index);
        }
        return spanning;
    }

    [[nodiscard]] int other_end(int joint, int body) const {
        return world_.joints[joint].a == body ? world_.joints[joint].b : world_.joints[joint].a;
    }

    /// The joint by which a dynamic body hangs from the world or a static body, or kFixed.
    [[nodiscard]] int joint_to_ground(int body) const {
        for (const int joint : joints_of_[body]) {
            const int other = other_end(joint, body);
            if (other == kFixed || world_.motions[other] == Motion::Static) return joint;
        }
        return kFixed;
    }

    void add_tree(int top, int by_joint) {
        const int first = int(links.size());
        if (by_joint == kFixed) roots.push_back(top);
        links.push_back({top, by_joint, 0});
        for (int next = first; next < std::ssize(links); ++next) {
            const TreeLink link = links[next];
            is_placed_[link.body] = true;
            for (const int joint : joints_of_[link.body]) {
                if (joint != link.joint) links.push_back({other_end(joint, link.body), joint, 0});
            }
        }
        trees.push_back({first, int(links.size())});
    }

    const WorldOutline& world_;
    std::vector<std::vector<int>> joints_of_;  // for each body, its spanning joints
    std::vector<bool> is_placed_;
};

struct FreedomColumns {
    std::vector<JointFreedom> freedoms;
    std::vector<int> coordinates;
    std::vector<JointFreedoms> of_joint;

    explicit FreedomColumns(const WorldOutline& world) {
        for (int index = 0; index < std::ssize(world.joints); ++index) {
            const JointOutline& joint = world.joints[index];
            const int first = int(freedoms.size());
            for (const Axis axis :
                 {Axis::AlongX, Axis::AlongY, Axis::AlongZ, Axis::AboutX, Axis::AboutY, Axis::AboutZ}) {
                const int k = coordinate_of(axis);
                if (joint.is_ball() ? k < kHeading : (joint.free >> k & 1) == 0) continue;
                freedoms.push_back({index, axis});
                coordinates.push_back(k);
            }
            of_joint.push_back({{first, int(freedoms.size())}, joint.is_ball()});
        }
    }
};

/// An actuator drives its joint's main freedom: the turn about x if that is free, or else the travel along it.
struct ActuatorColumns {
    std::vector<ActuatedFreedom> actuated;
    std::vector<ActuatorTerm> terms;

    ActuatorColumns(const BatchRecords& batch, const std::vector<JointFreedom>& freedoms)
        : actuated(freedoms.size(), ActuatedFreedom{{0, 0}, 0, {}, 0}) {
        for (const JointDrive& own : batch.own_drives) {
            const auto find = [&](Axis axis) {
                return std::ranges::find(freedoms, JointFreedom{int(own.joint), axis});
            };
            const auto column = find(Axis::AboutX) != freedoms.end() ? find(Axis::AboutX) : find(Axis::AlongX);
            if (column == freedoms.end()) {
                check::refuse("actuators", "the batch's worlds have no joint " + std::to_string(own.joint) +
                                               " that can be driven; begin each world with the actuators' scene");
            }
            const int first = int(terms.size());
            for (int index = 0; index < std::ssize(batch.actuators); ++index) {
                for (const auto& [joint, gear] : batch.actuators[index].joints) {
                    if (joint == own.joint) terms.push_back({index, gear, law_of(batch.actuators[index])});
                }
            }
            const bool has_feedback = std::any_of(terms.begin() + first, terms.end(),
                                                  [](const ActuatorTerm& term) { return term.law.has_feedback(); });
            actuated[column - freedoms.begin()] = {
                {first, int(terms.size())}, has_feedback, own.spring.value_or(Spring{}), own.force};
        }
    }
};

}  // namespace

BatchTables::BatchTables(Device& device, const BatchRecords& batch)
    : slots_(device),
      of_joint_(device),
      coordinates_(device),
      root_bodies_(device),
      links_of_(device),
      links_(device),
      mounts_(device),
      actuated_(device),
      terms_(device) {
    if (batch.worlds.empty()) return;
    std::vector<WorldSlots> slots;
    slots.reserve(batch.worlds.size());
    for (const BatchRecords::MemberWorld& member : batch.worlds)
        slots.push_back({{member.first_body, member.first_body + member.body_count}, member.first_joint});
    slots_.upload(slots);

    const WorldOutline first(batch, 0);
    for (int world = 1; world < std::ssize(batch.worlds) && !batch.original; ++world) {
        const std::string difference = difference_from(first, WorldOutline(batch, world));
        if (difference.empty()) continue;
        difference_ = "world " + std::to_string(world) + " " + difference;
        return;
    }

    const FreedomColumns columns(first);
    const ActuatorColumns actuators(batch, columns.freedoms);
    const Forest forest(first);
    std::vector<AccelerometerMount> mounts;
    mounts.reserve(batch.accelerometers.size());
    for (const auto& [body, pose] : batch.accelerometers)
        mounts.push_back({body, {check::rotation("rotation", pose.rotation), vector_cast<double>(pose.position)}});
    layout_ = {int(first.motions.size()), columns.freedoms, forest.roots, batch.accelerometers,
               int(batch.actuators.size())};
    view_ = {int(slots.size()),
             layout_.bodies,
             int(first.joints.size()),
             int(columns.freedoms.size()),
             int(forest.roots.size()),
             int(forest.trees.size()),
             int(mounts.size()),
             slots_.data(),
             of_joint_.upload(columns.of_joint),
             coordinates_.upload(columns.coordinates),
             links_of_.upload(forest.trees),
             links_.upload(forest.links),
             root_bodies_.upload(forest.roots),
             mounts_.upload(mounts),
             layout_.actuators,
             actuated_.upload(actuators.actuated),
             terms_.upload(actuators.terms)};
}

void BatchTables::require_alike() const {
    if (!difference_.empty())
        check::refuse("batch", "arrays by world need worlds that are alike, but " + difference_ +
                                   "; give each kind of world a batch of its own");
}

const BatchLayout& BatchTables::layout() const {
    require_alike();
    return layout_;
}

const BatchView& BatchTables::view() const {
    require_alike();
    return view_;
}

}  // namespace cairn
