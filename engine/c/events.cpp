#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

cairn_result cairn_world_contacts_begun(const cairn_world* world, cairn_contact_event* events, size_t capacity,
                                        size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().contacts_begun); });
}

cairn_result cairn_world_contacts_ended(const cairn_world* world, cairn_contact_event* events, size_t capacity,
                                        size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().contacts_ended); });
}

cairn_result cairn_world_hits(const cairn_world* world, cairn_hit_event* events, size_t capacity, size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().hits); });
}

cairn_result cairn_world_sensors_entered(const cairn_world* world, cairn_sensor_event* events, size_t capacity,
                                         size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().sensors_entered); });
}

cairn_result cairn_world_sensors_left(const cairn_world* world, cairn_sensor_event* events, size_t capacity,
                                      size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().sensors_left); });
}

cairn_result cairn_world_joints_broken(const cairn_world* world, cairn_break_event* events, size_t capacity,
                                       size_t* count) {
    return give_list("events", events, capacity, count, [&] { return std::span(of(world).events().joints_broken); });
}

cairn_result cairn_world_fell_asleep(const cairn_world* world, cairn_body_id* bodies, size_t capacity, size_t* count) {
    return give_list("bodies", bodies, capacity, count, [&] { return std::span(of(world).events().fell_asleep); });
}

cairn_result cairn_world_woke(const cairn_world* world, cairn_body_id* bodies, size_t capacity, size_t* count) {
    return give_list("bodies", bodies, capacity, count, [&] { return std::span(of(world).events().woke); });
}

cairn_result cairn_world_moved(const cairn_world* world, cairn_body_id* bodies, size_t capacity, size_t* count) {
    return give_list("bodies", bodies, capacity, count, [&] { return std::span(of(world).events().moved); });
}

cairn_result cairn_world_frozen(const cairn_world* world, cairn_body_id* bodies, size_t capacity, size_t* count) {
    return give_list("bodies", bodies, capacity, count, [&] { return std::span(of(world).events().frozen); });
}

cairn_result cairn_world_contacts(const cairn_world* world, cairn_body_id body, cairn_contact* contacts,
                                  size_t capacity, size_t* count) {
    return give_list("contacts", contacts, capacity, count, [&] { return of(world).contacts(id(body)); });
}
