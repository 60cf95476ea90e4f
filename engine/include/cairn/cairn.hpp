// The whole public interface of the engine.
#pragma once

#include <cairn/batch.hpp>
#include <cairn/character.hpp>
#include <cairn/debug_lines.hpp>
#include <cairn/device_buffer.hpp>
#include <cairn/error.hpp>
#include <cairn/fixed_step.hpp>
#include <cairn/skeleton.hpp>
#include <cairn/vec3_math.hpp>
#include <cairn/version.hpp>
#include <cairn/world.hpp>
