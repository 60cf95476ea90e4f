// The whole public interface of the engine.
#pragma once

#include <cairn/error.hpp>
#include <cairn/vec3_math.hpp>
#include <cairn/world.hpp>
