#pragma once

#include <map>
#include <string>
#include <vector>

namespace cairn {

/// Gathers an importer's warnings into one line for each cause, so that a cause that recurs in a large file does not
/// hide the others.
class Warnings {
public:
    explicit Warnings(std::string file) : file_(std::move(file)) {}

    /// `subject` says what the warning is about, such as `joint "elbow"`.
    void add(const std::string& subject, const std::string& cause);
    /// Whether the next subject with this cause would be named in its line. If not, it is only counted, and the caller
    /// can skip working out a name.
    [[nodiscard]] bool would_name(const std::string& cause) const;

    /// "file: subjects: cause", in the order in which the causes first came.
    [[nodiscard]] std::vector<std::string> lines() const;

private:
    struct Entry {
        std::string cause, subjects{}, last_subject{};
        std::size_t count = 0;
    };

    std::string file_;
    std::vector<Entry> entries_;
    std::map<std::string, std::size_t> by_cause_;
    std::size_t left_out_ = 0;
};

}  // namespace cairn
