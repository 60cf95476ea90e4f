// Cairn for C99, and for any language that can call C. Link it with cairn::c.
//
// Names follow those of C++, whose headers say more of what each thing means: World::add_body is cairn_world_add_body,
// and BodyDef is cairn_body_def. c/basics.h has the rules that all calls share.
#ifndef CAIRN_CAIRN_H
#define CAIRN_CAIRN_H

#include <cairn/c/basics.h>
#include <cairn/c/bodies.h>
#include <cairn/c/characters.h>
#include <cairn/c/device_arrays.h>
#include <cairn/c/events.h>
#include <cairn/c/files.h>
#include <cairn/c/frames.h>
#include <cairn/c/joints.h>
#include <cairn/c/queries.h>
#include <cairn/c/shapes.h>
#include <cairn/c/skeletons.h>
#include <cairn/c/snapshots.h>
#include <cairn/c/vehicles.h>
#include <cairn/c/world.h>

#endif
