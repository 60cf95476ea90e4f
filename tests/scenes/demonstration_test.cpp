#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "played.hpp"

using namespace cairn;

TEST_CASE("each demonstration has as many moving bodies as the list of scenes says") {
    for (const scenes::Entry& entry : scenes::library().subspan(scenes::reference_library().size())) {
        INFO(entry.name);
        const auto moves = [](const SceneBody& body) { return body.def.motion != Motion::Static; };
        CHECK(std::ranges::count_if(scenes::make(entry.name).bodies, moves) == entry.default_size);
    }
}

TEST_CASE("every domino falls, and only after the one before it") {
    Played run("dominoes");
    const std::vector<BodyId> dominoes = run.shaped("domino");
    const auto leans = [&](BodyId domino) { return run.uprightness(domino) < 0.9; };
    for (int step = 0; step < run.scene.steps; step += 20) {
        run.step(20);
        REQUIRE(std::ranges::is_partitioned(dominoes, leans));
    }
    CHECK(std::ranges::count_if(dominoes, leans) == std::ssize(dominoes));
}

TEST_CASE("the castle stands until the ball comes, and is then breached") {
    Played run("castle");
    const std::vector<BodyId> stones = run.shaped("stone");
    const auto moved_by = [&](double metres) {
        return std::ranges::count_if(stones, [&](BodyId stone) { return run.moved(stone) > metres; });
    };
    run.step(60);
    CHECK(moved_by(0.02) == 0);
    run.step(150);
    CHECK(moved_by(1) > 20);
}

TEST_CASE("in Newton's cradle one ball in sends one ball out, again and again") {
    Played run("cradle");
    const std::vector<BodyId> balls = run.shaped("ball");
    // Half a period of a pendulum 1.5 m long that swings by 0.6 rad is 1.26 s.
    for (int swing = 0; swing < 6; ++swing) {
        run.step(756);
        for (std::size_t ball = 0; ball < balls.size(); ++ball) {
            CAPTURE(swing, ball);
            const double angle = std::acos(std::min(run.uprightness(balls[ball]), 1.0));
            CHECK_THAT(angle, ball == (swing % 2 ? 0 : 4) ? near(0.6, 0.08) : near(0, 0.05));
        }
    }
}

TEST_CASE("the Galton board's balls heap up in a bell curve") {
    Played run("galton");
    run.finish();
    const std::vector<BodyId> balls = run.shaped("ball");
    std::map<long, double> shares;
    for (const BodyId ball : balls) {
        const Vec3 place = run.world.position(ball);
        REQUIRE(place.y < 1.9);
        shares[std::lround(place.x / 0.24)] += 1.0 / balls.size();
    }
    double variance = 0;
    for (const auto& [bin, share] : shares) variance += share * static_cast<double>(bin * bin);
    // Ten fair choices of half a bin to the left or right have a variance of 2.5.
    CHECK_THAT(std::sqrt(variance), near(std::sqrt(2.5), 0.4));
    // Kolmogorov and Smirnov's test against those choices, at 0.1%.
    constexpr std::array kWays{1, 10, 45, 120, 210, 252, 210, 120, 45, 10, 1};
    double excess = 0;
    for (int bin = -8; bin <= 8; ++bin) {
        excess += shares[bin] - (std::abs(bin) <= 5 ? kWays[bin + 5] / 1024.0 : 0);
        CHECK(std::abs(excess) < 1.95 / std::sqrt(balls.size()));
    }
}

TEST_CASE("the rope bridge holds its crates, and the cliffs bear the whole weight") {
    Played run("rope_bridge");
    run.finish();
    for (const BodyId crate : run.shaped("crate")) CHECK(run.world.position(crate).y > 3);
    double weight = 0;
    for (const BodyId body : run.bodies) weight += 9.81 * run.world.mass_properties(body).mass;
    // The bridge still sways, so it is the mean force that equals the weight.
    constexpr int kSteps = 180;
    const BodyId cliffs = run.shaped("cliffs")[0];
    double borne = 0;
    double widest_gap = 0;
    for (int step = 0; step < kSteps; ++step) {
        run.step(1);
        for (const JointId joint : run.world.joints()) {
            const JointState state = run.world.joint_state(joint);
            widest_gap = std::max(widest_gap, length(state.anchor_a - state.anchor_b));
            if (state.body_a == cliffs) borne += state.force.y / kSteps;
        }
    }
    CHECK(widest_gap < 0.02);
    CHECK_THAT(borne / weight, near(1, 0.05));
}

TEST_CASE("the figures tumble down the stairs in one piece") {
    Played run("stairs");
    run.finish();
    for (const BodyId pelvis : run.shaped("pelvis")) CHECK(run.world.position(pelvis).y < 1.5);
    for (const JointId joint : run.world.joints()) {
        const JointState state = run.world.joint_state(joint);
        CHECK(length(state.anchor_a - state.anchor_b) < 0.01);
    }
}

TEST_CASE("each gear turns against its neighbour, in the ratio of their teeth") {
    Played run("gears");
    run.finish();
    // The motor turns ten teeth at 2 rad/s.
    double teeth_times_speed = 20;
    for (const BodyId gear : run.shaped("gear_")) {
        const int teeth = std::stoi(run.scene.shapes[run.scene.bodies[gear.index].shape].name.substr(5));
        CHECK_THAT(teeth * run.world.angular_velocity(gear).z, near(teeth_times_speed, 0.05));
        teeth_times_speed = -teeth_times_speed;
    }
}

TEST_CASE("the sorter puts every parcel in the bin for its height") {
    Played run("sorter");
    run.finish();
    for (const auto& [kind, bin] :
         {std::pair("tall", Vec3{2.2, 0, 1.6}), {"middling", {5.4, 0, 1.6}}, {"flat", {8.1, 0, 0}}}) {
        for (const BodyId parcel : run.shaped(kind)) {
            const Vec3 offset = run.world.position(parcel) - bin;
            INFO(kind << ' ' << offset.x << ' ' << offset.y << ' ' << offset.z);
            CHECK(std::max({std::abs(offset.x), offset.y, std::abs(offset.z)}) < 1.25);
        }
    }
}
