// The whole public interface of the engine.
#pragma once

#include <cairn/body.hpp>
#include <cairn/device.hpp>
#include <cairn/error.hpp>
#include <cairn/handle.hpp>
#include <cairn/joint.hpp>
#include <cairn/shape.hpp>
#include <cairn/statistics.hpp>
#include <cairn/vec3.hpp>
#include <cairn/world.hpp>
