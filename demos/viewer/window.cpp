#include "viewer/window.hpp"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#include <stb_image_write.h>

#include <cairn/error.hpp>
#include <string>
#include <utility>

namespace cairn::viewer {
namespace {

[[noreturn]] void give_up(const std::string& fault) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = fault + (cause ? " (" + std::string(cause) + ')' : "");
    glfwTerminate();
    throw Error(Error::Kind::Device, message + "; `cairn run` steps a scene with no window");
}

GLFWwindow* open_window() {
    if (!glfwInit()) give_up("there is no display to show the viewer on");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* window = glfwCreateWindow(1280, 720, "Cairn", nullptr, nullptr);
    if (!window) give_up("this display does not offer OpenGL 3.3");
    return window;
}

}  // namespace

void Window::Closer::operator()(GLFWwindow* window) const {
    glfwDestroyWindow(window);
    glfwTerminate();
}

Window::Window() : window_(open_window()) {
    glfwMakeContextCurrent(window_.get());
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_.get(), &pressed_);
    glfwSetKeyCallback(window_.get(), [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
        if (action != GLFW_PRESS || ImGui::GetIO().WantTextInput) return;
        static_cast<std::vector<int>*>(glfwGetWindowUserPointer(window))->push_back(key);
    });

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_.get(), /*install_callbacks=*/true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

bool Window::is_open() const {
    return !glfwWindowShouldClose(window_.get());
}

void Window::close() {
    glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
}

glm::ivec2 Window::size_in_pixels() const {
    glm::ivec2 size{};
    glfwGetFramebufferSize(window_.get(), &size.x, &size.y);
    return size;
}

std::vector<int> Window::begin_frame() {
    glfwPollEvents();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    return std::exchange(pressed_, {});
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::write_png(std::ostream& out) const {
    constexpr int kChannels = 3;
    const glm::ivec2 size = size_in_pixels();
    std::vector<unsigned char> pixels(std::size_t{kChannels} * size.x * size.y);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    stbi_flip_vertically_on_write(1);
    if (!stbi_write_png_to_func(write, &out, size.x, size.y, kChannels, pixels.data(), 0)) throw std::bad_alloc();
}

void Window::present() {
    glfwSwapBuffers(window_.get());
}

}  // namespace cairn::viewer
