#include <cairn/scene_file.hpp>
#include <iostream>
#include <sstream>

int main() {
    std::istringstream text(R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}}]})");
    std::cout << cairn::read_scene(text, "ball.json").bodies.size() << '\n';
}
